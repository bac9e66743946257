"""Making sure that keys go where the agent expects."""

import time

from ...protocol.compositor import GetFocus, Window
from ...protocol.errors import CuctlError
from .. import elements, pointer
from ..call import FOCUS_S, Call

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


async def has_focus(call: Call, window: Window | None) -> bool:
    return (await call.ask(GetFocus())).window == (window and window.id)


async def still_focused(call: Call, window: Window | None) -> None:
    if window is None:
        # To the compositor, a panel, a launcher and a lock screen are all "no window".
        call.reading = None
        await call.refresh()
    await call.check_gate()
    if window is None:
        call.require_input(None)
    if not await has_focus(call, window):
        raise await focus_moved(call)


async def focus_field(call: Call, element: elements.Element) -> bool:
    """Give a text field the keyboard. False if it had the focus within its window already."""
    call.require_input(element.window)
    call.refuse_secret(element.role == "password_text")
    if not elements.takes_text(element.node):
        raise CuctlError(
            "invalid_argument", "That element takes no text. Name a field.", element=element.line
        )
    if await elements.focus_element(call, element):
        return "focused" not in element.states
    await pointer.click_element(call, element)  # GTK 4 takes no request for the focus
    end = time.monotonic() + FOCUS_S
    while not await elements.focus_element(call, element):
        if time.monotonic() > end:
            raise CuctlError("element_unmappable", "The field did not take the focus. Look at the window.")
        await elements.wait_for_event(call, element.window, 0.05)
    return True
