<!-- wlr-layer-shell, as far as the badge needs it. -->
<protocol name="cuctl_layer_shell">
  <interface name="zwlr_layer_surface_v1" version="1">
    <request name="set_size"><arg type="uint"/><arg type="uint"/></request>
    <request name="set_anchor"><arg type="uint"/></request>
    <request name="set_exclusive_zone"><arg type="int"/></request>
    <request name="set_margin"><arg type="int"/><arg type="int"/><arg type="int"/><arg type="int"/></request>
    <request name="set_keyboard_interactivity"><arg type="uint"/></request>
    <request name="get_popup"/>
    <request name="ack_configure"><arg type="uint"/></request>
    <request name="destroy" type="destructor"/>
    <event name="configure"><arg type="uint"/><arg type="uint"/><arg type="uint"/></event>
    <event name="closed"/>
  </interface>
  <interface name="zwlr_layer_shell_v1" version="1">
    <request name="get_layer_surface">
      <arg type="new_id" interface="zwlr_layer_surface_v1"/><arg type="object" interface="wl_surface"/>
      <arg type="object" interface="wl_output"/><arg type="uint"/><arg type="string"/>
    </request>
  </interface>
</protocol>
