"""Choosing how a text gets into an app."""

import re
from typing import Literal, NamedTuple

from ...protocol.errors import CuctlError
from ...protocol.keyboard import COMMIT_BYTES
from .apps import LINE_LIMIT, Quirks, Terminal

Route = Literal["keys", "paste", "input_method"]
Via = Literal["auto", "keys", "paste"]

MAX_TEXT = 1 << 20  # bytes of UTF-8
SHORT = 200  # characters; a longer text is pasted
UNKNOWN_SHORT = 2000  # the same where nothing says that the app takes a paste
MAX_KEYS = 20_000
MAX_SLOW_KEYS = 1000

_NEWLINE = re.compile("[\n\r]")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_TERMINAL_COMMAND = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
# The system's compose table turns each of these keysyms into two characters.
_DECOMPOSED = re.compile("[\u17fb-\u17ff\ufef5\ufef7\ufef9\ufefb]")
_WIDE = re.compile("[\U00010000-\U0010ffff]")


class Destination(NamedTuple):
    field: bool = False  # accessibility shows an editable field with focus
    single_line: bool = False
    terminal: Terminal | None = None
    quirks: Quirks = Quirks()

    @property
    def may_be_masked(self) -> bool:
        return self.quirks.web and (self.single_line or not self.field)


def check_text(text: str) -> None:
    if re.search("[\0\ud800-\udfff]", text):
        raise CuctlError("invalid_argument", "The text holds a NUL or half of a surrogate pair. Remove it.")
    if len(text.encode()) > MAX_TEXT:
        raise CuctlError("text_too_long", "The text is over 1 MiB of UTF-8. Send it in parts.")


def needs_brackets(text: str, terminal: Terminal) -> bool:
    """Whether it is text only if the program in the terminal can tell a paste from keys."""
    return bool(_NEWLINE.search(text)) or ("\t" in text and not terminal.line_mode)


def unbracketed() -> CuctlError:
    return CuctlError(
        "unsupported",
        "The program in this terminal is not seen to use bracketed paste, so a newline would act as Enter and a "
        "tab as Tab. Nothing was typed. Send one line at a time with submit, and tabs with key.",
    )


def key_obstacle(text: str, to: Destination) -> CuctlError | None:
    if _CONTROL.search(text):
        why = "a newline, tab or other control character would act as its key"
    elif _DECOMPOSED.search(text) or (to.quirks.narrow_keysyms and _WIDE.search(text)):
        why = "this app would turn some of the characters, such as emoji, into others"
    elif len(text) > (limit := MAX_SLOW_KEYS if to.may_be_masked else MAX_KEYS):
        return CuctlError("text_too_long", f"Keys carry at most {limit} characters here. Use via auto.")
    else:
        return None
    return CuctlError("unsupported", f"The text cannot go as keys: {why}. Use via auto.")


def _check_destination(text: str, to: Destination) -> None:
    if to.single_line and _NEWLINE.search(text):
        raise CuctlError(
            "invalid_argument", "This field holds one line. Remove the newline; to press Enter, set submit."
        )
    if not to.terminal:
        return
    if _TERMINAL_COMMAND.search(text):
        raise CuctlError("unsupported", "A terminal would act on the text's control characters. Use key.")
    if needs_brackets(text, to.terminal) and (to.terminal.line_mode or not to.terminal.foreground):
        raise unbracketed()
    if to.terminal.line_mode and len(text.encode()) > LINE_LIMIT:
        raise CuctlError("text_too_long", f"This terminal drops what exceeds {LINE_LIMIT} bytes in a line.")


def routes(text: str, via: Via, to: Destination) -> list[Route]:
    """The best first. The later ones are for when the clipboard cannot be borrowed."""
    _check_destination(text, to)
    obstacle = key_obstacle(text, to)
    if via == "keys":
        if obstacle:
            raise obstacle
        return ["keys"]
    short = len(text) <= (SHORT if to.field or to.terminal or to.quirks.web else UNKNOWN_SHORT)
    masked = to.field and to.may_be_masked and len(text) > 1
    if via == "auto" and not obstacle and short and not masked:
        return ["keys"]
    if not obstacle:
        return ["paste", "keys"]
    # A terminal takes an input method's newline for Enter, and a browser a lone one.
    commits = not to.terminal and text.strip() and len(text.encode()) <= COMMIT_BYTES
    return ["paste", "input_method"] if commits else ["paste"]
