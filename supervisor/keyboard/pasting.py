"""Pasting through a borrowed clipboard."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable

from ...protocol.clipboard import BeginPaste, Borrow, GiveBack, Pasted
from ...protocol.errors import CuctlError
from ...protocol.keyboard import Chord
from . import apps
from .fields import patience
from .keys import Keys

BRACKETS = len("\x1b[200~\x1b[201~")
BRACKETS_S = 1.0
LEAVE_S = 0.2  # how long a call that is cut short waits for the clipboard to be back


async def paste(
    keys: Keys, text: str, key: Chord, shown: Callable[[], Awaitable[bool]] | None = None
) -> Pasted:
    """`shown` waits for the field, and says whether it now holds the text."""
    call = keys.call
    await keys.caught_up()
    try:
        await call.prepare(Borrow(text=text, pid=keys.pid))
        await keys.ready(for_text=True)
        await call.ask(BeginPaste())
        await keys.press(key)
        call.progress["in_flight"] = len(text)
        done = GiveBack(shown=bool(shown and await shown()))
    except BaseException:
        with contextlib.suppress(CuctlError):
            await call.ask(GiveBack(), LEAVE_S)
        raise
    try:
        pasted = await call.ask(done, max(patience(call), LEAVE_S))
    except CuctlError as error:
        if error.code != "deadline_exceeded":
            raise
        raise CuctlError(
            "deadline_exceeded",
            "The app has stalled, and may paste the text when it wakes. Do not send it again before you have looked.",
        ) from None
    del call.progress["in_flight"]
    call.progress["typed"] = len(text) * (pasted.fetched or done.shown)
    return pasted


async def brackets_pastes(keys: Keys, terminal: apps.Terminal, key: Chord) -> bool:
    """Paste nothing, and see whether the terminal's program reads just the two marks around it."""
    await keys.caught_up()
    if (before := apps.bytes_read(terminal.foreground)) is None:
        return False
    sent = keys.call.may_have_sent
    await paste(keys, "", key)
    keys.call.may_have_sent = sent
    end = time.monotonic() + BRACKETS_S
    while (
        read := (apps.bytes_read(terminal.foreground) or 0) - before
    ) < BRACKETS and time.monotonic() < end:
        await asyncio.sleep(0.005)
    return read == BRACKETS
