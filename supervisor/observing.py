"""Looking at what an action did. Nothing here can fail the action: it has happened."""

import contextlib

from ..protocol.errors import CuctlError
from . import describe, gate, shots
from .call import Call
from .results import IN_DOUBT, Json, Outcome, Result


def plain(outcome: Outcome) -> Result:
    body = {"accepted": outcome.accepted, "observed": outcome.observed, "verification": outcome.verification}
    return Result(body | outcome.extra, went_wrong=outcome.went_wrong)


async def window_changes(call: Call) -> Json:
    """Since the session's last result. Under a lock this raises, and they are kept for a later one."""
    await call.refresh()
    call.reading = await gate.unlocked(call.hub, call.desktop, call.reading)
    before, call.session.seen = call.session.seen or call.desktop, call.desktop
    return describe.changes(before, call.desktop, call.policy.denies)


async def with_changes(call: Call, result: Result) -> Result:
    assert isinstance(result.body, dict)
    with contextlib.suppress(CuctlError):
        result.body["changes"] = await window_changes(call)
    return result


async def observed(call: Call, outcome: Outcome, screenshot: bool) -> Result:
    result = plain(outcome)
    assert isinstance(result.body, dict)
    if screenshot or outcome.observed in IN_DOUBT:
        output = outcome.window and call.desktop.output_showing(outcome.window)
        await shots.attach(call, result.body, result.images, output)
    return await with_changes(call, result)
