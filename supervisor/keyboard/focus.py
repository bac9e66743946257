"""Making sure that keys go where the agent expects."""

from ...protocol.compositor import GetFocus, Window
from ...protocol.errors import CuctlError
from ..call import Call

PANEL = "none"


def _mismatch(call: Call, what: str) -> CuctlError:
    focused = call.desktop.focused_window
    return CuctlError(
        "focus_mismatch",
        f"{what} Check where you are, then focus the right window or change `expect`.",
        focused=call.describe(focused) if focused else PANEL,
    )


async def expected_window(call: Call, expect: str) -> Window | None:
    """The focused window, if it is the one that `expect` names. None for a panel."""
    focused = call.desktop.focused_window
    if expect.casefold() == PANEL:
        if focused:
            raise _mismatch(call, "A window has the keyboard, not a panel.")
        call.require_input(None)
        return None
    named = call.windows(expect)
    if not named:
        raise _mismatch(call, "No window has the id or app id in `expect`.")
    # The owner goes back to the agent's terminal to approve a call.
    if focused not in named and not (focused and call.hosts_agent(focused)):
        raise _mismatch(call, "The expected window does not have the keyboard.")
    window = call.window(expect)
    call.require_input(window)
    await call.focus(window)
    return window


async def focus_moved(call: Call) -> CuctlError:
    """A lock also takes focus away. This raises if that is the cause."""
    call.reading = None
    await call.refresh()
    await call.check_gate()
    return _mismatch(call, "Focus moved, so the keys stopped.")


async def still_focused(call: Call, window: Window | None) -> None:
    if window is None:
        # To the compositor, a panel, a launcher and a lock screen are all "no window".
        call.reading = None
        await call.refresh()
        call.require_input(None)
    await call.check_gate()
    if (await call.ask(GetFocus())).window != (window and window.id):
        raise await focus_moved(call)
