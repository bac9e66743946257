"""Taking and giving back the desktop."""

import contextlib

from ...protocol.errors import CuctlError
from .. import gate, shots
from ..acting import watched
from ..arguments import ActionArguments, Arguments
from ..call import Call
from ..confirm import confirm
from ..results import Json, Result
from .definition import tool
from .state import whole_state


async def _take(call: Call) -> None:
    lease = call.hub.lease
    tenure = lease.take(call.session)
    try:
        # It must be watching before anything is copied under this lease.
        with contextlib.suppress(CuctlError):
            await call.hub.pool.ready("clipboard")
        # On a desk there is nobody to ask, and nothing of the owner's to take.
        if call.policy.confirm_lease and not call.hub.instance.desk:
            async with watched(call, leased=False):
                await confirm(call.session)
            call.desktop, call.reading = await gate.admit(call.hub, None)
        if lease.tenure is not tenure:
            raise CuctlError("lease_declined", "The lease was taken back meanwhile. Ask the owner.")
    except BaseException:
        lease.end(call.session, "was not granted")
        raise
    tenure.owner_window, call.session.left_in = call.desktop.focused, None
    lease.grant(tenure)


@tool("Acquire desktop", "lease")
async def acquire_desktop(call: Call, args: ActionArguments) -> Result:
    """Take the lease that acting needs. Returns the desktop's state and the launch presets."""
    call.desktop, call.reading = await gate.admit(call.hub, None)
    if not call.hub.lease.held_by(call.session):
        await _take(call)
    presets = [preset.name for preset in call.policy.preset]
    body, images = {"lease": "acquired", **await whole_state(call), "presets": presets}, []
    if args.screenshot:
        await shots.attach(call, body, images)
    return Result(body, images)


class ReleaseArguments(Arguments):
    restore_focus: bool = True


@tool("Release desktop", "lease")
async def release_desktop(call: Call, args: ReleaseArguments) -> Json:
    """Give the lease back. Focus returns to the owner's window unless restore_focus is false."""
    tenure = call.hub.lease.held_by(call.session)
    if tenure is None:
        return {"lease": "not_held"}
    restored = None
    try:
        if args.restore_focus and tenure.owner_window is not None:
            restored = False
            with contextlib.suppress(CuctlError):
                call.desktop, call.reading = await gate.admit(call.hub, call.session)
                await call.focus(call.window(str(tenure.owner_window)))
                restored = True
    finally:
        call.hub.lease.end(call.session)
    return {"lease": "released", "focus_restored": restored}
