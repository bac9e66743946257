"""Where toolkits depart from AT-SPI, each with the symptom that it would cause."""

from dataclasses import dataclass

SCREEN, WINDOW = 0, 1


@dataclass(frozen=True)
class Quirks:
    # Qt 5 garbles window coordinates; GTK 4 has no others. On Wayland both start at the window's surface.
    coordinates: int = SCREEN
    # GTK 4 marks only the window as showing, so nothing in it would be listed.
    visible_is_showing: bool = False
    # GTK 4 answers GetText(0, -1) with nothing.
    needs_text_length: bool = False
    # GTK 4 names an unnamed widget after its class, hiding the label inside it. The class is also all
    # that tells of a popover, and of a stack's page, which it calls visible even when it is hidden.
    class_names: bool = False
    # GTK 4 presses a button for 250 ms before it acts, so the effect would miss the result.
    action_delay: float = 0
    # Qt and GTK 4 change rows and children without an event, so a kept tree would go stale.
    announces_changes: bool = True
    # Children of these roles come in the order they were made (a GTK 3 grid's backwards), not as they read.
    unordered: frozenset[str] = frozenset()
    # GTK 3 and Qt name a combo box after its current option.
    combo_named_by_value: bool = False
    # Qt and Firefox select an option in a closed list without choosing it; GTK 4 has no closed list.
    chooses_options: bool = True
    # Without a recent click or key, Qt opens a menu as a window of its own.
    opens_popups: bool = True
    # GTK gives a popup's items positions that leave out where the popup is.
    places_popups: bool = False
    # Chromium gives a page's boxes in physical pixels, and its own toolbar's in logical ones.
    physical_pages: bool = False
    # Browsers pass a page's changes on in batches; a short quiet time would end before the first.
    event_lag: float = 0
    # Firefox's EditableText reports success in a page and changes nothing; Chromium has none; Qt's
    # goes around a field's validator and its signal for edits.
    sets_text: bool = True
    # Firefox fetches each kind of fact from its pages only after the first question, which gets a blank.
    lazy_pages: bool = False
    # GTK 4's hit test always finds the widget, so one that ends on a parent means that the box is wrong.
    exact_hits: bool = False
    # GTK 3's hit test finds the first child at a point, which is the lowest: an overlay would go unnoticed.
    hits_lowest: bool = False
    # GTK 3 calls every cell of a list showing; only the lack of a position tells that it is out of view.
    rows_always_show: bool = False
    # Only GTK 3's GetItems covers its tree: Qt's is empty, and the others' hold what was walked before, if that.
    tells_in_bulk: bool = False
    # Firefox gives boxes in logical pixels but takes a hit test's point in physical ones.
    physical_hits: bool = False
    # Chromium answers a hit test with a guess that ignores what lies on top, and only then asks the page.
    hit_lag: float = 0
    # Qt does not mark a dialog as modal, so an action could reach the window that it blocks.
    marks_modal: bool = True
    # Chromium may add a line break to a text area that ends in one.
    extra_newline: bool = False
    # Firefox pads each character beyond 16 bits with U+FEFF.
    pads_text: bool = False
    # Qt and Firefox count an emoji as two characters, which would put a selection too far on.
    utf16_offsets: bool = False
    # LibreOffice draws its own widgets in a GTK 3 window, with their own origin and a second, unseen menu bar.
    foreign_panes: bool = False
    # GTK 3 runs an action's handler, and any dialog in it, while it dispatches the call. See lines.py.
    acts_in_dispatch: bool = False


def of(toolkit: str, version: str) -> Quirks:
    toolkit = toolkit.lower()
    if toolkit == "gtk" and not version.startswith(("2", "3")):
        return Quirks(
            coordinates=WINDOW,
            visible_is_showing=True,
            needs_text_length=True,
            class_names=True,
            exact_hits=True,
            chooses_options=False,
            action_delay=0.27,
            announces_changes=False,
            unordered=frozenset({"frame", "dialog"}),
        )
    if toolkit == "qt":
        return Quirks(
            announces_changes=False,
            unordered=frozenset({"frame", "dialog", "filler", "panel"}),
            combo_named_by_value=True,
            chooses_options=False,
            opens_popups=False,
            marks_modal=False,
            sets_text=False,
            utf16_offsets=True,
            places_popups=True,
        )
    if toolkit == "chromium":
        return Quirks(
            places_popups=True,
            physical_pages=True,
            hit_lag=0.03,
            extra_newline=True,
            unordered=frozenset({"panel"}),
            event_lag=0.2,
            sets_text=False,
        )
    if toolkit == "gecko":
        return Quirks(
            event_lag=0.1,
            lazy_pages=True,
            physical_hits=True,
            chooses_options=False,
            pads_text=True,
            utf16_offsets=True,
            sets_text=False,
        )
    gtk = toolkit == "gtk"
    return Quirks(
        unordered=frozenset({"panel"}),
        combo_named_by_value=True,
        foreign_panes=gtk,
        acts_in_dispatch=gtk,
        hits_lowest=gtk,
        rows_always_show=gtk,
        tells_in_bulk=gtk,
    )
