"""What accessibility says about where the keys go, and about what arrived."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from ...protocol.atspi import Field, GetFocused
from ...protocol.compositor import Window
from ...protocol.errors import CuctlError
from .. import elements
from ..call import Call
from ..elements import asking
from ..results import Json
from .readback import Insertion

T = TypeVar("T")
STALL_S = 20.0
RESERVE_S = 8.0  # of the call's time, for the question under way and for its result
JOINING_S = 2.0
STIRRED_S = 0.25
STEADY_S = 0.3  # a field that holds something else for this long has had its say
ARRIVAL_S = 3.0  # the wait for more of the text
CHARACTERS_PER_S = 50_000  # a slow app's rate of laying out a paste


def patience(call: Call) -> float:
    """How long a stalled app may be waited for."""
    return min(STALL_S, call.time_left - RESERVE_S)


async def _patiently(call: Call, ask: Callable[[], Awaitable[T]]) -> T:
    end = time.monotonic() + patience(call)
    while True:
        try:
            return await ask()
        except CuctlError as error:
            if error.code != "deadline_exceeded" or time.monotonic() > end:
                raise


class FocusedField:
    """Follows the focus within one window for the length of a call."""

    def __init__(self, call: Call, window: Window | None, confirmed: bool) -> None:
        """`confirmed`: the app has just said that the meant field has the focus."""
        self.stirred = 0.0
        self._confirmed = confirmed
        self._call = call
        self._window = window  # None once it is known to be off the bus
        self._joined_by = time.monotonic() + JOINING_S

    @property
    def accessible(self) -> bool:
        return self._window is not None

    async def checked(self, with_text: bool = False) -> Field | None:
        """Raises if it is a password field, or if its app is on the bus and does not say."""
        field = await _patiently(self._call, lambda: self._ask(with_text))
        # GTK 3 and browsers answer with the old focus for a moment after they have read a Tab or a click.
        if self._window and not self._confirmed and (left := self.stirred + STIRRED_S - time.monotonic()) > 0:
            await asyncio.sleep(left)
            field = await _patiently(self._call, lambda: self._ask(with_text))
        self._call.refuse_secret(field is not None and field.password)
        return field

    async def _ask(self, with_text: bool) -> Field | None:
        while self._window:
            request = GetFocused(place=asking.place(self._call, self._window), with_text=with_text)
            try:
                return (await asking.answer(self._call.ask(request))).field
            except elements.NotAccessible as error:
                if not error.joining or time.monotonic() > self._joined_by:
                    self._window = None
                else:
                    await asyncio.sleep(0.05)
        return None


class Reader:
    """Reads one field back."""

    def __init__(self, call: Call, before: Field, insertion: Insertion) -> None:
        self._call = call
        self._before = before
        self._insertion = insertion
        self._after: Field | None = None

    async def arrived(self) -> bool:
        """Waits until the field is done changing. True if it changed, and to what was meant."""
        self._after = after = await self._settled()
        return after is not None and after.text != self._before.text and self._insertion.holds(after.text)

    async def verification(self) -> Json | None:
        """None if the field is gone, or shows too little of itself to tell."""
        after = self._after or await self._settled()
        window = self._call.desktop.windows.get(self._before.window)
        # A page may yet rewrite it, and a field that looks as before may not have had the keys.
        if after and window and (after.web or after.text == self._before.text):
            await elements.quiet(self._call, window)
            after = await self._read(0)
        if after is None or after.password or (after.partial and not self._insertion.holds(after.text)):
            return None
        if after.web and self._insertion.holds_but_for_bidi_marks(after.text):
            return None
        return self._insertion.verification(after.text)

    async def _settled(self) -> Field | None:
        insertion, last, changed = self._insertion, self._before.text, time.monotonic()
        wait = ARRIVAL_S + len(insertion.text) / CHARACTERS_PER_S
        while (now := await self._read(STEADY_S)) and not insertion.holds(now.text):
            if now.text != last:
                last, changed = now.text, time.monotonic()
            # Writer tells of each paragraph in its own time, so it passes through mixtures of old and new.
            mixed = now.partial and not insertion.kept
            coming = last == self._before.text or insertion.under_way(last) or mixed
            if time.monotonic() - changed > (wait if coming else STEADY_S) or patience(self._call) <= 0:
                break
            await asyncio.sleep(0.01)
        return now

    async def _read(self, timeout: float) -> Field | None:
        call, length = self._call, self._insertion.length
        try:
            return await _patiently(
                call, lambda: elements.read_field(call, self._before, length=length, timeout=timeout)
            )
        except CuctlError as error:
            if error.code not in ("element_stale", "not_accessible", "worker_lost"):
                raise
            return None
