"""Giving an element a value, and reading it back. Above the keyboard and the pointer, which it falls back on."""

import contextlib
import math

from ...protocol.atspi import MENU_ITEMS, TOGGLES, Choose, GetOptions, Node, SetNumber, SetText
from ...protocol.errors import CuctlError
from ...protocol.keyboard import Chord
from .. import keyboard, observing, pointer
from ..call import Call
from ..keyboard.keys import Keys
from ..results import Json, Outcome, read_back, unverified
from . import asking, matching, showing, targets, touching, watching
from .targets import Element, ElementTarget, takes_text

TRUTHS: dict[str, bool] = dict.fromkeys(("true", "on", "yes", "1", "checked"), True)
TRUTHS |= dict.fromkeys(("false", "off", "no", "0", "unchecked"), False)
NUMBERS = ("slider", "spin_button", "dial", "rating")
OPENING_LOOKS = 10
MAX_ACTUAL, MAX_OPTIONS = 500, 40


def has_value(node: Node) -> bool:
    return node.role in TOGGLES or node.role == "combo_box" or node.role in NUMBERS or takes_text(node)


def _outcome(element: Element, verification: Json | None, changed: bool) -> Outcome:
    if verification is None:
        return Outcome("sent", unverified("accessibility_action_unasserted"), window=element.window)
    return Outcome("changed" if changed else "unchanged", verification, window=element.window)


def _already(element: Element, name: str, actual: object) -> Outcome:
    return Outcome("unchanged", read_back(name, actual, True), accepted=False, window=element.window)


def _invalid(element: Element, detail: str, **extra: object) -> CuctlError:
    return CuctlError("invalid_argument", detail, element=element.line, **extra)


async def press(call: Call, element: Element) -> None:
    """Its own action where that does what a click does, else real input."""
    if element.detail.click is not None and not element.detail.needs_input:
        await touching.perform(call, element, element.detail.click)
    elif (
        element.role in MENU_ITEMS and element.detail.needs_input and await touching.highlight(call, element)
    ):
        await Keys(call, element.window).command(Chord(key="Return"))  # GTK does not say where its menus are
    else:
        await pointer.click_element(call, element)


async def set_text(call: Call, element: Element, text: str) -> Outcome:
    call.refuse_secret(element.role == "password_text")
    if "editable" not in element.states:
        raise _invalid(element, "That element takes no text. For a terminal use `type_text`.")
    before = await touching.field_of(call, element)
    if "\n" in text and not before.multi_line:
        raise _invalid(element, "That field holds one line, and the text has several.")
    if before.text == text and not (before.password or before.partial):
        return _already(element, "text", showing.shortened(text, MAX_ACTUAL))
    request = SetText(place=asking.place(call, element.window), address=element.node.address, text=text)
    if not (element.detail.settable and (await asking.answer(call.send(request))).yes):
        return await keyboard.enter_text(call, element.window, text, replace=True, element=element)
    if before.password:
        return _outcome(element, None, True)
    await watching.quiet(call, element.window)  # a filter may undo it a moment later
    try:
        now = await touching.read_field(call, before, text=text, timeout=0.2)
    except CuctlError:
        return _outcome(element, None, True)
    verification = read_back("text", showing.shortened(now.text, MAX_ACTUAL), now.text == text)
    return _outcome(element, verification, now.text != before.text)


async def _set_toggle(call: Call, element: Element, value: str) -> Outcome:
    meant = TRUTHS.get(value.strip().lower())
    if meant is None:
        raise _invalid(element, 'Its value is "true" or "false".')
    if touching.is_on(element) == meant and "indeterminate" not in element.states:
        return _already(element, "checked", meant)
    if element.role.startswith("radio") and not meant:
        raise _invalid(element, 'A radio button goes off when another is set to "true".')
    await press(call, element)

    def as_meant(now: Element) -> bool:
        return touching.is_on(now) == meant and "indeterminate" not in now.states

    now = await touching.once(call, element, as_meant)
    changed = now is not None and touching.is_on(now) != touching.is_on(element)
    return _outcome(element, now and read_back("checked", touching.is_on(now), as_meant(now)), changed)


