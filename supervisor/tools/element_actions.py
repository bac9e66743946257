"""Acting on an element through its app, and reading back what can be."""

from typing import Annotated

from pydantic import Field

from ...protocol.errors import CuctlError
from ..arguments import ActionArguments, Spelled
from ..call import Call
from ..elements import Element, ElementTarget, resolve, takes_text, touching, values
from ..elements.targets import Prefer
from ..keyboard.routes import check_text
from ..results import Outcome, unverified
from .definition import tool


class ElementAction(ActionArguments, ElementTarget):
    target_required = True


async def _ready(call: Call, target: ElementTarget, prefer: Prefer | None = None) -> Element:
    element = await resolve(call, target, prefer=prefer)
    call.require_input(element.window)
    # Refused only later, it would already have taken the focus from the dialog.
    (touching.require_unblocked if prefer else touching.require_own_actions)(element)
    await call.focus(element.window)
    return element


class ActivateArguments(ElementAction):
    action: Annotated[str | None, Spelled(lambda _, it: it in ("click", "press", "activate", "toggle"))] = (
        None
    )


@tool("Activate element", "act")
async def activate_element(call: Call, args: ActivateArguments) -> Outcome:
    """Run an element's own action, without the pointer."""
    element = await _ready(call, args)
    offered = [name.casefold() for name in element.detail.actions]
    # What a row or a field does by default is to open or submit, which no single click does.
    wanted = args.action or ("activate" if element.detail.click is None and "activate" in offered else None)
    if wanted is None or (element.detail.needs_input and wanted.casefold() == "click" and "click" in offered):
        await values.press(call, element)
    elif wanted.casefold() in map(str.casefold, element.actions):
        await touching.perform(call, element, offered.index(wanted.casefold()))
    else:
        detail = "It has no such action. Pass one of `actions`, or none."
        raise CuctlError("invalid_argument", detail, actions=list(element.actions))
    if verification := await touching.verification(call, element):
        return Outcome(
            "changed" if verification["state"] == "verified" else "sent", verification, True, element.window
        )
    return Outcome("sent", unverified("accessibility_action_unasserted"), window=element.window)


class SetTextArguments(ElementAction):
    text: str


@tool("Set element text", "act")
async def set_element_text(call: Call, args: SetTextArguments) -> Outcome:
    """Replace a field's text and read it back."""
    check_text(args.text)
    return await values.set_text(call, await _ready(call, args, takes_text), args.text)


class SetValueArguments(ElementAction):
    value: str = Field(description="true or false, an option's name, or a number")


@tool("Set value", "act")
async def set_value(call: Call, args: SetValueArguments) -> Outcome:
    """Set a check box, radio button, combo box, slider or spin button, and read it back."""
    check_text(args.value)
    return await values.set_value(call, await _ready(call, args, values.has_value), args.value)
