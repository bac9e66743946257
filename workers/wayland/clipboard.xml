<!-- wlr-data-control, which niri and every sway offer. -->
<protocol name="cuctl_clipboard">
  <interface name="zwlr_data_control_source_v1" version="1">
    <request name="offer"><arg type="string"/></request>
    <request name="destroy" type="destructor"/>
    <event name="send"><arg type="string"/><arg type="fd"/></event>
    <event name="cancelled"/>
  </interface>
  <interface name="zwlr_data_control_offer_v1" version="1">
    <request name="receive"><arg type="string"/><arg type="fd"/></request>
    <request name="destroy" type="destructor"/>
    <event name="offer"><arg type="string"/></event>
  </interface>
  <interface name="zwlr_data_control_device_v1" version="1">
    <request name="set_selection">
      <arg type="object" interface="zwlr_data_control_source_v1" allow-null="true"/>
    </request>
    <request name="destroy" type="destructor"/>
    <event name="data_offer"><arg type="new_id" interface="zwlr_data_control_offer_v1"/></event>
    <event name="selection"><arg type="object" interface="zwlr_data_control_offer_v1" allow-null="true"/></event>
    <event name="finished"/>
  </interface>
  <interface name="zwlr_data_control_manager_v1" version="1">
    <request name="create_data_source"><arg type="new_id" interface="zwlr_data_control_source_v1"/></request>
    <request name="get_data_device">
      <arg type="new_id" interface="zwlr_data_control_device_v1"/><arg type="object" interface="wl_seat"/>
    </request>
  </interface>
</protocol>
