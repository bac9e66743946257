<!-- The wire format of the interfaces that pywayland lacks, as far as we use them.
     The order of messages gives their opcodes. An interface comes after those it names. -->
<protocol name="cuctl">
  <interface name="zwp_virtual_keyboard_v1" version="1">
    <request name="keymap"><arg type="uint"/><arg type="fd"/><arg type="uint"/></request>
    <request name="key"><arg type="uint"/><arg type="uint"/><arg type="uint"/></request>
    <request name="modifiers"><arg type="uint"/><arg type="uint"/><arg type="uint"/><arg type="uint"/></request>
    <request name="destroy" type="destructor"/>
  </interface>
  <interface name="zwp_virtual_keyboard_manager_v1" version="1">
    <request name="create_virtual_keyboard">
      <arg type="object" interface="wl_seat"/><arg type="new_id" interface="zwp_virtual_keyboard_v1"/>
    </request>
  </interface>

  <interface name="zwlr_virtual_pointer_v1" version="2">
    <request name="motion"><arg type="uint"/><arg type="fixed"/><arg type="fixed"/></request>
    <request name="motion_absolute">
      <arg type="uint"/><arg type="uint"/><arg type="uint"/><arg type="uint"/><arg type="uint"/>
    </request>
    <request name="button"><arg type="uint"/><arg type="uint"/><arg type="uint"/></request>
    <request name="axis"><arg type="uint"/><arg type="uint"/><arg type="fixed"/></request>
    <request name="frame"/>
    <request name="axis_source"><arg type="uint"/></request>
    <request name="axis_stop"><arg type="uint"/><arg type="uint"/></request>
    <request name="axis_discrete"><arg type="uint"/><arg type="uint"/><arg type="fixed"/><arg type="int"/></request>
    <request name="destroy" type="destructor"/>
  </interface>
  <interface name="zwlr_virtual_pointer_manager_v1" version="2">
    <request name="create_virtual_pointer">
      <arg type="object" interface="wl_seat"/><arg type="new_id" interface="zwlr_virtual_pointer_v1"/>
    </request>
    <request name="destroy" type="destructor"/>
    <request name="create_virtual_pointer_with_output">
      <arg type="object" interface="wl_seat"/><arg type="object" interface="wl_output"/>
      <arg type="new_id" interface="zwlr_virtual_pointer_v1"/>
    </request>
  </interface>

  <interface name="zwlr_screencopy_frame_v1" version="1">
    <request name="copy"><arg type="object" interface="wl_buffer"/></request>
    <request name="destroy" type="destructor"/>
    <event name="buffer"><arg type="uint"/><arg type="uint"/><arg type="uint"/><arg type="uint"/></event>
    <event name="flags"><arg type="uint"/></event>
    <event name="ready"><arg type="uint"/><arg type="uint"/><arg type="uint"/></event>
    <event name="failed"/>
  </interface>
  <interface name="zwlr_screencopy_manager_v1" version="1">
    <request name="capture_output">
      <arg type="new_id" interface="zwlr_screencopy_frame_v1"/><arg type="int"/>
      <arg type="object" interface="wl_output"/>
    </request>
  </interface>
</protocol>
