"""Pressing keys and typing text."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from ..arguments import ActionArguments, Spelled
from ..call import Call
from ..elements import ElementTarget, resolve, takes_text
from ..elements.targets import WindowName
from ..keyboard import chords, enter_text
from ..keyboard.focus import expected_window
from ..keyboard.keys import Keys
from ..keyboard.routes import Via, check_text
from ..results import Outcome
from .definition import tool

MAX_KEYS = 200
MAX_HOLD_MS = 10_000
MAX_TOTAL_HOLD_MS = 45_000
EXPECT = 'the window that must have focus (id or app id), or "none" for a panel'


class KeyArguments(ActionArguments):
    keys: Annotated[list[str], Spelled(lambda _, spelled: chords.may_be_logged(spelled))] = Field(
        min_length=1, max_length=MAX_KEYS
    )
    expect: str = Field(min_length=1, description=EXPECT)
    hold_ms: int = Field(0, ge=0, le=MAX_HOLD_MS)

    @model_validator(mode="after")
    def _can_be_pressed(self) -> Self:
        chords.parse_all(self.keys)
        if self.hold_ms * len(self.keys) > MAX_TOTAL_HOLD_MS:
            raise ValueError(f"hold_ms applies to each key, and may add up to {MAX_TOTAL_HOLD_MS} at most")
        return self


@tool("Press keys", "act")
async def key(call: Call, args: KeyArguments) -> Outcome:
    """Press keys or shortcuts in turn, such as ["ctrl+s", "Enter"]."""
    sequence = chords.parse_all(args.keys)
    keys = Keys(call, await expected_window(call, args.expect))
    for count, chord in enumerate(sequence, 1):
        await keys.ready(for_text=chords.gives_text(chord))
        await keys.press(chord, args.hold_ms / 1000, stirs=not chords.is_character(chord))
        call.progress["pressed"] = count
    return Outcome(window=keys.window)


class TypeArguments(ElementTarget, ActionArguments):
    text: str
    expect: WindowName = Field(None, min_length=1, description="as for key; not needed with an element")
    replace: bool = Field(False, description="clear the field first")
    submit: bool = Field(False, description="press Enter afterwards")
    via: Via = "auto"

    @model_validator(mode="after")
    def _can_be_typed(self) -> Self:
        check_text(self.text)
        if not (self.names_element or self.expect or self.window):
            raise ValueError("give expect (the window to type into), or an element or name")
        return self


@tool("Type text", "act")
async def type_text(call: Call, args: TypeArguments) -> Outcome:
    """Type any text into an element, or where the caret is, and read it back. Newlines and tabs stay text."""
    if not args.names_element:
        window = await expected_window(call, args.expect or args.window or "")
        return await enter_text(call, window, args.text, args.replace, args.submit, args.via)
    target = args.model_copy(update={"window": args.window or args.expect})
    element = await resolve(call, target, prefer=takes_text)
    return await enter_text(call, element.window, args.text, args.replace, args.submit, args.via, element)
