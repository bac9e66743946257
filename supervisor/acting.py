"""The course of one action: the gate, the owner's stillness, the tool itself under watch, then a look."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator
from typing import Any

from ..protocol.errors import IN_DOUBT, CuctlError
from ..protocol.input import AwaitStillness, OwnerMoved
from . import gate, observing
from .call import Call
from .results import Outcome, Result
from .tools.definition import Tool

STILL_S = 0.5
PATIENCE_S = 5.0
WATCH_S = 0.01


class OwnerInterrupted(Exception):
    pass


def refusal(call: Call, error: CuctlError) -> Result:
    sent = {"may_have_sent": True} if call.may_have_sent else {}
    return Result(error.as_result() | call.progress | error.extra | sent, error=True)


async def _yields(call: Call) -> bool:
    return call.policy.yield_to_user and "owner_activity" in (await call.hub.pool.ready("input")).capabilities


async def _await_stillness(call: Call) -> None:
    """The Enter that approved this call must not also interrupt it."""
    began = time.monotonic()
    try:
        await call.ask(AwaitStillness(seconds=STILL_S), PATIENCE_S)
    except CuctlError as error:
        if error.code != "deadline_exceeded":
            raise
        raise CuctlError("user_active", "The owner is using the desktop. Try again in a while.") from None
    if time.monotonic() - began > WATCH_S:
        await call.refresh()  # they may have moved focus


@contextlib.asynccontextmanager
async def watched(call: Call, owner: bool = False, leased: bool = True) -> AsyncIterator[None]:
    """Cuts the body short, and raises why, on a stop, a lost lease, a lock or the owner's own input."""
    why: list[Exception] = []

    def interrupt(reason: Exception) -> None:
        if not why and not scope.expired():
            why.append(reason)
            scope.reschedule(0)

    async def watch() -> None:
        try:
            while True:
                await asyncio.sleep(WATCH_S)
                # A marker abandoned now is our own input worker's, whose loss the call itself reports.
                gate.check_controls(call.hub, call.session if leased else None, dirty=False)
                if call.may_have_sent and not (call.reading and call.reading.fresh):
                    with contextlib.suppress(CuctlError):
                        call.reading = await call.hub.lock.read(call.desktop)
                    if call.reading and call.reading.state == "locked":
                        await call.check_gate()
        except CuctlError as error:
            interrupt(error)

    try:
        async with asyncio.timeout(None) as scope:
            watcher = asyncio.create_task(watch())
            stop_listening = call.hub.pool.listen(
                OwnerMoved, lambda _: owner and interrupt(OwnerInterrupted())
            )
            try:
                yield
            finally:
                stop_listening()
                watcher.cancel()
    except TimeoutError:
        if not why:
            raise
        raise why[0] from None


def _cut_short(call: Call, observed: Any, detail: str) -> Outcome:
    extra = {"detail": detail, **call.progress, "may_have_sent": call.may_have_sent or None}
    return Outcome(observed, accepted=None if call.may_have_sent else False, extra=extra)


async def _perform(call: Call, tool: Tool, args: Any) -> Outcome:
    if yields := await _yields(call):
        async with watched(call):
            await _await_stillness(call)
    try:
        async with watched(call, owner=yields):
            if tool.name != "focus" and (window := call.working_window()):
                await call.focus(window)
            return await tool.run(call, args)
    except OwnerInterrupted:
        detail = (
            "The owner used the keyboard or pointer, so this stopped. Check what was done before you go on."
        )
        return _cut_short(call, "interrupted", detail)


async def _locked(call: Call) -> CuctlError | None:
    """A lock may have come during the action. What it saw must then stay untold."""
    try:
        call.reading = await gate.unlocked(call.hub, call.desktop, call.reading)
    except CuctlError as error:
        return error
    return None


async def act(call: Call, tool: Tool, args: Any) -> Result:
    call.desktop, call.reading = await gate.admit(call.hub, call.session)
    try:
        outcome = await _perform(call, tool, args)
    except CuctlError as error:
        if error.code == "stopped":
            if not call.may_have_sent:
                raise
            # After a stop, the agent is shown nothing more.
            call.progress |= error.extra
            return observing.plain(_cut_short(call, "uncertain", error.detail))
        result = refusal(call, await _locked(call) or error)
        await observing.report(call, result, None, call.may_have_sent and not call.in_batch)
        return result
    if locked := await _locked(call):
        shown = {key: value for key, value in outcome.verification.items() if key != "actual"}
        outcome.verification, outcome.extra = shown, {"detail": locked.detail, **call.progress}
    call.acted_on, result = outcome.window or call.desktop.focused_window, observing.plain(outcome)
    await observing.await_effect(call, call.acted_on)
    if (window := call.desktop.focused_window) and (tool.name == "focus" or not call.hosts_agent(window)):
        call.session.left_in = window.id
    in_doubt = outcome.observed in IN_DOUBT and not call.in_batch
    await observing.report(call, result, call.acted_on, args.screenshot or in_doubt, fresh=True)
    return result
