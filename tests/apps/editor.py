"""A GTK 3 text view that logs its text: editor.py LOG.

While the file LOG.hang exists, it hangs between reading a paste key and acting on it.
"""

import os
import sys
import time

import gi
from applog import logger

gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk  # noqa: E402

log = logger(sys.argv[1])


def changed(buffer):
    """One line for a burst of keys, or the log would grow with the square of the text.

    On a timer: while keys keep coming, a busy app is never idle.
    """
    if not pending:
        pending.append(
            GLib.timeout_add(20, lambda: log("change", "Text", buffer.props.text) or pending.clear())
        )


def key(_, event):
    if event.string == "\x16" and os.path.exists(f"{sys.argv[1]}.hang"):
        log("hung")
        while os.path.exists(f"{sys.argv[1]}.hang"):
            time.sleep(0.05)
        window.get_display().sync()  # it learns of a newer clipboard first, as a browser would


GLib.set_prgname("editor")
pending = []
window, scroller = Gtk.Window(title="Editor"), Gtk.ScrolledWindow()
view = Gtk.TextView(wrap_mode=Gtk.WrapMode.CHAR)
scroller.add(view)
window.add(scroller)
view.get_buffer().connect("changed", changed)
window.connect("key-press-event", key)
window.connect("destroy", Gtk.main_quit)
window.show_all()
log("ready")
Gtk.main()
