"""Our keymap: the US layout, with other characters on printable keys that the text does not need.

Chromium acts on raw key codes, so an invented code could delete text or leave the page.
"""

import secrets
from typing import NamedTuple

from ...protocol.keyboard import MODIFIERS, NAMED_KEYS


class Slot(NamedTuple):
    code: int  # evdev's
    shifted: bool


Layout = dict[str, Slot]

SPACE = Slot(57, False)
_ROWS = [
    (2, "1234567890-=", "!@#$%^&*()_+"),
    (16, "qwertyuiop[]", "QWERTYUIOP{}"),
    (30, "asdfghjkl;'`", 'ASDFGHJKL:"~'),
    (43, "\\zxcvbnm,./", "|ZXCVBNM<>?"),
]
US: Layout = {" ": SPACE} | {
    character: Slot(first + place, shifted)
    for shifted in (False, True)
    for first, *levels in _ROWS
    for place, character in enumerate(levels[shifted])
}
# Shifted slots are lent first, so that the letters of shortcuts stay where they are for longest.
_LENDABLE = [character for character in reversed(US) if character != " "]


def arrange(text: str) -> Layout:
    """A layout for as long a beginning of `text` as fits. ASCII is always on its own key."""
    wanted = list(dict.fromkeys(text.replace(" ", "")))[: len(_LENDABLE)]
    spare = (character for character in _LENDABLE if character not in wanted)
    layout = dict(US)
    for character in wanted:
        if character not in US:
            layout[character] = layout.pop(next(spare))
    return layout


def keymap_text(layout: Layout = US) -> str:
    """Small, since every client compiles it, and with a new name, since niri passes on only a changed one."""
    symbol = {slot: f"U{ord(character):04X}" for character, slot in layout.items()}
    keys = {code: f"[{name}]" for name, code in NAMED_KEYS.items()}
    keys |= {code: f"[{name}]" for code, name, _ in MODIFIERS.values()}
    keys[NAMED_KEYS["Tab"]] = "[Tab, ISO_Left_Tab]"
    keys[SPACE.code] = "[space]"
    for code in {slot.code for slot in symbol} - {SPACE.code}:
        keys[code] = f'type = "TWO_LEVEL", [{symbol[Slot(code, False)]}, {symbol[Slot(code, True)]}]'
    codes = "".join(f"<K{code}> = {code + 8};" for code in keys)
    symbols = "".join(f"key <K{code}> {{ {levels} }};" for code, levels in keys.items())
    return (
        f"xkb_keymap {{ xkb_keycodes {{ minimum = 8; maximum = 255; {codes} }};"
        ' xkb_types { include "complete" }; xkb_compat { include "complete" };'
        f' xkb_symbols {{ name[Group1] = "cuctl {secrets.token_hex(4)}"; {symbols}'
        " modifier_map Shift { Shift_L }; modifier_map Control { Control_L };"
        " modifier_map Mod1 { Alt_L }; modifier_map Mod4 { Super_L }; }; };"
    )
