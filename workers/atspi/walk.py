"""Reading a window's objects with as few calls as each role allows, those in view first."""

import asyncio
import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ...protocol.atspi import ENTRIES, Scope
from ...protocol.geometry import Rect
from . import lists
from . import vocabulary as v
from .app import MAX_DEPTH, App, Obj, box_from, real
from .facts import Facts, ask_in_bulk
from .wire import Reply

READERS = 48  # nodes being read at once, each with a call or two in flight
MAX_NODES = 100_000
PREVIEW = 1000  # characters of a long text that a listing reads
EMBEDDED = "\ufffc"  # stands for a child in its parent's text
LABELLED_BY = 2
CLASS_NAME = re.compile(r"(Gtk|Adw)[A-Z]\w+")
# Chromium adds this to a tab's name and keeps changing it, which would change its ref.
MEMORY_USE = re.compile(r" - (High m|M)emory usage - [\d.,]+ .B$")


@dataclass(slots=True, eq=False)
class Item:
    obj: Obj
    parent: "Item | None" = None
    order: tuple[int, ...] = ()
    role: str = ""  # stays empty if it is hidden, gone, or was not reached
    states: int = 0
    name: str = ""
    text: str | None = None
    value: str | None = None
    label: Obj | None = None
    box: Rect | None = None  # only where its order depends on it
    children: list["Item"] = field(default_factory=list)
    unread: int = 0
    row: int | None = None  # in a table whose cells are its direct children
    in_row: bool = False
    web: bool = False
    popup: bool = False
    scrolls: bool = False  # it lies in something that does

    @property
    def showing(self) -> bool:
        return bool(self.states & v.SHOWING)

    def below(self) -> Iterator["Item"]:
        """Itself and all within, in reading order."""
        stack: list[Item] = [self]
        while stack:
            item = stack.pop()
            if item.role:
                yield item
                stack.extend(reversed(item.children))

    def above(self) -> Iterator["Item"]:
        item = self.parent
        while item:
            yield item
            item = item.parent


def reading_order(items: Sequence[Item]) -> list[Item]:
    """Row by row, where a row is what starts above the middle of its shortest member."""
    placed = sorted(((item.box, item) for item in items if item.box), key=lambda pair: pair[0].y)
    keyed, row, middle = [], 0, float("-inf")
    for box, item in placed:
        if box.y >= middle:
            row, middle = row + 1, float("inf")
        middle = min(middle, box.y + box.height / 2)
        keyed.append(((row, box.x), item))
    keyed.sort(key=lambda pair: pair[0])
    return [item for _, item in keyed] + [item for item in items if not item.box]


def _scrolled_away(item: Item, role: str, states: int, parent: Item) -> bool:
    """Of an object that is not showing: would scrolling show it?"""
    if parent.states & v.MANAGES:
        return role in v.CELLS
    if not states & v.VISIBLE or role == "document_web":
        return False
    if item.web:
        return True
    closed = parent.role in v.MENUS or (parent.role == "page_tab" and not parent.states & v.SELECTED)
    return item.scrolls and not closed and role not in v.MENUS


