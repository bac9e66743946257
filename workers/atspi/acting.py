"""What an element can do, and doing it."""

import asyncio
import time

from ...protocol.atspi import BUTTONS, MENU_ITEMS, Detail
from . import lists, outline, reading
from . import vocabulary as v
from .app import App, Obj, real
from .frames import Frame
from .walk import Item, Walk

# Actions that do what a click does, best first. A row's "activate" is a double click, an entry's is Enter.
CLICKS = ("click", "press", "jump", "toggle", "check", "uncheck", "select", "switch", "open", "showmenu")
NOISE = ("clickAncestor", "showContextMenu", "SetFocus")
FOCUS_S = 1.0


def worth_showing(actions: list[str]) -> tuple[str, ...]:
    """GTK 4 adds every action of a widget's class, as `group.name`."""
    return tuple(name for name in actions if name and name not in NOISE and "." not in name)


def _click(item: Item, actions: list[str]) -> int | None:
    names = [name.lower() for name in actions]
    if item.role in v.CELLS and not item.web and item.name:
        return None  # Qt's "Toggle" deselects a selected row
    pressed = item.role in v.NAMED_BY_CONTENT or item.role == "page_tab"
    return next((names.index(it) for it in (*CLICKS, *["dodefault"] * pressed) if it in names), None)


async def inspect(frame: Frame, obj: Obj) -> Detail:
    app = frame.app
    (item, _), actions, interfaces, extents = await asyncio.gather(
        reading.element(frame, obj), app.actions(obj), app.interfaces(obj), app.box(obj)
    )
    node = outline.describe(item)
    node.record, node.actions = outline.record_of(item), worth_showing(actions)
    detail = Detail(
        node=node, actions=actions, web=item.web, click=_click(item, actions), behind=frame.behind
    )
    detail.doubtful, detail.extents = frame.doubtful, extents
    runs_dialogs = not app.acts_safely and item.role in BUTTONS | MENU_ITEMS
    detail.needs_input = runs_dialogs or (not app.quirks.opens_popups and "ShowMenu" in actions)
    detail.settable = app.quirks.sets_text and "EditableText" in interfaces
    if "Value" in interfaces and item.role != "password_text":
        asked = [app.get(obj, "Value", f"{it}Value") for it in ("Minimum", "Maximum", "Current")]
        low, high, detail.number = await asyncio.gather(*asked)
        detail.range = (low, high) if low is not None and high is not None and low < high else None
    return detail


async def do(app: App, obj: Obj, index: int) -> bool:
    events, delay = app.events, app.quirks.action_delay
    done = await app.act(obj, "Action", "DoAction", "i", index)
    if done and delay:
        await asyncio.sleep(delay)
    elif done:
        await app.event_after(events, 0.02)  # GTK 3 and Qt answer before they act
    return done


async def _has_focus(app: App, obj: Obj) -> bool:
    holders = [obj]
    if app.focus and obj in await app.ancestors(app.focus):
        holders.append(app.focus)
    if await app.role(obj) == "document_text":  # Writer does not announce its return from a menu
        holders += await app.children(obj)
    return any(states & v.FOCUSED for states in await asyncio.gather(*map(app.states, holders)))


async def grab_focus(app: App, obj: Obj) -> bool:
    deadline, asked = time.monotonic() + FOCUS_S, False
    while True:
        events = app.events
        if await _has_focus(app, obj):
            return True
        if time.monotonic() > deadline or not (asked or await app.act(obj, "Component", "GrabFocus")):
            return False
        asked = True
        await app.event_after(events, 0.05)


async def highlight(app: App, obj: Obj) -> bool:
    menu, index = (await app.ancestors(obj))[0], await app.ask(obj, "GetIndexInParent") or 0
    await app.act(menu, "Selection", "SelectChild", "i", index)
    chosen = real(await app.call(menu, "Selection", "GetSelectedChild", "i", 0))
    return chosen == obj and bool(await app.states(obj) & v.SHOWING)


async def option_names(app: App, obj: Obj) -> list[str]:
    if not app.quirks.class_names:
        return [name for _, name in await lists.options(app, obj)]
    roots = await Walk(app, "all", 1.0).run([obj])
    return [
        outline.describe(it).name
        for root in roots
        for it in root.below()
        if it.popup and it.role == "list_item"
    ]


async def choose(app: App, obj: Obj, index: int, name: str) -> bool:
    options = await lists.options(app, obj)
    if index >= len(options) or options[index][1] != name:
        return False
    if not app.quirks.chooses_options:
        return False
    option = options[index][0]
    actions = await app.actions(option)
    if "select" in actions:
        return await do(app, option, actions.index("select"))
    return await app.act(obj, "Selection", "SelectChild", "i", index)
