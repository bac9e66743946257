import ctypes
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cuctl.protocol.errors import CuctlError
from cuctl.protocol.keyboard import BURST, NAMED_KEYS
from cuctl.supervisor.keyboard.apps import Quirks, Terminal
from cuctl.supervisor.keyboard.chords import gives_text, may_be_logged, parse, parse_all
from cuctl.supervisor.keyboard.routes import Destination, check_text, routes
from cuctl.workers.wayland.keymap import US, arrange, keymap_text

briefly = settings(max_examples=60)
printable = st.characters(exclude_categories=["Cc", "Cs", "Cn"])


def refusal(function, *arguments):
    with pytest.raises(CuctlError) as caught:
        function(*arguments)
    return caught.value.code


@pytest.mark.parametrize(
    ("spelled", "modifiers", "key"),
    [
        ("ctrl+s", "ctrl", "s"), ("Control+S", "ctrl", "s"), ("CTRL + s", "ctrl", "s"), ("ctrl-s", "ctrl", "s"),
        ("Control_L+KeyS", "ctrl", "s"), ("shift+ctrl+T", "ctrl shift", "t"), ("cmd+l", "super", "l"),
        ("cmd", "super", None), ("Enter", "", "Return"), ("esc", "", "Escape"), ("PageDown", "", "Page_Down"),
        ("page down", "", "Page_Down"), ("ArrowLeft", "", "Left"), ("alt+F4", "alt", "F4"), ("S", "", "S"),
        ("ctrl++", "ctrl", "+"), ("ctrl+-", "ctrl", "-"), ("ctrl+plus", "ctrl", "+"), ("+", "", "+"),
        (" ", "", " "), ("ctrl+space", "ctrl", " "), ("backtab", "shift", "Tab"), ("é", "", "é"),
    ],
)  # fmt: skip
def test_spellings(spelled, modifiers, key):
    chord = parse(spelled)
    assert (chord.modifiers, chord.key) == (modifiers.split(), key)


@pytest.mark.parametrize(
    "spelled", ["", "hello", "ctrl+", "a+b", "ctrl+ы", "CapsLock", "\n", "ctrl+a Delete"]
)
def test_what_is_no_key_is_refused(spelled):
    assert refusal(parse, spelled) == "invalid_argument"


def test_a_bare_modifier_joins_the_next_key():
    assert parse_all(["ctrl", "shift", "T", "Enter"]) == [parse("ctrl+shift+t"), parse("Enter")]


def test_the_log_spells_shortcuts_and_never_characters():
    assert all(may_be_logged(each) for each in ("Control+S", "esc", "shift+tab"))
    for each in [*string.printable, "shift+a", "comma", "space", "KeyA", "Digit1", "é", "hunter2"]:
        assert not may_be_logged(each)


def test_paste_keys_count_as_text():
    assert all(gives_text(parse(each)) for each in ("a", "space", "ctrl+v", "ctrl+shift+v", "shift+Insert"))
    assert not any(gives_text(parse(each)) for each in ("Tab", "Enter", "ctrl+a", "BackSpace"))


@briefly
@given(st.text(printable, max_size=300))
def test_a_layout_serves_a_burst_and_moves_no_ascii(text):
    layout = arrange(text)
    assert set(text[:BURST]) <= layout.keys()
    assert sorted(layout.values()) == sorted(US.values())
    assert all(US[each] == slot for each, slot in layout.items() if each in US)


class Xkb:
    """The system's libxkbcommon, which is what apps decode with."""

    def __init__(self, keymap):
        self.lib = ctypes.CDLL("libxkbcommon.so.0")
        context = self.make("context_new", 0)
        self.state = self.make(
            "state_new", self.make("keymap_new_from_string", context, keymap.encode(), 1, 0)
        )

    def make(self, name, *arguments):
        function = getattr(self.lib, f"xkb_{name}")
        function.restype = ctypes.c_void_p
        made = function(*arguments)
        assert made
        return ctypes.c_void_p(made)

    def character(self, code, shifted):
        self.lib.xkb_state_update_mask(self.state, int(shifted), 0, 0, 0, 0, 0)
        return chr(self.lib.xkb_state_key_get_utf32(self.state, code + 8))


@briefly
@given(st.text(printable, max_size=120))
def test_a_keymap_decodes_to_its_layout(text):
    layout = arrange(text)
    xkb = Xkb(keymap_text(layout))
    assert {xkb.character(*slot): slot for slot in layout.values()} == layout


def test_every_named_key_has_its_keysym():
    xkb = Xkb(keymap_text())
    for name, code in NAMED_KEYS.items():
        assert (
            xkb.lib.xkb_state_key_get_one_sym(xkb.state, code + 8)
            == xkb.lib.xkb_keysym_from_name(name.encode(), 0)
            != 0
        )


destinations = st.builds(
    Destination,
    st.booleans(),
    st.booleans(),
    st.none() | st.builds(Terminal, st.booleans(), st.sampled_from([None, 1])),
    st.builds(Quirks, st.booleans(), st.booleans()),
)


@briefly
@given(
    st.text(printable),
    st.sampled_from("\n\r\t\x1b"),
    st.sampled_from(["auto", "keys", "paste"]),
    destinations,
)
def test_a_control_character_never_goes_as_a_key(text, control, via, destination):
    try:
        chosen = routes(text + control, via, destination)
    except CuctlError:
        return
    assert "keys" not in chosen
    assert not destination.terminal or (chosen == ["paste"] and control != "\x1b")


def test_routes():
    field, chromium = Destination(field=True), Quirks(narrow_keysyms=True, web=True)
    assert routes("é😀", "auto", field) == ["keys"]
    assert routes("x" * 201, "auto", field) == ["paste", "keys"]
    assert routes("😀", "auto", field._replace(quirks=chromium)) == ["paste", "input_method"]
    assert routes("12", "auto", Destination(True, True, None, chromium)) == ["paste", "keys"]
    assert refusal(routes, "😀", "keys", Destination(quirks=chromium)) == "unsupported"
    assert refusal(routes, "a\nb", "auto", Destination(True, True)) == "invalid_argument"
    assert refusal(routes, "x" * 5000, "auto", Destination(terminal=Terminal(True))) == "text_too_long"


def test_text_limits():
    check_text("é" * (1 << 19))
    assert refusal(check_text, "é" * (1 << 19) + "x") == "text_too_long"
    assert refusal(check_text, "a\0") == refusal(check_text, "\ud83d") == "invalid_argument"
