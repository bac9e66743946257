"""`click`, `pointer_move`, `scroll` and `drag`."""

import contextlib
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from ...protocol.errors import CuctlError
from ...protocol.input import Modifier
from .. import elements, gestures, ocr, pointer
from ..arguments import ActionArguments, Arguments
from ..call import Call
from ..elements import Element, values
from ..keyboard.chords import parse
from ..pointer import Aim, Target, Text
from ..results import Outcome, unverified
from .definition import tool


def _modifiers(spelled: Any) -> Any:
    """As `key` spells them. Anything else is left for pydantic to refuse."""
    with contextlib.suppress(CuctlError, TypeError):
        chords = [parse(each) for each in spelled]
        if not any(chord.key for chord in chords):
            return [name for chord in chords for name in chord.modifiers]
    return spelled


Held = Annotated[list[Modifier], BeforeValidator(_modifiers)]
ButtonName = Literal["left", "right", "middle"]


def _sent(aimed: Aim, *found: Any) -> Outcome:
    return Outcome(
        window=aimed.window, extra=dict(ocr.SOURCE) if any(isinstance(it, Text) for it in found) else {}
    )


class MoveArguments(ActionArguments, Target):
    pass


class ClickArguments(MoveArguments):
    button: ButtonName = "left"
    count: int = Field(1, ge=1, le=3)
    keys: Held = []


@tool("Click", "act")
async def click(call: Call, args: ClickArguments) -> Outcome:
    """Click an element, or a pixel of a screenshot."""
    found = await pointer.find(call, args)
    plain = isinstance(found, Element) and (args.button, args.count, args.keys) == ("left", 1, [])
    try:
        aimed = await pointer.aim(call, args, found, focus=bool(args.keys))
    except CuctlError as error:
        if not (
            plain
            and isinstance(found, Element)
            and error.code == "element_unmappable"
            and elements.can_activate(found)
        ):
            raise
        await values.press(call, found)
        outcome = Outcome(verification=unverified("accessibility_action_unasserted"), window=found.window)
        outcome.extra |= {"via": "action", "why": error.detail.partition(". ")[0]}
    else:
        if args.button != "left":  # the middle one pastes, and the right one opens a menu that does
            await pointer.refuse_secret_at(call, aimed)
        await pointer.play(call, gestures.click(call.desktop, aimed.spot, args.button, args.count), args.keys)
        outcome = _sent(aimed, found)
    if plain and isinstance(found, Element):
        outcome.verification = await elements.verification(call, found) or outcome.verification
    return outcome


@tool("Move pointer", "act")
async def pointer_move(call: Call, args: MoveArguments) -> Outcome:
    """Hover over an element or a pixel."""
    found = await pointer.find(call, args)
    aimed = await pointer.aim(call, args, found)
    await pointer.play(call, gestures.arrive(call.desktop, aimed.spot))
    return _sent(aimed, found)


class ScrollArguments(MoveArguments):
    notches_x: int = Field(0, ge=-100, le=100)
    notches_y: int = Field(0, ge=-100, le=100)
    keys: Held = []

    @model_validator(mode="after")
    def _some(self) -> Self:
        if not (self.notches_x or self.notches_y):
            raise ValueError("give notches_y (positive is down) or notches_x (positive is right)")
        return self


@tool("Scroll", "act")
async def scroll(call: Call, args: ScrollArguments) -> Outcome:
    """Turn the wheel over an element or a pixel. Positive is right or down."""
    found = await pointer.find(call, args)
    aimed = await pointer.aim(call, args, found, focus=bool(args.keys))
    await pointer.play(
        call, gestures.scroll(call.desktop, aimed.spot, args.notches_x, args.notches_y), args.keys
    )
    return _sent(aimed, found)


class Point(Arguments):
    x: float = Field(ge=0, lt=1e5)
    y: float = Field(ge=0, lt=1e5)


class DragArguments(ActionArguments):
    start: Target = Field(alias="from")
    to: Target
    path: list[Point] = Field([], max_length=200)
    duration_ms: int = Field(300, ge=0, le=20_000)
    button: ButtonName = "left"
    keys: Held = []


async def _ends(call: Call, args: DragArguments, start: Any, end: Any) -> tuple[Aim, Aim]:
    """Bringing one end into view can move the other out, so both are aimed at until neither moves."""
    if end:
        await pointer.at_element(call, end)
    first = await pointer.aim(call, args.start, start, focus=True)
    last = None
    for _ in range(2):
        again = await (
            pointer.at_element(call, end, focus=False) if end else pointer.aim(call, args.to, None)
        )
        if not end or again == last:
            return first, again
        last, first = again, await pointer.aim(call, args.start, start, focus=True)
    raise CuctlError(
        "element_unmappable", "The two ends are not in view together. Rearrange the windows first."
    )


@tool("Drag", "act")
async def drag(call: Call, args: DragArguments) -> Outcome:
    """Drag from one target to another, through any path pixels."""
    start, end = await pointer.find(call, args.start), await pointer.find(call, args.to)
    first, last = await _ends(call, args, start, end)
    # A drop, or another button than the left, puts text into a field.
    for end_point in (first, last) if args.button != "left" else (last,):
        await pointer.refuse_secret_at(call, end_point)
    path = [(each.x, each.y) for each in args.path]
    between = await pointer.at_pixels(call, args.start.screenshot_ref, path) if path else []
    spots = [each.spot for each in (first, *between, last)]
    steps = gestures.drag(call.desktop, spots, args.button, args.duration_ms / 1000)
    with pointer.paced_by(
        call, list({it.window.id: it.window for it in (first, last) if it.window}.values())
    ):
        await pointer.play(call, steps, args.keys)
    return _sent(last, start, end)
