"""From a target to a spot on the screen where the pointer may act. It never aims on a guess."""

import asyncio
import contextlib
import math
from collections.abc import Iterator
from typing import Annotated, NamedTuple, Self

from pydantic import Field, model_validator

from ..protocol.atspi import Box
from ..protocol.compositor import Window
from ..protocol.errors import CuctlError
from ..protocol.geometry import OutputPoint, Pixel, Rect
from ..protocol.input import AtCheckpoint, Checkpoint, Gesture, Modifier, Pause, Proceed, Step
from . import elements, gestures, ocr, pixels
from .arguments import Spelled
from .call import Call
from .elements import Element, ElementTarget, NotAccessible
from .gestures import Spot
from .observing import caught_up
from .placing import place
from .shots import is_screenshot_ref, settle

TRIES = 5
TURNS, MAX_NOTCHES = 16, 2000  # of the wheel, to reach a row


class Target(ElementTarget):
    x: float | None = Field(None, ge=0, lt=1e5)
    y: float | None = Field(None, ge=0, lt=1e5)
    screenshot_ref: Annotated[str | None, Spelled(is_screenshot_ref)] = None

    @model_validator(mode="after")
    def _one_target(self) -> Self:
        if (self.x is None) != (self.y is None) or self.names_element == (self.x is not None):
            raise ValueError("give one target: element, or name, or x and y")
        return self


class Aim(NamedTuple):
    spot: Spot
    window: Window | None  # None: a bar, the wallpaper, or not certain
    # Each window that may be under it, with the spot from that window's corner where that is known.
    within: dict[int, tuple[float, float] | None]


class Text(NamedTuple):
    """Words that OCR found, in a window without accessibility."""

    window: Window
    box: Rect


async def find(call: Call, target: Target) -> Element | Text | None:
    """None for a pixel."""
    if not target.names_element:
        return None
    try:
        return await elements.resolve(call, target)
    except NotAccessible:
        if target.name is None:
            raise
    window = call.window(target.window)
    call.require_input(window)
    await call.focus(window)
    return Text(
        window, await ocr.locate_text(call, window, target.name, target.nth, target.timeout_ms / 1000)
    )


async def at_pixels(call: Call, ref: str | None, points: list[tuple[float, float]]) -> list[Aim]:
    spots, scene = await pixels.check(call, ref, [Pixel(int(x), int(y)) for x, y in points])
    aims = []
    for spot in spots:
        under = [
            window for number in scene.under(*spot.point) if (window := call.desktop.windows.get(number))
        ]
        for window in under or [None]:
            call.require_input(window)
        certain = under[0] if len(under) == 1 and under[0].id in scene.placed else None
        aims.append(Aim(spot, certain, {it.id: scene.within(it.id, *spot.point) for it in under}))
    return aims


async def at_element(call: Call, found: Element | Text, focus: bool = True) -> Aim:
    call.require_input(found.window)
    if focus:
        await call.focus(found.window)
    rows_per_notch, (aimed, rows) = 3.0, await _in_view(call, found)
    for _ in range(TURNS):
        if not rows:
            break
        notches = round(math.copysign(min(max(abs(rows) / rows_per_notch, 1), MAX_NOTCHES), rows))
        await play(call, gestures.spin(call.desktop, aimed.spot, notches))
        await caught_up(call, found.window)
        await settle(call, aimed.spot.output)
        before, (aimed, rows) = rows, await _in_view(call, found)
        rows_per_notch = abs((before - rows) / notches) or rows_per_notch
    if rows:
        raise CuctlError("element_unmappable", "Its list does not scroll to it. Use `scroll`, or keys.")
    return aimed


async def _in_view(call: Call, found: Element | Text) -> tuple[Aim, int]:
    """At the element, or else at its list, with the number of rows that the wheel must bring it up."""
    window = found.window

    async def box_now() -> Box:
        return Box(box=found.box) if isinstance(found, Text) else await elements.reveal(call, found)

    before = found.detail.extents if isinstance(found, Element) else None
    for _ in range(TRIES):
        output, scene = await place(call, window)
        now = await box_now()
        # It has just been scrolled to, or the app laid itself out anew while the window was being placed.
        if now.extents == before:
            break
        before = now.extents
    else:
        raise CuctlError(
            "element_unmappable", "The element keeps moving. Use activate_element, or try again."
        )
    call.require_input(window)
    box = now.box
    shown = box.moved(*scene.placed[window.id][:2]).overlap(output.area)
    if shown is None or min(shown[2:]) < min(4, *box[2:]) or scene.under(*shown.centre) != {window.id}:
        raise CuctlError(
            "element_unmappable",
            "The element is off the screen or under another window. Use activate_element, or rearrange the windows.",
        )
    within = {window.id: scene.within(window.id, *shown.centre)}
    return Aim(Spot(output, OutputPoint(*shown.centre)), window, within), now.rows_away


async def refuse_secret_at(call: Call, aimed: Aim) -> None:
    for number, point in aimed.within.items():
        if window := call.desktop.windows.get(number):
            await elements.refuse_secret_at(call, window, point)


async def aim(call: Call, target: Target, found: Element | Text | None, focus: bool = False) -> Aim:
    """`focus`: give a pixel's window the focus first, since taking it drops modifiers and may scroll the view."""
    if found:
        return await at_element(call, found)
    point = [(target.x or 0, target.y or 0)]
    [aimed] = await at_pixels(call, target.screenshot_ref, point)
    if target.window and aimed.window not in call.windows(target.window):
        raise CuctlError(
            "ref_invalid", "That pixel is not in `window`. x and y are pixels of the screenshot."
        )
    if focus and aimed.window and aimed.window.id != call.desktop.focused:
        await call.focus(aimed.window)
        [aimed] = await at_pixels(call, target.screenshot_ref, point)
    return aimed


async def play(call: Call, steps: list[Step], modifiers: list[Modifier] | None = None) -> None:
    pauses = sum(step.seconds for step in steps if isinstance(step, Pause | Checkpoint))
    await call.send(Gesture(steps=steps, modifiers=modifiers or []), Gesture.timeout + 1.5 * pauses)


@contextlib.contextmanager
def paced_by(call: Call, windows: list[Window]) -> Iterator[None]:
    """A gesture that is played inside passes each checkpoint once those windows' apps have caught up."""
    reached: asyncio.Queue[AtCheckpoint] = asyncio.Queue()

    async def pace() -> None:
        with contextlib.suppress(CuctlError):
            while await reached.get():
                for window in windows:
                    await caught_up(call, window)
                await call.ask(Proceed())

    stop_listening, pacing = (
        call.hub.pool.listen(AtCheckpoint, reached.put_nowait),
        asyncio.create_task(pace()),
    )
    try:
        yield
    finally:
        stop_listening()
        pacing.cancel()


async def click_element(call: Call, element: Element) -> None:
    """A real click, or `element_unmappable`."""
    await play(call, gestures.click(call.desktop, (await at_element(call, element)).spot, "left", 1))
