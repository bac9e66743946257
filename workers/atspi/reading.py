"""Whole windows and single elements, read and kept."""

import asyncio
import itertools
import os
from collections.abc import Sequence
from dataclasses import dataclass

from ...protocol.atspi import Node, Scope
from ...protocol.errors import CuctlError
from . import outline
from . import vocabulary as v
from .app import Obj
from .frames import Frame
from .walk import PREVIEW, Item, Walk
from .wire import Reply

ONE_ELEMENT_S = 2.0
_versions = itertools.count()


@dataclass
class Reading:
    roots: list[Item]
    nodes: list[Node]
    items: dict[Obj, Item]
    cut: bool
    version: str
    events: int | None  # the app's count before it began; None if no event would tell of a change
    tops: list[Obj]
    size: tuple[float, float]
    away: set[Obj]

    def crowded(self) -> bool:
        """The last row read of a list is also in view when the list is scrolled to its end; the middle one is not."""
        lists = (it.children for it in self.items.values() if it.unread and it.children)
        return any(rows[-1].showing and rows[len(rows) // 2].showing for rows in lists)

    def lacks_page(self) -> bool:
        pages = [it for it in self.items.values() if it.role == "document_web" and not it.popup]
        loaded = any((page.children or page.name) and not page.states & v.BIT["busy"] for page in pages)
        return not loaded and any(node.role == "page_tab" for node in self.nodes)


async def window(
    frame: Frame, scope: Scope, budget: float, fresh: bool = False, bulk: Reply | None = None
) -> Reading:
    app, shown = frame.app, frame.place.window
    if scope == "showing":  # only that is kept, for as long as no event comes
        await app.round_trip()
    events = app.read_at[shown.id] = app.events
    kept: Reading | None = app.trees.get((shown.id, scope))
    if kept and not fresh and (kept.events, kept.tops, kept.size) == (events, frame.roots, shown.size):
        return kept
    walk = Walk(app, scope, budget)
    roots = await walk.run_window(frame.top.obj, frame.popups, bulk)
    nodes = outline.outline(roots, offscreen=scope != "showing")
    # An embedded process (WebKitGTK's page) sends events under a name of its own.
    told = app.quirks.announces_changes and all(obj[0] == app.name for obj in walk.items)
    version = kept.version if kept and kept.nodes == nodes else f"{os.getpid()}.{next(_versions)}"
    made = Reading(
        roots,
        nodes,
        walk.items,
        walk.cut,
        version,
        events if told else None,
        frame.roots,
        shown.size,
        walk.away,
    )
    if scope == "showing":
        app.trees[shown.id, scope] = made
    return made


async def _along(frame: Frame, path: Sequence[Obj], budget: float, text_limit: int) -> Walk:
    """Read from the top down to the first of `path`, or to the row that holds it, and all within that."""
    roles = await asyncio.gather(*map(frame.app.role, path))
    start = next((at for at, role in enumerate(roles) if role in v.ROWS), 0)
    if roles[0] != "table_cell" and "table_cell" in roles and not start:
        start = roles.index("table_cell")
    walk = Walk(frame.app, "all" if text_limit == PREVIEW else "every_row", budget, text_limit, path[start:])
    await (walk.run([], [path[-1]]) if path[-1] in frame.popups else walk.run([path[-1]]))
    return walk


async def element(
    frame: Frame, obj: Obj, budget: float = ONE_ELEMENT_S, text_limit: int = PREVIEW
) -> tuple[Item, bool]:
    """As the app has it now, with its ancestors, and whether time ran out within it."""
    for again in (False, True):
        if again:  # it has moved, or this worker is new
            await window(frame, "all", 1.0, fresh=True)
        path = [obj, *await frame.app.ancestors(obj)]
        if path[-1] in frame.roots:
            walk = await _along(frame, path, budget, text_limit)
            if (item := walk.items.get(obj)) and item.role:
                return item, walk.cut
    raise CuctlError("element_stale", "That element is gone or hidden. Call `elements` for fresh refs.")
