"""What pointer and keyboard tools need of elements."""

import time
from collections.abc import Callable
from typing import NamedTuple

from ...protocol.atspi import TOGGLES, Box, DoAction, Field, GrabFocus, Highlight, ReadField, Reveal
from ...protocol.compositor import Window
from ...protocol.errors import CuctlError
from ...protocol.geometry import Rect
from ..call import Call
from ..results import Json, read_back
from . import asking, showing, targets
from .asking import NotAccessible
from .refs import ref_for
from .targets import Element

EFFECT_S = 1.0  # for an app to show what was just done to it
MAX_MARKS = 150


class Mark(NamedTuple):
    ref: str
    role: str
    name: str
    box: Rect


def require_unblocked(element: Element) -> None:
    """An element's own actions would get past a modal dialog, which no user can."""
    if element.detail.behind is not None:
        detail = "A modal dialog blocks this window. Answer it first."
        raise CuctlError("element_unmappable", detail, dialog=element.detail.behind)


def require_own_actions(element: Element) -> None:
    require_unblocked(element)
    if element.detail.doubtful:
        raise CuctlError(
            "element_unmappable", "A dialog may be blocking this window. Close it, or use `click`."
        )


async def reveal(call: Call, element: Element) -> Box:
    """Scroll it into view. Gives its visible box, in logical pixels from its window's corner."""
    require_unblocked(element)
    while True:
        request = Reveal(place=asking.place(call, element.window), address=element.node.address)
        try:
            return await asking.answer(call.prepare(request))
        except CuctlError as error:
            if error.code != "element_unmappable":
                raise
            # The app was held against a size that its window has since left.
            window = (await call.refresh()).windows.get(element.window.id)
            if window is None or window.size == request.place.window.size:
                raise


def can_activate(element: Element) -> bool:
    """Whether it has an action that means what a plain click does."""
    detail = element.detail
    return detail.click is not None and detail.behind is None and not detail.doubtful


async def perform(call: Call, element: Element, index: int) -> None:
    call.require_input(element.window)
    require_own_actions(element)
    request = DoAction(place=asking.place(call, element.window), address=element.node.address, index=index)
    accepted = (await asking.answer(call.send(request))).yes
    # An app that quits or closes the window in its handler cannot answer.
    if not accepted and not await call.until(lambda desktop: element.window.id not in desktop.windows, 0.3):
        raise CuctlError("upstream_error", "The app did not accept the action. Try `click`.")


async def highlight(call: Call, element: Element) -> bool:
    call.require_input(element.window)
    request = Highlight(place=asking.place(call, element.window), address=element.node.address)
    return (await asking.answer(call.prepare(request))).yes


async def boxes(call: Call, window: Window) -> list[Mark]:
    tree = await asking.tree(call, window, "showing", 0.8, details=True)
    return [
        Mark(
            ref_for(call, window.id, node), showing.role_of(node), showing.shortened(node.name, 100), node.box
        )
        for node in showing.most_useful(
            [it for it in tree.nodes if it.box and it.kind == "control"], MAX_MARKS
        )
        if node.box
    ]


async def refuse_secret_at(call: Call, window: Window, point: tuple[float, float] | None) -> None:
    """Raises if a password field may lie at that point of the window. None stands for any point."""
    if call.policy.allow_secret_fields:
        return
    try:
        tree = await asking.tree(call, window, "showing", targets.DEEP_S, fresh=True)
    except NotAccessible:
        return
    if any(node.role == "password_text" for node in tree.nodes):
        tree = await asking.tree(call, window, "showing", targets.DEEP_S, details=True)
    if tree.cut:
        raise CuctlError("deadline_exceeded", "The app is too slow to say what lies there. Try again.")
    for node in tree.nodes:
        if node.role == "password_text" and not (
            point and node.box and not node.box.grown(2).contains(*point)
        ):
            raise CuctlError(
                "secret_field", "That could put text into a password field. Ask the owner to fill it in."
            )


async def once(call: Call, element: Element, holds: Callable[[Element], bool]) -> Element | None:
    """The element as soon as `holds`, else as it is after a while. None if it is gone."""
    end = time.monotonic() + EFFECT_S
    while True:
        try:
            now = await targets.inspect(call, element.window, element.node.address)
        except CuctlError:
            return None
        if now.node.record != element.node.record:
            return None
        if holds(now) or time.monotonic() > end:
            return now
        await targets.wait_for_event(call, element.window, 0.05)


def is_on(element: Element) -> bool:
    return "checked" in element.states or (element.role == "toggle_button" and "pressed" in element.states)


async def verification(call: Call, element: Element) -> Json | None:
    """After one click on `element` (as resolved before it): the read-back of a toggle, None for all else."""
    if element.role not in TOGGLES:
        return None
    meant = element.role.startswith("radio") or not is_on(element)
    now = await once(call, element, lambda it: is_on(it) == meant)
    return now and read_back("checked", is_on(now), is_on(now) == meant)


async def read_field(
    call: Call, field: Field, *, length: int | None = None, text: str | None = None, timeout: float = 0
) -> Field:
    """With `timeout`, as soon as it holds `length` characters or `text`, else as it is by then."""
    window = call.desktop.windows.get(field.window)
    if window is None:
        raise CuctlError("element_stale", "The field's window has closed. See `desktop_state`.")
    request = ReadField(
        place=asking.place(call, window), address=field.address, seconds=timeout, length=length, text=text
    )
    return await asking.answer(call.ask(request, timeout + request.timeout))


async def field_of(call: Call, element: Element) -> Field:
    return await read_field(
        call, Field(address=element.node.address, window=element.window.id, role=element.role)
    )


async def focus_element(call: Call, element: Element) -> bool:
    """Its window too. False if the toolkit cannot (GTK 4): click it then."""
    require_unblocked(element)
    await call.focus(element.window)
    request = GrabFocus(place=asking.place(call, element.window), address=element.node.address)
    return (await asking.answer(call.prepare(request))).yes
