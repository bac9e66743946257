"""A GTK 3 window that logs each key as it decodes it, and has no accessibility. Usage: key_logger.py LOG."""

import json
import os
import sys

os.environ["NO_AT_BRIDGE"] = "1"

import gi

gi.require_versions({"Gtk": "3.0", "Gdk": "3.0"})
from gi.repository import Gdk, GLib, Gtk  # noqa: E402

MASKS = {"ctrl": 4, "alt": 8, "shift": 1, "super": 64}


def log(event, name, value=None):
    with open(sys.argv[1], "a") as file:
        file.write(json.dumps({"event": event, "name": name, "value": value}) + "\n")


def key(_, event, kind):
    held = [name for name, bit in MASKS.items() if int(event.state) & bit]
    log(kind, "+".join([*held, Gdk.keyval_name(event.keyval) or "?"]), event.time)


GLib.set_prgname("key-logger")
window, view = Gtk.Window(title="Keys"), Gtk.TextView(wrap_mode=Gtk.WrapMode.CHAR)
scroller = Gtk.ScrolledWindow()
scroller.add(view)
window.add(scroller)
view.get_buffer().connect("changed", lambda buffer: log("change", "Text", buffer.props.text))
window.connect("key-press-event", key, "down")
window.connect("key-release-event", key, "up")
window.connect("destroy", Gtk.main_quit)
window.show_all()
log("ready", "Keys")
Gtk.main()
