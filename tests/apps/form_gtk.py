"""The test form in GTK 3 and GTK 4. tests/support/toolkits.py describes it."""

import gi
from applog import logger
from form_common import COUNTRIES, SIZES, options, titles

GTK4 = options.version == 4
gi.require_version("Gtk", f"{options.version}.0")
gi.require_version("Gdk", f"{options.version}.0")
from gi.repository import GLib  # noqa: E402

GLib.set_prgname(options.app_id)
from gi.repository import Gdk, Gio, Gtk  # noqa: E402

CSS = b".tiny {min-width: 10px; min-height: 10px; padding: 0; border: 0; border-radius: 0; background: red;}"


def put(parent, child):
    if not GTK4:
        parent.add(child)
    elif isinstance(parent, Gtk.Box):
        parent.append(child)
    else:
        parent.set_child(child)


def box(*children, vertical=False):
    made = Gtk.Box(spacing=6, orientation=Gtk.Orientation(int(vertical)))
    for child in children:
        put(made, child)
    return made


def scrolled(child, height):
    made = Gtk.ScrolledWindow(min_content_height=height, hexpand=True)
    put(made, child)
    return made


def name(widget, text):
    if GTK4:
        widget.update_property([Gtk.AccessibleProperty.LABEL], [text])
    else:
        widget.get_accessible().set_name(text)


def show(window):
    window.present() if GTK4 else window.show_all()


