<!-- input-method-v2, as far as committing text needs it. Every event must be declared. -->
<protocol name="cuctl_input_method">
  <interface name="zwp_input_method_v2" version="1">
    <request name="commit_string"><arg type="string"/></request>
    <request name="set_preedit_string"><arg type="string"/><arg type="int"/><arg type="int"/></request>
    <request name="delete_surrounding_text"><arg type="uint"/><arg type="uint"/></request>
    <request name="commit"><arg type="uint"/></request>
    <request name="get_input_popup_surface"/>
    <request name="grab_keyboard"/>
    <request name="destroy" type="destructor"/>
    <event name="activate"/>
    <event name="deactivate"/>
    <event name="surrounding_text"><arg type="string"/><arg type="uint"/><arg type="uint"/></event>
    <event name="text_change_cause"><arg type="uint"/></event>
    <event name="content_type"><arg type="uint"/><arg type="uint"/></event>
    <event name="done"/>
    <event name="unavailable"/>
  </interface>
  <interface name="zwp_input_method_manager_v2" version="1">
    <request name="get_input_method">
      <arg type="object" interface="wl_seat"/><arg type="new_id" interface="zwp_input_method_v2"/>
    </request>
  </interface>
</protocol>
