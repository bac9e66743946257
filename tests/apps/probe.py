"""A window of one colour that logs all raw input: probe.py LOG APP_ID [COLOUR [TITLE [drag|drop]]]."""

import sys
import time

import gi
from applog import logger

gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
from gi.repository import Gdk, GLib, Gtk  # noqa: E402

path, app_id, colour, title, role = [*sys.argv[1:], *["#3070b0", "Probe", ""][len(sys.argv) - 3 :]]
MODIFIERS = {"shift": 1, "ctrl": 4, "alt": 8, "super": 64}
write = logger(path)


def log(event, name=None, value=None, source=None):
    held = [modifier for modifier, bit in MODIFIERS.items() if source and source.state & bit]
    line = {"held": held, "time": time.monotonic()}
    if source:
        # The sender's stamp is in milliseconds on the same clock, cut to 32 bits.
        line["sent"] = (int(line["time"] * 1000) - (int(line["time"] * 1000) - source.time) % 2**32) / 1000
    write(event, name, value, **line)
    return role != "drag"  # GTK starts a drag in its own handlers


def button(_, event, name):
    if event.type in (Gdk.EventType.BUTTON_PRESS, Gdk.EventType.BUTTON_RELEASE):
        return log(name, event.button, [event.x, event.y], event)
    return log("multiple", event.button, 2 if event.type == Gdk.EventType._2BUTTON_PRESS else 3)


def scroll(_, event):
    # By distance: GTK 3 has the discrete left and right the wrong way round.
    if event.direction == Gdk.ScrollDirection.SMOOTH and (event.delta_x or event.delta_y):
        way = ("left", "right")[event.delta_x > 0] if event.delta_x else ("up", "down")[event.delta_y > 0]
        log("scroll", way, [event.x, event.y], event)


def key(_, event, name):
    return log(name, Gdk.keyval_name(event.keyval), event.hardware_keycode - 8, event)


GLib.set_prgname(app_id)
style = Gtk.CssProvider()
style.load_from_data(f"window {{ background: {colour}; }}".encode())
window = Gtk.Window(title=title, decorated=False, default_width=400, default_height=300)
window.get_style_context().add_provider(style, Gtk.STYLE_PROVIDER_PRIORITY_USER)
area = Gtk.DrawingArea()
area.add_events(Gdk.EventMask.ALL_EVENTS_MASK & ~Gdk.EventMask.POINTER_MOTION_HINT_MASK)
area.connect("realize", lambda _: area.get_window().set_event_compression(False))
window.add(area)
area.connect("button-press-event", button, "press")
area.connect("button-release-event", button, "release")
area.connect("motion-notify-event", lambda _, event: log("motion", None, [event.x, event.y], event))
area.connect("enter-notify-event", lambda _, event: log("motion", None, [event.x, event.y], event))
area.connect("scroll-event", scroll)
area.connect("size-allocate", lambda _, box: log("size", None, [box.width, box.height]))
text = [Gtk.TargetEntry.new("UTF8_STRING", 0, 0)]
if role == "drag":
    area.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, text, Gdk.DragAction.COPY)
    area.connect("drag-data-get", lambda _, context, data, *rest: data.set_text(title, -1))
elif role == "drop":
    area.drag_dest_set(Gtk.DestDefaults.ALL, text, Gdk.DragAction.COPY)
    area.connect(
        "drag-data-received", lambda _, context, x, y, data, *rest: log("dropped", None, data.get_text())
    )
window.connect("key-press-event", key, "key_down")
window.connect("key-release-event", key, "key_up")
window.connect("map-event", lambda *_: log("ready"))
window.connect("destroy", lambda _: (log("closed"), Gtk.main_quit()))
window.show_all()
Gtk.main()