class Form:
    def __init__(self, title):
        self.log = logger(options.log, window=title)
        self.window = Gtk.Window(title=title, default_width=480, default_height=620)
        if options.decorations:
            self.window.set_titlebar(Gtk.HeaderBar() if GTK4 else Gtk.HeaderBar(title=title))
        else:
            self.window.set_decorated(False)
        self.grid = Gtk.Grid(row_spacing=4, column_spacing=8, margin_start=8, margin_end=8)
        self.rows = 0
        self.status = Gtk.Label(label="Not submitted")
        self.texts()
        self.choices()
        self.buttons()
        if options.rows:
            self.long_list()
        put(self.window, box(self.menu(), self.grid, self.status, vertical=True))
        self.watch_presses()
        self.window.connect("unrealize", lambda *_: closed(self))
        self.window.connect("map", lambda *_: self.log("ready", title))
        show(self.window)

    def row(self, text, widget, field=None):
        if text:
            label = Gtk.Label(label=text, xalign=0, mnemonic_widget=field or widget)
            self.grid.attach(label, 0, self.rows, 1, 1)
        self.grid.attach(widget, 1, self.rows, 1, 1)
        self.rows += 1

    def entry(self, text, made):
        made.connect("changed", lambda *_: self.log("change", text, made.get_text()))
        made.connect("activate", lambda *_: self.log("enter", text, made.get_text()))
        return made

    def button(self, text, then=None):
        made = Gtk.Button(label=text)
        made.connect("clicked", lambda *_: (self.log("click", text), then and then()))
        return made

    def texts(self):
        for text in ("Name", "Email"):
            self.row(text, self.entry(text, Gtk.Entry(hexpand=True)))
        self.row(
            "Password", self.entry("Password", Gtk.PasswordEntry() if GTK4 else Gtk.Entry(visibility=False))
        )
        digits = self.entry("Digits", Gtk.Entry())
        digits.connect("changed", lambda *_: GLib.idle_add(keep_digits, digits, priority=GLib.PRIORITY_HIGH))
        self.row("Digits", digits)
        notes = Gtk.TextView(wrap_mode=Gtk.WrapMode.CHAR)
        notes.get_buffer().connect("changed", lambda buffer: self.log("change", "Notes", buffer.props.text))
        self.row("Notes", scrolled(notes, 60), notes)

    def choices(self):
        check = Gtk.CheckButton(label="Subscribe")
        check.connect("toggled", lambda *_: self.log("change", "Subscribe", check.get_active()))
        self.row(None, check)
        radios = [(Gtk.CheckButton if GTK4 else Gtk.RadioButton)(label=size) for size in SIZES]
        for radio in radios[1:]:
            radio.set_group(radios[0]) if GTK4 else radio.join_group(radios[0])
        radios[0].set_active(True)
        for radio in radios:
            radio.connect(
                "toggled", lambda it: it.get_active() and self.log("change", "Size", it.get_label())
            )
        self.row(None, box(*radios))
        combo = Gtk.DropDown.new_from_strings(COUNTRIES) if GTK4 else Gtk.ComboBoxText()
        if not GTK4:
            for country in COUNTRIES:
                combo.append_text(country)
            combo.set_active(0)
        at = "selected" if GTK4 else "active"
        combo.connect(
            f"notify::{at}", lambda *_: self.log("change", "Country", COUNTRIES[combo.get_property(at)])
        )
        self.row("Country", combo)
        for text, kind in (("Volume", Gtk.Scale), ("Quantity", Gtk.SpinButton)):
            range_ = Gtk.Adjustment(value=1, lower=0, upper=100, step_increment=1, page_increment=10)
            range_.connect("value-changed", lambda it, text=text: self.log("change", text, it.get_value()))
            self.row(text, kind(adjustment=range_, digits=0))

    def buttons(self):
        tiny = Gtk.Button(halign=Gtk.Align.START, valign=Gtk.Align.CENTER)
        tiny.get_style_context().add_class("tiny")
        name(tiny, "Tiny")
        tiny.connect("clicked", lambda *_: self.log("click", "Tiny"))
        submit = self.button("Submit", lambda: self.status.set_label("Submitted"))
        disabled = self.button("Disabled")
        disabled.set_sensitive(False)
        self.row(None, box(tiny, submit, self.button("Open dialog", self.dialog), disabled))
        self.row(None, scrolled(box(Gtk.Box(height_request=900), self.button("Far away"), vertical=True), 60))

    def long_list(self):
        store = Gtk.ListStore(str)
        for number in range(1, options.rows + 1):
            store.append([f"Row {number}"])
        if options.twin:
            store.append([options.twin])
        view = Gtk.TreeView(model=store, headers_visible=False)
        view.append_column(Gtk.TreeViewColumn("Row", Gtk.CellRendererText(), text=0))

        def selected(selection):
            if at := selection.get_selected()[1]:
                self.log("change", "Rows", store[at][0])

        view.get_selection().connect("changed", selected)
        self.row("Rows", scrolled(view, 100), view)
        self.row(None, self.button("Remove first", lambda: store.remove(store.get_iter_first())))

    def menu(self):
        items = ("Archive", "Duplicate")
        if GTK4:
            group, inner, bar = Gio.SimpleActionGroup(), Gio.Menu(), Gio.Menu()
            for text in items:
                action = Gio.SimpleAction(name=text)
                action.connect("activate", lambda it, _: self.log("click", it.get_name()))
                group.add_action(action)
                inner.append(text, f"form.{text}")
            bar.append_submenu("Actions", inner)
            self.window.insert_action_group("form", group)
            return Gtk.PopoverMenuBar(menu_model=bar)
        bar, inner = Gtk.MenuBar(), Gtk.Menu()
        for text in items:
            item = Gtk.MenuItem(label=text)
            item.connect("activate", lambda it: self.log("click", it.get_label()))
            inner.append(item)
        bar.append(Gtk.MenuItem(label="Actions", submenu=inner))
        return bar

    def dialog(self):
        dialog = Gtk.Window(title="Confirm", transient_for=self.window, modal=True, resizable=False)
        reason = self.entry("Reason", Gtk.Entry())
        answers = box(self.button("OK", dialog.destroy), self.button("Cancel", dialog.destroy))
        put(dialog, box(Gtk.Label(label="Reason", mnemonic_widget=reason), reason, answers, vertical=True))
        show(dialog)

    def watch_presses(self):
        self.presses = Gtk.GestureClick() if GTK4 else Gtk.GestureMultiPress(widget=self.window)
        self.presses.set_button(0)
        self.presses.set_propagation_phase(Gtk.PropagationPhase.CAPTURE)
        self.presses.connect("pressed", lambda _, count, x, y: self.log("press", "window", [x, y]))
        if GTK4:
            self.window.add_controller(self.presses)


def keep_digits(entry):
    kept = "".join(filter(str.isdigit, entry.get_text()))
    if kept != entry.get_text():
        entry.set_text(kept)
        entry.set_position(-1)


def closed(form):
    form.log("closed", "window")
    forms.remove(form)
    if not forms:
        loop.quit() if GTK4 else Gtk.main_quit()


style = Gtk.CssProvider()
# The signature changed in GTK 4.10, and load_from_string came with 4.12.
style.load_from_string(CSS.decode()) if hasattr(style, "load_from_string") else style.load_from_data(CSS)
if GTK4:
    Gtk.StyleContext.add_provider_for_display(Gdk.Display.get_default(), style, 800)
else:
    Gtk.StyleContext.add_provider_for_screen(Gdk.Screen.get_default(), style, 800)
loop = GLib.MainLoop()
forms = [Form(title) for title in titles()]
loop.run() if GTK4 else Gtk.main()
