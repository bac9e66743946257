"""The keys we know, and the input worker's requests for typing."""

from typing import ClassVar

from .input import InputRequest, Modifier
from .messages import Done, Message, Model

# The evdev code, the keysym and the mask bit of each modifier's left key.
MODIFIERS: dict[Modifier, tuple[int, str, int]] = {
    "ctrl": (29, "Control_L", 4),
    "alt": (56, "Alt_L", 8),
    "shift": (42, "Shift_L", 1),
    "super": (125, "Super_L", 64),
}

# Keys that give no character: the keysym's name, and the evdev code.
NAMED_KEYS: dict[str, int] = {
    "Escape": 1, "BackSpace": 14, "Tab": 15, "Return": 28, "KP_Enter": 96, "Print": 99, "Home": 102,
    "Up": 103, "Page_Up": 104, "Left": 105, "Right": 106, "End": 107, "Down": 108, "Page_Down": 109,
    "Insert": 110, "Delete": 111, "Pause": 119, "Menu": 127, "F11": 87, "F12": 88,
    "XF86AudioMute": 113, "XF86AudioLowerVolume": 114, "XF86AudioRaiseVolume": 115, "XF86Back": 158,
    "XF86Forward": 159, "XF86AudioNext": 163, "XF86AudioPlay": 164, "XF86AudioPrev": 165,
    **{f"F{number}": 58 + number for number in range(1, 11)},
    **{f"F{number}": 170 + number for number in range(13, 25)},
}  # fmt: skip

# The most characters in one `TypeText`, and so the most that are in flight when focus moves.
BURST = 32
COMMIT_BYTES = 4000  # what one Wayland message holds


class Chord(Model):
    modifiers: list[Modifier] = []
    key: str | None = None  # a name from NAMED_KEYS, or one character


class PressChord(InputRequest[Done]):
    window: int | None  # where it is meant to go; None for a panel
    chord: Chord
    hold_s: float = 0
    stirs: bool = False  # it may move the focus within the window, or change the field


class TypeText(InputRequest[Done]):
    """All of `text` goes out in one write, or none of it."""

    window: int | None
    text: str  # no control characters
    ahead: str = ""  # what will follow, so that one keymap can serve many bursts


class CaughtUp(Message):
    stirred: float  # on CLOCK_MONOTONIC: when it last read a click, or a key that stirs


class AwaitApp(InputRequest[CaughtUp]):
    """Answered once that process has read all the input that it was sent."""

    pid: int | None


class Committed(Message):
    sent: bool  # False: the seat has an input method, or the app takes no text from one


class CommitText(InputRequest[Committed]):
    capability: ClassVar[str | None] = "input_method"
    text: str  # at most COMMIT_BYTES
