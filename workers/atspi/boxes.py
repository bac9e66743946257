"""Where elements are, scrolling them into view, and making sure that a click there would reach them."""

import asyncio
import itertools
import math
import time
from collections.abc import Sequence
from dataclasses import dataclass

from ...protocol.atspi import Box
from ...protocol.errors import CuctlError
from ...protocol.geometry import Rect
from . import geometry, lists, reading
from . import vocabulary as v
from .app import App, Obj
from .frames import Frame
from .walk import Item

ANYWHERE = 6  # ScrollTo: as little as needed
SETTLE_S = 0.7  # for a scroll, a resize or a browser's hit test to catch up
MIN_EDGE = 3
MAX_SIBLINGS = 200
Shift = tuple[float, float]


def _unmappable(why: str) -> CuctlError:
    return CuctlError(
        "element_unmappable", f"{why} Use `activate_element`, or click a pixel of a screenshot."
    )


async def _corner(frame: Frame) -> tuple[float, float] | None:
    app, size = frame.app, frame.place.window.size
    own = await app.box(frame.top.obj)
    if own is None:
        return None
    level, inner = [frame.top.obj], []
    for _ in range(3):
        if found := geometry.origin(own, inner, size):
            return found
        level = [child for each in await asyncio.gather(*map(app.children, level)) for child in each][:60]
        boxes = await asyncio.gather(*map(app.box, level))
        states = await asyncio.gather(*map(app.states, level))
        inner += [box for box, bits in zip(boxes, states, strict=True) if box and bits & v.SHOWING]
    return geometry.origin(own, inner, size)


@dataclass
class Spot:
    own: Rect  # the visible part, in the toolkit's coordinates
    box: Rect  # the same in the window's
    whole: bool  # its middle is in view
    line: list[Item]  # it, and those above that share its coordinates


class Survey:
    """The boxes of one moment, each asked for once."""

    def __init__(self, frame: Frame, corner: tuple[float, float]) -> None:
        self.frame = frame
        self.corner = corner
        self._boxes: dict[Obj, asyncio.Task[Rect | None]] = {}
        self._shifts: dict[Obj, asyncio.Task[Shift | None]] = {}

    def box(self, item: Item) -> asyncio.Task[Rect | None]:
        if item.obj not in self._boxes:
            self._boxes[item.obj] = asyncio.create_task(self._shifted_box(item))
        return self._boxes[item.obj]

    def shift(self, item: Item) -> asyncio.Task[Shift | None]:
        if item.obj not in self._shifts:
            self._shifts[item.obj] = asyncio.create_task(self._shift(item))
        return self._shifts[item.obj]

    async def _shift(self, item: Item) -> Shift | None:
        """LibreOffice places its own widgets from below the menu bar, so a click would land a row too high."""
        app = self.frame.app
        pane = next((each for each in (item, *item.above()) if each.role == "root_pane"), None)
        if not (pane and pane.parent and app.quirks.foreign_panes):
            return 0, 0
        if item is not pane:
            native = "toolkit" in (await app.ask(item.obj, "GetAttributes") or {})
            return (0, 0) if native else await self.shift(pane)
        own, holder = await app.box(pane.obj), await app.box(pane.parent.obj)
        return geometry.shift(own, holder) if own and holder else None

    async def _shifted_box(self, item: Item) -> Rect | None:
        box, shift = await self.frame.app.box(item.obj), await self.shift(item)
        return box.moved(*shift) if box and shift else None

    async def _scale(self, item: Item) -> float | None:
        if not (item.web and self.frame.app.quirks.physical_pages):
            return 1
        page = [each for each in (item, *item.above()) if each.web][-1]
        own, holder = await self.box(page), page.parent and await self.box(page.parent)
        return geometry.page_scale(own, holder, self.frame.place.scale) if own and holder else None

    async def spot(self, item: Item) -> Spot | None:
        if not (item.showing and placeable(self.frame.app, item)):
            return None
        full, scale = await self.box(item), await self._scale(item)
        if full is None or scale is None:
            return None
        window = Rect(*self.corner, *self.frame.place.window.size)
        own = full.overlap(Rect(*(edge * scale for edge in window)))
        for each in item.above():
            # A page's elements may overflow their parents; a toolkit's are cut off at theirs.
            clips = each.role in v.SCROLLERS or not (each.web or each.role in v.CONTROLS | v.MENUS | v.ROWS)
            if own and clips and each.popup == item.popup and (view := await self.box(each)):
                own = own.overlap(view if each.web else Rect(*(edge * scale for edge in view)))
        if own is None or (own.width < min(MIN_EDGE, full.width) or own.height < min(MIN_EDGE, full.height)):
            return None
        whole = own.contains(full.x + full.width / 2, full.y + full.height / 2)
        dx, dy = shift = await self.shift(item) or (0, 0)
        line = [item]
        for each in item.above():
            if await self.shift(each) != shift:
                break
            line.append(each)
        return Spot(own.moved(-dx, -dy), geometry.to_window(own, self.corner, scale), whole, line)


