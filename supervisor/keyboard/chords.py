"""Reading keys as models spell them."""

import difflib
import re

from ...protocol.errors import CuctlError
from ...protocol.input import Modifier
from ...protocol.keyboard import MODIFIERS, NAMED_KEYS, Chord

_MODIFIER_NAMES: dict[Modifier, str] = {
    "ctrl": "ctrl control ctl",
    "alt": "alt option opt",
    "shift": "shift",
    "super": "super cmd command meta win windows logo mod",
}
_KEY_NAMES = {
    "Return": "enter ret", "KP_Enter": "numpadenter", "Escape": "esc", "BackSpace": "bksp", "Delete": "del",
    "Insert": "ins", "Page_Up": "pgup prior", "Page_Down": "pgdn pgdown next", "Up": "arrowup uparrow",
    "Down": "arrowdown downarrow", "Left": "arrowleft leftarrow", "Right": "arrowright rightarrow",
    "Print": "printscreen prtsc", "Menu": "contextmenu apps", "Pause": "break",
    " ": "space spacebar", "+": "plus add kpadd", "-": "minus dash hyphen subtract kpsubtract",
    "=": "equal equals", ",": "comma", ".": "period dot", "/": "slash", "\\": "backslash", ";": "semicolon",
    ":": "colon", "'": "apostrophe quote", '"': "quotedbl", "`": "grave backquote backtick",
    "~": "asciitilde tilde", "[": "bracketleft", "]": "bracketright", "{": "braceleft", "}": "braceright",
    "(": "parenleft", ")": "parenright", "<": "less", ">": "greater", "?": "question", "!": "exclam",
    "@": "at", "#": "numbersign hash", "$": "dollar", "%": "percent", "^": "asciicircum caret",
    "&": "ampersand", "*": "asterisk", "_": "underscore", "|": "bar pipe",
}  # fmt: skip
LONGEST = 64
_LOCKS = ("capslock", "numlock", "scrolllock")


def _fold(name: str) -> str:
    return re.sub(r"[\s_]", "", name).lower()


_MODIFIERS: dict[str, Modifier] = {
    side.format(spelling): name
    for name, spellings in _MODIFIER_NAMES.items()
    for spelling in spellings.split()
    for side in ("{}", "{}l", "{}r", "{}left", "{}right", "left{}", "right{}")
}
_KEYS = (
    {_fold(name): name for name in NAMED_KEYS}
    | {spelling: key for key, spellings in _KEY_NAMES.items() for spelling in spellings.split()}
    | {f"key{letter}": letter for letter in "abcdefghijklmnopqrstuvwxyz"}
    | {f"{prefix}{digit}": digit for prefix in ("digit", "numpad", "kp") for digit in "0123456789"}
)


def _key(name: str) -> str:
    if len(name) == 1 and name.isprintable():
        return name
    if found := _KEYS.get(_fold(name)):
        return found
    if _fold(name) in _LOCKS:
        raise CuctlError(
            "invalid_argument", "Lock keys are the owner's. Use type_text for capitals and digits."
        )
    near = difflib.get_close_matches(_fold(name)[:24], [*_KEYS, *MODIFIERS], n=1)
    raise CuctlError(
        "invalid_argument",
        f"{name[:24]!r} is not a key{f' (did you mean {near[0]}?)' if near else ''}. Give one key per item, "
        'such as ["ctrl+s", "Enter", "PageDown", "F5", "a"]; for text use type_text.',
    )


def parse(spelled: str) -> Chord:
    if len(spelled) > LONGEST:
        raise CuctlError("invalid_argument", "That is too long for a key. For text use type_text.")
    rest = spelled.strip(" ") or spelled
    held: set[Modifier] = set()
    while (head := re.match(r"([\w ]+?) *[+-] *(?=.)", rest)) and _fold(head[1]) in _MODIFIERS:
        held.add(_MODIFIERS[_fold(head[1])])
        rest = rest[head.end() :]
    if _fold(rest) in _MODIFIERS:
        return _chord({*held, _MODIFIERS[_fold(rest)]}, None)
    if _fold(rest) in ("backtab", "isolefttab"):
        return _chord({*held, "shift"}, "Tab")
    return _chord(held, _key(rest))


def _chord(held: set[Modifier], key: str | None) -> Chord:
    if held and key and len(key) == 1:
        if not key.isascii():
            raise CuctlError(
                "invalid_argument",
                "Name a shortcut by its Latin key, such as ctrl+c: it works in any layout.",
            )
        key = key.lower()  # Control+S is how menus spell ctrl+s
    return Chord(modifiers=[name for name in MODIFIERS if name in held], key=key)


def parse_all(spelled: list[str]) -> list[Chord]:
    """["ctrl", "s"] is one chord: other tools spell it so, and taken singly it would type an s."""
    chords: list[Chord] = []
    for chord in map(parse, spelled):
        if chords and chords[-1].key is None:
            chord = _chord({*chords.pop().modifiers, *chord.modifiers}, chord.key)
        chords.append(chord)
    return chords


def is_character(chord: Chord) -> bool:
    return chord.key is not None and chord.key not in NAMED_KEYS and set(chord.modifiers) <= {"shift"}


def gives_text(chord: Chord) -> bool:
    """A character, a key that pastes, or one that opens a field's menu, which has Paste."""
    pastes = (chord.key in ("v", "y") and "ctrl" in chord.modifiers) or (
        chord.key == "Insert" and "shift" in chord.modifiers
    )
    menu = chord.key == "Menu" or (chord.key == "F10" and "shift" in chord.modifiers)
    return pastes or menu or is_character(chord)


def may_be_logged(spelled: str) -> bool:
    """Named keys and shortcuts may. A character is typed text, however it is spelled."""
    try:
        return not is_character(parse(spelled))
    except CuctlError:
        return False