async def _set_number(call: Call, element: Element, value: str) -> Outcome:
    meant, limits = math.nan, element.detail.range
    with contextlib.suppress(ValueError):
        meant = float(value)
    if not math.isfinite(meant) or (limits and not limits[0] <= meant <= limits[1]):
        raise _invalid(
            element, "Its value is a number" + (" from {:g} to {:g}.".format(*limits) if limits else ".")
        )

    def as_meant(now: Element) -> bool:
        # Browsers keep it in single precision.
        return now.detail.number is not None and math.isclose(
            now.detail.number, meant, rel_tol=1.2e-7, abs_tol=1e-9
        )

    if as_meant(element) and element.node.value:
        return _already(element, "value", f"{meant:.15g}")
    if element.detail.web and "editable" in element.states:
        # A page hears of a number that is set only if it is typed.
        outcome = await set_text(call, element, value.strip())
        # Chromium may go on telling the old text of such a field, though it has the new number.
        now = outcome.verification["state"] == "mismatch" and await touching.once(call, element, as_meant)
        if now and as_meant(now):
            return _outcome(element, read_back("value", f"{meant:.15g}", True), True)
        return outcome
    touching.require_own_actions(element)
    request = SetNumber(place=asking.place(call, element.window), address=element.node.address, number=meant)
    await asking.answer(call.send(request))
    await watching.quiet(call, element.window)
    now = await touching.once(call, element, as_meant)
    if now is None or now.detail.number is None:
        return _outcome(element, None, True)
    actual = f"{meant:.15g}" if as_meant(now) else f"{now.detail.number:.7g}"
    return _outcome(
        element, read_back("value", actual, as_meant(now)), now.detail.number != element.detail.number
    )


def _is_option(node: Node) -> bool:
    return node.role in ("menu_item", "radio_menu_item", "list_item", "table_cell", "tree_item")


async def _options(call: Call, element: Element) -> list[str]:
    request = GetOptions(place=asking.place(call, element.window), address=element.node.address)
    names = (await asking.answer(call.ask(request))).names
    return names if any(names) else []


def _pick(element: Element, names: list[str], value: str) -> int:
    options = [Node(address=str(at), role="option", name=name) for at, name in enumerate(names)]
    _, found = matching.best(options, value, None)
    if len({it.name for it in found}) != 1:
        listed = [showing.shortened(it.name, 100) for it in (found or options)[:MAX_OPTIONS]]
        raise _invalid(element, "Its value is the name of one option. Pass one of these.", options=listed)
    return int(found[0].address)


async def _press_option(call: Call, element: Element, value: str) -> str:
    """For a list that a page draws itself."""
    target = ElementTarget(name=value, window=str(element.window.id), timeout_ms=1000)
    option = await targets.resolve(call, target, prefer=_is_option)
    if not _is_option(option.node):
        raise CuctlError(
            "element_not_found", "No option has that name. Open the list with `click` to see them."
        )
    await press(call, option)
    return option.name


async def _choose_by_hand(call: Call, element: Element, value: str) -> str:
    """Open the list and pick, as a person would. Gives the name of what was picked."""
    keys = Keys(call, element.window)
    if "expanded" not in element.states:
        await pointer.click_element(call, element)
    try:
        if element.detail.web:
            return await _press_option(call, element, value)
        # Neither Qt nor GTK 4 can scroll to an option, and both choose nothing before Enter.
        for _ in range(OPENING_LOOKS):
            await observing.caught_up(call, element.window)
            if names := await _options(call, element):
                break
            await targets.wait_for_event(call, element.window, 0.1)
        else:
            raise CuctlError(
                "unsupported", "Its app does not name the options. Use `click` and a screenshot."
            )
        index = _pick(element, names, value)
    except CuctlError:
        await keys.command(Chord(key="Escape"))
        raise
    for key in ("Home", *["Down"] * index, "Return"):
        await keys.command(Chord(key=key))
    return names[index]


async def _set_option(call: Call, element: Element, value: str) -> Outcome:
    names, index = await _options(call, element), None
    if "editable" in element.states and value not in names:
        return await set_text(call, element, value)
    if names:
        index = _pick(element, names, value)
        value = names[index]
    held = element.node.value
    if held and (held == value if names else held.casefold() == value.casefold()):
        return _already(element, "value", held)
    place, address = asking.place(call, element.window), element.node.address
    request = Choose(place=place, address=address, index=index or 0, name=value)
    if index is None or not (await asking.answer(call.send(request))).yes:
        value = await _choose_by_hand(call, element, value)
    now = await touching.once(call, element, lambda it: it.node.value == value)
    if now is None or not now.node.value:
        return _outcome(element, None, True)
    verification = read_back("value", now.node.value, now.node.value == value)
    return _outcome(element, verification, now.node.value != element.node.value)


async def set_value(call: Call, element: Element, value: str) -> Outcome:
    # GTK 3 gives a check box in a table as a cell that can be toggled.
    if element.role in TOGGLES or "toggle" in element.actions:
        return await _set_toggle(call, element, value)
    if element.role == "combo_box":
        return await _set_option(call, element, value)
    if element.role in NUMBERS:
        return await _set_number(call, element, value)
    if takes_text(element.node):
        return await set_text(call, element, value)
    raise _invalid(element, "That element has no value to set. Use `click` or `activate_element`.")