def placeable(app: App, item: Item) -> bool:
    return item.obj[0] == app.name and (app.quirks.places_popups or not item.popup)


async def of_all(frame: Frame, items: Sequence[Item]) -> list[Rect | None]:
    corner = await _corner(frame)
    if corner is None:
        return [None] * len(items)
    survey = Survey(frame, corner)
    return [spot and spot.box for spot in await asyncio.gather(*map(survey.spot, items))]


async def _overlaid(app: App, line: list[Item], x: float, y: float) -> bool:
    """Whether a later sibling of any of them lies at that point."""
    for item, parent in itertools.pairwise(line):
        if parent.role in ("panel", "frame", "dialog") and item.obj in (
            all_ := await app.children(parent.obj)
        ):
            later = all_[all_.index(item.obj) + 1 :][:MAX_SIBLINGS]
            for obj, box in zip(later, await asyncio.gather(*map(app.box, later)), strict=True):
                if box and box.contains(x, y) and await app.states(obj) & v.SHOWING:
                    return True
    return False


async def _reaches(app: App, line: list[Item], x: float, y: float) -> bool:
    """Whether the app's own hit test at that point ends on the element."""
    item = line[0]
    if app.quirks.hits_lowest and not item.web:
        # Below the nearest container the hit test still tells one row or tab from another.
        inner = next((at for at, it in enumerate(line) if at and it.role in ("panel", "frame")), len(line))
        if await _overlaid(app, line, x, y):
            return False
        line = line[:inner]
    # Qt's hit test does not enter popups, and Chromium's toolbar passes a page the wrong pixels.
    alike = [each for each in line if (each.web, each.popup) == (item.web, item.popup)]
    at, within = alike[-1].obj, {each.obj for each in item.below()}
    if item.web and not app.quirks.physical_pages:
        at = line[-1].obj
    if item.web and app.quirks.hit_lag and app.probed != (probe := (app.events, int(x), int(y))):
        await app.at_point(at, x, y)
        await asyncio.sleep(app.quirks.hit_lag)
        app.probed = probe
    for _ in range(len(line) + 20):
        if at in within:
            return True
        deeper = await app.at_point(at, x, y)
        if deeper is None or deeper == at:
            break
        at = deeper
    if item.obj in await app.ancestors(at):
        return True
    # Toolkits stop at a container whose children they cannot tell apart; a browser would have gone on.
    return not (item.web or app.quirks.exact_hits) and at in {each.obj for each in line}


async def _hit_scale(frame: Frame) -> float:
    """The largest likely factor by which the window's far side is still found within it."""
    app, scale = frame.app, frame.place.scale
    if app.quirks.physical_hits and scale != 1 and (box := frame.top.box):
        x, y = box.x + box.width * 0.93, box.centre[1]
        for factor in (math.ceil(scale), scale):
            if await app.at_point(frame.top.obj, x * factor, y * factor):
                return factor
    return 1


async def _aim(frame: Frame, item: Item, spot: Spot) -> Rect | None:
    """The box, or where its middle misses (a link that wraps, a badge on top) a piece of it."""
    app, factor = frame.app, await _hit_scale(frame)
    for across, down in ((0.5, 0.5), (0.15, 0.75), (0.85, 0.25)) if item.web else ((0.5, 0.5),):
        own, box = Rect(*(edge * factor for edge in spot.own)), spot.box
        if await _reaches(app, spot.line, own.x + own.width * across, own.y + own.height * down):
            piece = Rect(box.x + box.width * across - 1, box.y + box.height * down - 1, 2, 2)
            return box if across == 0.5 else piece
    # GTK 4's hit test finds nothing on the nameless parts of a field, but finds the field on its border.
    if app.quirks.exact_hits and item.role in v.FIELDS:
        x, y = spot.own.centre
        if await app.at_point(spot.line[-1].obj, x, y) is None and await _reaches(
            app, spot.line, spot.own.x - 1, y
        ):
            return spot.box
    return None


