"""The checks that stand between a call and the desktop, in their order."""

import re

from ..protocol import marker
from ..protocol.compositor import Desktop, GetDesktop
from ..protocol.errors import CuctlError, stopped
from ..protocol.input import AwaitRelease
from .hub import Hub
from .lock import Reading
from .session import Session

OLDEST_NIRI = (25, 8)
LOCK_TRIES = 3


def check_controls(hub: Hub, session: Session | None, dirty: bool = True) -> None:
    """The stop flag, the marker and, given a session, its lease. Cheap enough to repeat at any time."""
    hub.lease.review(hub.policy.current.lease_idle_s)
    if hub.runtime.stopped():
        raise stopped()
    if dirty and marker.abandoned(hub.runtime):
        raise CuctlError(
            "recovery_required",
            "cuctl crashed while it held a key or button. Ask the owner to check the desktop and recover it.",
        )
    if session and not hub.lease.held_by(session):
        why = f"Your lease {session.lease_ended}." if session.lease_ended else "Acting needs the lease."
        raise CuctlError("lease_required", f"{why} Call acquire_desktop.")


def too_old(niri_version: str) -> bool:
    # A version that we cannot read is a build from git, and newer.
    version = re.match(r"(\d+)\.(\d+)", niri_version)
    return version is not None and (int(version[1]), int(version[2])) < OLDEST_NIRI


def read_only_reason(desktop: Desktop, policy_error: str | None) -> str | None:
    if desktop.compositor == "niri" and too_old(desktop.version):
        return f"niri {desktop.version} is older than 25.08. Ask the owner to upgrade it."
    if desktop.stream is None:
        return "The compositor's event stream is down. Try again in a moment."
    return policy_error and f"The policy is broken. Ask the owner to fix {policy_error}"


async def unlocked(hub: Hub, desktop: Desktop, last: Reading | None = None) -> Reading:
    """A reading, fresh at the moment of return, that says the screen is unlocked."""
    for _ in range(LOCK_TRIES):
        if not (last and last.fresh):
            last = await hub.lock.read(desktop)
        if last.state == "locked":
            raise CuctlError("screen_locked", "The screen is locked. Wait until the owner unlocks it.")
        if last.state == "unknown":
            raise CuctlError(
                "screen_locked",
                "The screen may be locked: no window has focus, and neither logind nor Noctalia says that it "
                "is not. Ask the owner to unlock it or focus a window.",
            )
        if last.fresh:
            return last
    raise CuctlError("lock_stale", "The lock state could not be read quickly enough. Try again.")


async def admit(hub: Hub, session: Session | None) -> tuple[Desktop, Reading]:
    """Without a session it is the gate of `acquire_desktop`, which needs no lease."""
    check_controls(hub, session)
    if session:
        # A cancelled call may still be letting go.
        await hub.pool.drained("input")
        if marker.read(hub.runtime):
            await hub.pool.ask(AwaitRelease())
    desktop = await hub.pool.ask(GetDesktop())
    if reason := read_only_reason(desktop, hub.policy.error):
        raise CuctlError("read_only", f"Actions are off. {reason}")
    reading = await unlocked(hub, desktop)
    check_controls(hub, session)
    return desktop, reading