class Walk:
    """With `path` (an object and its ancestors), only that object is read whole."""

    def __init__(
        self, app: App, scope: Scope, budget: float, text_limit: int = PREVIEW, path: Sequence[Obj] = ()
    ) -> None:
        self.app = app
        self.facts = Facts(app)
        self.scope: Scope = scope
        self.cut = False
        self.items: dict[Obj, Item] = {}
        self.away: set[Obj] = set()  # scrolled out of view, and for that reason perhaps not read
        self._deadline = time.monotonic() + budget
        self._text_limit = text_limit
        self._tasks = asyncio.TaskGroup()
        self._extents: dict[Item, Reply] = {}  # needed only at the end, so no level waits for them
        self._next = dict(zip(path[1:], path, strict=False))
        self._queue: asyncio.PriorityQueue[tuple[bool, tuple[int, ...], Item]] = asyncio.PriorityQueue()

    async def run_window(self, top: Obj, popups: Sequence[Obj], bulk: Reply | None = None) -> list[Item]:
        """`bulk`: a reply that was asked for just now."""
        if bulk := bulk or ask_in_bulk(self.app):
            self.app.bulk_size = len(reply := await bulk or ())
            self.facts = Facts(self.app, reply)
        roots = await self.run([top], popups)
        self.app.walk_size = len(self.items)
        return roots

    async def run(self, roots: Sequence[Obj], popups: Sequence[Obj] = (), web: bool = False) -> list[Item]:
        """Popups come second, because GTK 3 gives a menu both under its opener and at the top."""
        found = []
        async with self._tasks:
            readers = [self._tasks.create_task(self._reader()) for _ in range(8 if self._next else READERS)]
            for objects, popup in ((roots, False), (popups, True)):
                for obj in objects:
                    found.append(Item(obj, order=(len(found),), popup=popup, web=web))
                    self._add(found[-1], later=False)
                await self._queue.join()
                self._deadline = max(self._deadline, time.monotonic() + 0.1)
            for reader in readers:
                reader.cancel()
        for item, extents in self._extents.items():
            item.box = box_from(await extents)
        for item in self.items.values():
            if self._unordered(item):
                item.children = reading_order(item.children)
        return [item for item in found if item.role]

    def _unordered(self, item: Item) -> bool:
        return item.role in self.app.quirks.unordered and len(item.children) > 1 and not item.web

    def _add(self, item: Item, later: bool) -> None:
        if item.obj not in self.items and len(item.order) < MAX_DEPTH:
            self.items[item.obj] = item
            self._queue.put_nowait((later, item.order, item))

    async def _reader(self) -> None:
        while True:
            item = (await self._queue.get())[2]
            if time.monotonic() < self._deadline and len(self.items) < MAX_NODES:
                await self._read(item)
            else:
                self.cut = True
            self._queue.task_done()

    def _wanted(self, item: Item, role: str, states: int) -> bool:
        parent = item.parent
        if states & v.DEFUNCT or role in v.IGNORED:
            return False
        if parent is None:
            return bool(states)
        # Firefox and Qt 5 call a closed combo box's list showing.
        listed = role in v.LISTS or (item.web and role in v.MENUS)
        if parent.role == "combo_box" and listed and not parent.states & v.EXPANDED:
            return False
        if states & v.SHOWING and states & v.VISIBLE:
            return True
        if not _scrolled_away(item, role, states, parent):
            return False
        self.away.add(item.obj)
        # A row is read whole or its digest would depend on how far it is scrolled.
        if self.scope != "showing" or item.row is not None or item.in_row:
            return True
        # A page's dialog is often fixed in view while its wrapper is not.
        near = parent.showing or (parent.parent is not None and parent.parent.showing)
        return item.web and near and role in ("section", "panel")

    async def _read(self, item: Item) -> None:
        app, obj, parent = self.app, item.obj, item.parent
        cell = app.quirks.rows_always_show and parent and parent.role in ("table", "tree_table", "table_cell")
        extents = app.extents(obj) if cell else None
        if cell:
            self.facts.ask_ahead(obj)
        role, states = await self.facts.role_and_states(obj)
        if extents and role == "table_cell" and not box_from(await extents):
            states &= ~v.SHOWING
        if not self._wanted(item, role, states):
            return
        if role == "menu_bar" and parent and parent.role == "root_pane" and not await app.box(obj):
            return
        if parent:
            app.parents[obj] = parent.obj
        item.role, item.states = role, states
        item.web |= role == "document_web"
        if role == "document_web" and app.quirks.lazy_pages:
            await app.wake_pages(obj)
        item.popup |= role in v.LISTS and not item.web and parent is not None and parent.role == "combo_box"
        if parent and self._unordered(parent):
            self._extents[item] = app.extents(obj)
        if await self._content(item):
            await self._branch(item)

    async def _content(self, item: Item) -> bool:
        """Read its name, text and value. True if its children could add to them."""
        app, obj, role = self.app, item.obj, item.role
        prose = role in v.PROSE or (item.web and role in v.CELLS and not item.states & v.FOCUSABLE)
        if not (role in v.NAMELESS or (prose and item.web and not item.states & v.FOCUSABLE)):
            item.name = await self.facts.name(obj)
        if role == "page_tab":
            item.name = MEMORY_USE.sub("", item.name)
        if app.quirks.class_names and not await self._by_class(item):
            return False
        if role == "combo_box" and app.quirks.combo_named_by_value:
            item.value, item.name = item.name, ""
        if not item.name and (role in v.FIELDS or role in v.LISTS or role in v.GAUGES):
            self._tasks.create_task(self._label(item))
        if role == "password_text":
            return False
        if role in v.NAMED_BY_CONTENT:
            item.name = item.name or await self.facts.description(obj)
            opens = item.states & (v.HAS_POPUP | v.EXPANDED) and not item.web
            return bool(not item.name or opens or app.quirks.class_names or not app.quirks.opens_popups)
        if role == "label" and not item.web and item.name:
            return False
        typed = role in ENTRIES or role in ("terminal", "spin_button") or item.states & v.EDITABLE
        if typed or prose or (item.web and role not in v.LISTS):
            long = role == "terminal" or (item.states & v.MULTI_LINE and not item.web)
            item.text = await app.text(obj, self._text_limit if long else None)
            if item.text and role == "entry" and item.web and EMBEDDED not in item.text:
                item.text = await app.without_placeholder(obj, item.text)
        if role in v.GAUGES:
            if not item.text or role != "spin_button":
                number = await app.get(obj, "Value", "CurrentValue")
                item.text, item.value = None, None if number is None else f"{number:.7g}"
            return False
        if role == "combo_box" and item.web and not item.states & v.EDITABLE:
            item.value = await lists.chosen(app, obj)
        if item.web and item.text:
            return EMBEDDED in item.text
        if role in v.CELLS and not item.web:
            return not item.name or role in v.ROWS
        return role != "image" and not (
            role in ENTRIES and item.text is not None and EMBEDDED not in item.text
        )

    async def _by_class(self, item: Item) -> bool:
        """GTK 4.8 tells popovers and stack pages by nothing but their class. False for a hidden page."""
        name = await self.app.name_of(item.obj) if item.role == "filler" else item.name
        if CLASS_NAME.fullmatch(name):
            item.name = ""
            item.popup |= name == "GtkPopoverContent"
            if name == "GtkListItemWidget" and item.popup:
                item.role = "list_item"
        return not (name == "GtkStackPage" and item.parent) or await self._on_top(item.parent.obj, item.obj)

    async def _on_top(self, stack: Obj, page: Obj) -> bool:
        app = self.app
        child = next(iter(await app.children(page)), None)
        box = child and await app.box(child)
        if not (child and box):
            return False
        hit = await app.at_point(stack, *box.centre)
        if hit is None or hit == stack:
            return True
        others = [each for each in await app.children(stack) if each != page]
        return set(others).isdisjoint(await app.ancestors(hit))

    async def _label(self, item: Item) -> None:
        app = self.app
        relations = app.ask(item.obj, "GetRelationSet")
        asked = app.ask(item.obj, "GetAttributes") if item.role in v.FIELDS else None
        for kind, targets in await relations or ():
            if kind == LABELLED_BY and targets and (label := real(targets[0])):
                item.label, item.name = label, await self.facts.name(label)
        if asked and not item.name:
            attributes = await asked or {}
            item.name = attributes.get("placeholder-text") or attributes.get("placeholder") or ""
            # GTK 3 describes a slider by its value.
            item.name = item.name or (item.role != "slider" and await self.facts.description(item.obj)) or ""

    async def _branch(self, item: Item) -> None:
        toward = self._next.get(item.obj)
        long = item.web and (
            item.role in v.LISTS or (item.text or "").count(EMBEDDED) > lists.MOST["showing"]
        )
        found, item.unread = await lists.children(
            self.app, self.facts, item.obj, item.role, item.states, self.scope, toward, self._deadline, long
        )
        popup = item.popup or (not item.web and item.role in v.MENUS)
        scrolls = item.scrolls or item.role in v.SCROLLERS
        for index, (obj, row) in enumerate(found):
            if obj in self.items:
                continue
            child = Item(obj, item, (*item.order, index), row=row, web=item.web, scrolls=scrolls)
            child.popup, child.in_row = popup, item.in_row or item.row is not None or item.role in v.ROWS
            item.children.append(child)
            self._add(child, later=not item.showing)