async def _scroll_bars(app: App, obj: Obj) -> dict[bool, Obj]:
    """What holds the value of each of its scroll bars, by whether it is vertical."""
    bars = {}
    for child in (await app.children(obj))[:8]:
        role = await app.role(child)
        # Qt wraps a bar in a filler; GTK 4 keeps the value in a child.
        for bar in (await app.children(child))[:1] if role == "filler" else [child]:
            if await app.role(bar) == "scroll_bar":
                vertical = bool(await app.states(bar) & v.BIT["vertical"])
                if not await app.states(bar) & (v.BIT["vertical"] | v.BIT["horizontal"]):
                    vertical = bool((box := await app.box(bar)) and box.height > box.width)
                    if box is None:
                        continue
                bars[vertical] = (await app.children(bar) or [bar])[0]
    return bars


async def _scroll_by_bars(app: App, item: Item) -> bool:
    moved = False
    for each in item.above():
        if each.states & v.MANAGES or each.role not in ("scroll_pane", "filler", "panel"):
            continue
        for vertical, bar in (await _scroll_bars(app, each.obj)).items():
            own, view = await app.box(item.obj), await app.box(each.obj)
            at = await app.get(bar, "Value", "CurrentValue")
            if own and view and at is not None:
                axis = slice(vertical, None, 2)
                if distance := geometry.shortfall(*own[axis], *view[axis]):
                    moved |= await app.set_number(bar, max(0, at + distance))
    return moved


async def _scroll(app: App, item: Item) -> None:
    if await app.call(item.obj, "Component", "ScrollTo", "u", ANYWHERE) or await _scroll_by_bars(app, item):
        return
    # GTK 3 gives no position for what is out of view, but scrolls to what takes the focus.
    if not item.showing:
        await app.act(item.obj, "Component", "GrabFocus")


def _under_popup(item: Item, shown: reading.Reading) -> bool:
    """A click outside an open popup lands on it, or only closes it."""
    opener = item.parent is not None and item.parent.role == "menu_bar"
    open_items = (each for each in shown.items.values() if each.popup and each.showing)
    return not (item.popup or opener) and any(each.role in v.MENU_ITEMS | v.CELLS for each in open_items)


async def _by_wheel(frame: Frame, item: Item) -> Box | None:
    """GTK 3 and Qt scroll to a row only by selecting it, or not at all."""
    for cell, holder in itertools.pairwise((item, *item.above())):
        if holder.states & v.MANAGES and holder.role in v.LISTS and not (cell.showing or cell.web):
            box = (await reveal(frame, holder.obj)).box
            rows = await lists.rows_from_middle(frame.app, holder.obj, cell.obj)
            return Box(box=box, rows_away=rows) if rows else None
    return None


async def reveal(frame: Frame, obj: Obj) -> Box:
    app = frame.app
    if frame.behind is not None:
        raise CuctlError("element_unmappable", "A modal dialog blocks this window. Answer that dialog first.")
    item, _ = await reading.element(frame, obj)
    if not placeable(app, item):
        raise _unmappable("Its toolkit does not say where this popup is.")
    if _under_popup(item, await reading.window(frame, "showing", 0.3)):
        raise CuctlError("element_unmappable", "An open menu covers it. Press Escape first.")
    if distant := await _by_wheel(frame, item):
        return distant
    deadline, scrolled, last = time.monotonic() + SETTLE_S, False, None
    while True:
        events, corner = app.events, await _corner(frame)
        spot = await Survey(frame, corner).spot(item) if corner else None
        aim = await _aim(frame, item, spot) if spot and (spot.whole or scrolled) else None
        # After a scroll it must be seen twice in one place: toolkits animate them.
        if aim and (not scrolled or aim == last):
            return Box(box=aim)
        last = aim
        if corner and not scrolled:
            await _scroll(app, item)
            deadline, scrolled = time.monotonic() + SETTLE_S, True
        elif time.monotonic() > deadline + bool(aim):
            if corner is None:
                raise _unmappable("The app's own size disagrees with its window's.")
            raise _unmappable("Something covers it." if spot else "It cannot be scrolled into view.")
        await (asyncio.sleep(0.04) if aim else app.event_after(events, 0.03))
        item, _ = await reading.element(frame, obj)
