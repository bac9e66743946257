"""Sending keys to one window, each time after a look at the app, its field and the focus."""

import asyncio

from ...protocol.compositor import Window
from ...protocol.errors import CuctlError
from ...protocol.keyboard import BURST, AwaitApp, Chord, CommitText, PressChord, TypeText
from ..call import Call
from .fields import FocusedField, patience
from .focus import focus_moved, has_focus, still_focused

IN_FLIGHT_S = 0.25
MASKED_PACE_S = 0.02
AHEAD = 1000


class Keys:
    def __init__(self, call: Call, window: Window | None, confirmed: bool = False) -> None:
        self.call = call
        self.window = window
        self.pid = window.pid if window else None
        self._id = window.id if window else None
        self.field = FocusedField(call, window, confirmed)

    async def caught_up(self) -> None:
        """Until the app has read all that was sent to it."""
        if (wait := patience(self.call)) <= 0:
            raise CuctlError("deadline_exceeded", "The call ran out of time. Send the rest in another.")
        try:
            self.field.stirred = (await self.call.ask(AwaitApp(pid=self.pid), wait)).stirred
        except CuctlError as error:
            if error.code != "deadline_exceeded":
                raise
            detail = "The app is not reading its input. Wait until it answers, then send the rest."
            raise CuctlError("deadline_exceeded", detail) from None

    async def ready(self, for_text: bool) -> None:
        await self.caught_up()
        if for_text:
            await self.field.checked()
        await still_focused(self.call, self.window)

    async def press(self, chord: Chord, hold_s: float = 0, stirs: bool = False) -> None:
        """Call `ready` first."""
        sending = self.call.send(
            PressChord(window=self._id, chord=chord, hold_s=hold_s, stirs=stirs), hold_s + 5
        )
        if not hold_s:
            await sending
            return
        held = asyncio.create_task(sending)
        moved = asyncio.create_task(self.call.until(lambda now: now.focused != self._id, hold_s + 5))
        try:
            await asyncio.wait([held, moved], return_when=asyncio.FIRST_COMPLETED)
            if held.done() or not moved.result():
                await held
                return
        finally:
            held.cancel()
            moved.cancel()
        raise await focus_moved(self.call)

    async def command(self, chord: Chord) -> None:
        await self.ready(for_text=False)
        await self.press(chord)

    async def type(self, text: str, one_by_one: bool) -> None:
        size = 1 if one_by_one else BURST
        for start in range(0, len(text), size):
            if one_by_one and start:
                await asyncio.sleep(MASKED_PACE_S)
            await self.ready(for_text=True)
            end = start + size
            await self._burst(TypeText(window=self._id, text=text[start:end], ahead=text[end : end + AHEAD]))
            # Asked before the wait for the app, so that a later move puts no doubt on this burst.
            if end < len(text) and not await has_focus(self.call, self.window):
                self.call.progress |= {"typed": start, "in_flight": size}
                raise await focus_moved(self.call)

    async def commit(self, text: str) -> bool:
        """Through the input method. False if that is not possible here."""
        if "input_method" not in (await self.call.hub.pool.ready("input")).capabilities:
            return False
        await self.ready(for_text=True)
        before = self.call.may_have_sent
        sent = (await self.call.send(CommitText(text=text))).sent
        self.call.may_have_sent = before or sent
        self.call.progress["typed"] = len(text) * sent
        return sent

    async def _burst(self, request: TypeText) -> None:
        progress = self.call.progress

        async def send() -> None:
            progress["in_flight"] = len(request.text)
            try:
                await self.call.send(request)
            except CuctlError as error:
                if error.code not in ("worker_lost", "deadline_exceeded"):
                    del progress["in_flight"]
                raise
            progress["typed"] += progress.pop("in_flight")

        sending = asyncio.create_task(send())
        try:
            await asyncio.shield(sending)
        except asyncio.CancelledError:
            # It is on its way already, and its answer makes the count exact.
            await asyncio.wait([sending], timeout=IN_FLIGHT_S)
            raise
        finally:
            sending.cancel()
