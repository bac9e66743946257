"""Requests of the clipboard keeper."""

from typing import ClassVar, Literal

from .messages import Done, M, Message, Request

MAX_SAVED = 16 << 20  # bytes, over all the types of one copy


class _Request(Request[M]):
    worker: ClassVar[str] = "clipboard"
    timeout: ClassVar[float] = 10.0


class Copied(Message):
    text: str | None = None
    reason: Literal["empty", "copied_before_lease", "secret", "not_text", "unreadable"] | None = None


class ReadClipboard(_Request[Copied]):
    since: float  # on CLOCK_MONOTONIC: an older copy is withheld


class WriteClipboard(_Request[Done]):
    text: str


class Borrow(_Request[Done]):
    """Save the clipboard and offer `text` in its place. Fails with `clipboard_unsaved`, touching nothing."""

    text: str
    pid: int | None  # the app that is to paste


class BeginPaste(_Request[Done]):
    """The paste key is about to go out. Fails if a new copy has displaced our text."""


class Pasted(Message):
    fetched: bool  # the app asked for the text
    displaced: bool  # somebody copied before the app had pasted


class GiveBack(_Request[Pasted]):
    """Answered once the clipboard is back. The keeper sees to that even if the request is cancelled."""

    shown: bool = False  # the field shows the text, so the app is done with the key
