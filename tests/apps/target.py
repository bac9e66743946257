"""Any number of GTK 3 windows, each with one 10 px button, driven by JSON lines on standard input.

Every press is logged, wherever it lands. A lattice of tiny dots, whose colours spell the window's slot and
the dot's place in it, lets a test read each window's true position from any frame.
"""

import json
import random
import sys

import gi
from applog import logger

gi.require_version("Gtk", "3.0")
gi.require_version("Gdk", "3.0")
gi.require_foreign("cairo")  # without it, the windows would silently stay blank
from gi.repository import Gdk, GLib, Gtk  # noqa: E402

PITCH, DOT, FIRST_RED = 48, 4, 232  # tests/support/stage.py reads the dots
windows = {}
log = logger(sys.argv[1])


def paint(area, pen, order):
    width, height, dice = (
        area.get_allocated_width(),
        area.get_allocated_height(),
        random.Random(order["seed"]),
    )
    paper = order["paper"]

    def box(contrast, *where):
        step = -contrast if sum(paper) > 380 else contrast
        pen.set_source_rgb(*((part + step) / 255 for part in paper))
        pen.rectangle(*where)
        pen.fill()

    box(0, 0, 0, width, height)
    content = order["content"]
    if content == "panes":
        box(25, 0, 0, dice.choice([48, 180, 240]), height)
        box(50, width // 2, dice.choice([0, 40]), 1, height)
        box(50, 0, 40, width, 1)
        box(20, 0, height - dice.choice([16, 24, 30]), width, 30)
        box(30, width - dice.choice([4, 8, 12, 16]), 0, 16, height)
    elif content == "sheet":
        for x in range(32, width, dice.choice([64, 80])):
            box(40, x, 0, 1, height)
        for y in range(24, height, dice.choice([16, 20])):
            box(40, 0, y, width, 1)
    elif content == "framed":
        inset = dice.choice([1, 3, 4, 8, 16])
        box(45, 0, 0, width, height)
        box(0, inset, 28, width - 2 * inset, height - 28 - inset)
    elif content == "text":
        for y in range(6, height, 18):
            for x in range(4, dice.randrange(40, 900), 9):
                box(150, x, y, dice.choice([2, 5, 7]), 10)


def corner(window):
    """Where the window's own area starts, inside its shadow."""
    bar = window.get_titlebar()
    first = (bar if bar and bar.get_mapped() else window.get_child()).get_allocation()
    return first.x, first.y


def dots(window, pen, slot):
    (left, top), (width, height) = corner(window), window.get_size()
    for column in range(min(width // PITCH, 60)):
        for row in range(1, min(height // PITCH, 60)):
            pen.set_source_rgb((FIRST_RED + slot) / 255, (3 * column + 1) / 255, (3 * row + 2) / 255)
            pen.rectangle(left + 8 + column * PITCH, top + row * PITCH, DOT, DOT)
            pen.fill()


def open_window(order):
    name, area, button, overlay = order["name"], Gtk.DrawingArea(), Gtk.Button(), Gtk.Overlay()
    window = windows[name] = Gtk.Window(title=name, default_width=520, default_height=380)
    if order["decorated"]:
        window.set_titlebar(Gtk.HeaderBar(title=name))
    else:
        window.set_decorated(False)
    area.connect("draw", paint, order)
    area.add_events(Gdk.EventMask.BUTTON_PRESS_MASK)
    button.set_name("target")
    button.get_style_context().add_class(f"slot{order['slot']}")
    button.get_accessible().set_name("Target")
    button.set_size_request(10, 10)
    button.set_halign(order["align"][0])
    button.set_valign(order["align"][1])
    for side in ("start", "end", "top", "bottom"):
        button.set_property(f"margin-{side}", order["margin"])
    button.connect("clicked", lambda _: log("click", name))
    overlay.add(area)
    overlay.add_overlay(button)
    window.add(overlay)
    window.connect_after("draw", dots, order["slot"])
    window.show_all()


def open_menu(order):
    menu = windows["menu"] = Gtk.Menu()
    for index in range(12):
        menu.append(Gtk.MenuItem(label=f"A rather long entry of a menu, number {index}"))
    menu.show_all()
    window, anchor = windows[order["name"]], Gdk.Rectangle()
    anchor.x, anchor.y = corner(window)
    anchor.x += window.get_size()[0] - 100
    anchor.y, anchor.width, anchor.height = anchor.y + 30, 1, 1
    menu.popup_at_rect(window.get_window(), anchor, Gdk.Gravity.NORTH_WEST, Gdk.Gravity.NORTH_WEST, None)


def open_bar(order):
    gi.require_version("GtkLayerShell", "0.1")
    from gi.repository import GtkLayerShell as Shell

    bar = windows["bar"] = Gtk.Window(name="bar")
    Shell.init_for_window(bar)
    Shell.auto_exclusive_zone_enable(bar)
    across = ("TOP", "BOTTOM") if order["edge"] == "LEFT" else ("LEFT", "RIGHT")
    for edge in (order["edge"], *across):
        Shell.set_anchor(bar, getattr(Shell.Edge, edge), True)
    bar.set_size_request(34, 34)
    bar.show_all()


def handle(event):
    if event.type == Gdk.EventType.BUTTON_PRESS:
        widget = Gtk.get_event_widget(event)
        log("press", widget.get_toplevel().get_title(), widget.get_name() == "target")
    Gtk.main_do_event(event)


def obey(channel, _):
    if not (line := channel.readline()):
        Gtk.main_quit()
        return False
    order = json.loads(line)
    if order["do"] == "close":
        windows.pop(order["name"]).destroy()
    else:
        {"window": open_window, "menu": open_menu, "bar": open_bar}[order["do"]](order)
    GLib.idle_add(log, "done", None, order["serial"])
    return True


GLib.set_prgname("target")
Gtk.Settings.get_default().set_property("gtk-enable-animations", False)
style = Gtk.CssProvider()
rules = [f".slot{slot} {{background: rgb(1, 250, {8 * slot})}}" for slot in range(8)]
rules += ["#target {min-width:0; min-height:0; padding:0; border:0; border-radius:0; box-shadow:none}"]
style.load_from_data(" ".join([*rules, "#bar {background:#2b303b}"]).encode())
Gtk.StyleContext.add_provider_for_screen(Gdk.Screen.get_default(), style, 800)
Gdk.event_handler_set(handle)
GLib.io_add_watch(GLib.IOChannel.unix_new(0), 0, GLib.IO_IN | GLib.IO_HUP, obey)
Gtk.main()
