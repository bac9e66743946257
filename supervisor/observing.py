"""Looking at what an action did. Nothing here can fail the action: it has happened."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from ..protocol.compositor import Desktop, Window
from ..protocol.errors import CuctlError
from ..protocol.keyboard import AwaitApp
from . import describe, elements, gate, shots
from .call import Call
from .results import Json, Outcome, Result

DIALOG_S = 2.0  # from an app's making a window to the compositor's showing it
READ_S = 1.0
MARGIN_S = 0.5  # before the call's deadline


def plain(outcome: Outcome) -> Result:
    body = {"accepted": outcome.accepted, "observed": outcome.observed, "verification": outcome.verification}
    return Result(body | outcome.extra, went_wrong=outcome.went_wrong)


@contextlib.asynccontextmanager
async def _as_far_as_it_goes(call: Call) -> AsyncIterator[None]:
    with contextlib.suppress(CuctlError, TimeoutError):
        async with asyncio.timeout_at(call.deadline - MARGIN_S):
            yield


async def caught_up(call: Call, window: Window) -> bool:
    """Until the app has read its input and gone quiet. True if a dialog of its is on its way."""
    if call.may_have_sent:
        # An app may answer accessibility before it has read its input, and would then seem to be done.
        with contextlib.suppress(CuctlError):
            await call.ask(AwaitApp(pid=window.pid), READ_S)
    return await elements.quiet(call, window)


async def await_effect(call: Call, window: Window | None) -> None:
    """Until the app has dealt with the input, and any dialog that it opened or closed has come or gone."""
    async with _as_far_as_it_goes(call):
        before = call.desktop.windows.keys()
        if window and await caught_up(call, window):
            await call.until(lambda desktop: desktop.windows.keys() != before, DIALOG_S)
        await call.refresh()


def _of_interest(before: Desktop, now: Desktop, acted_on: Window | None) -> Window | None:
    """A window that has just opened in front, else the one acted on, else what its closing uncovered."""
    front, window = now.focused_window, acted_on and now.windows.get(acted_on.id)
    return front if front and (front.id not in before.windows or (acted_on and not window)) else window


async def _changes(call: Call, acted_on: Window | None, fresh: bool) -> Json:
    """Since the session's last result. Under a lock this raises, and they are kept for a later one."""
    desktop = call.desktop if fresh else await call.refresh()
    call.reading = await gate.unlocked(call.hub, desktop, call.reading)
    before = call.session.seen or desktop
    window, found = None, {}
    # A dialog may open while the window under it is read, and must not be told of without its elements.
    while (next_one := _of_interest(before, call.desktop, acted_on)) and not (
        window and window.id == next_one.id
    ):
        if window and found:
            elements.forget(call, window)  # what was found there goes untold
        window = next_one
        found = {} if call.policy.denies(window.app_id) else await elements.changes(call, window)
        # Asked for, not awaited as an event: the round trip lets the compositor map a dialog that it has been sent.
        call.reading = await gate.unlocked(call.hub, await call.refresh(), call.reading)
    call.session.seen = call.desktop
    listed = {"elements": {"window": window.id, **found}} if window and found else {}
    return describe.changes(before, call.desktop, call.policy.denies) | listed


async def report(
    call: Call, result: Result, acted_on: Window | None, screenshot: bool, fresh: bool = False
) -> None:
    """Add `changes`, and a screenshot if one is wanted. `fresh`: `call.desktop` was read just now."""
    assert isinstance(result.body, dict)
    async with _as_far_as_it_goes(call):
        if not call.in_batch:
            result.body["changes"] = await _changes(call, acted_on, fresh)
        if screenshot:
            output = acted_on and call.desktop.output_showing(acted_on)
            await shots.attach(call, result.body, result.images, output)
