"""A message field whose app raises an alert once 40 characters are in: alerting.py LOG."""

import sys

import gi
from applog import logger

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402

log = logger(sys.argv[1])


def changed(_):
    if entry.get_text_length() >= 40:
        entry.disconnect(watching)
        alert.show_all()


GLib.set_prgname("alerting")
entry = Gtk.Entry(valign=Gtk.Align.START)
entry.get_accessible().set_name("Message")
entry.connect("activate", lambda _: log("enter", "Message", entry.get_text()))
watching = entry.connect("changed", changed)
window = Gtk.Window(title="Chat", child=entry)
window.connect("map-event", lambda *_: log("ready"))
alert = Gtk.MessageDialog(transient_for=window, modal=True, title="Update", text="An update is ready.")
ANSWERS = ["Later", "Restart now"]
alert.add_buttons(ANSWERS[0], 0, ANSWERS[1], 1)
alert.set_default_response(1)
alert.connect("response", lambda _, answer: (log("click", ANSWERS[answer]), alert.hide()))
window.show_all()
Gtk.main()
