"""Objects with too many children to read them all, and the options of combo boxes."""

import asyncio
import math
import time
from collections.abc import Sequence

from ...protocol.atspi import Scope
from . import vocabulary as v
from .app import App, Obj, real
from .facts import Facts

# Children read of one object. A table's are cells, so it gets more.
MOST: dict[Scope, int] = {"showing": 300, "all": 1200, "every_row": 60_000}
MOST_MANAGED: dict[Scope, int] = {"showing": 240, "all": 400, "every_row": 60_000}
BATCH = 128
MAX_OPTIONS = 1000

Child = tuple[Obj, int | None]  # with its row, in a table of bare cells


async def children(
    app: App,
    facts: Facts,
    obj: Obj,
    role: str,
    states: int,
    scope: Scope,
    toward: Obj | None,
    deadline: float,
    long: bool,
) -> tuple[list[Child], int]:
    """Those to read, from the first in view, and how many are left out. `toward` asks for that one alone.

    `long`: there may be thousands, and asking for them all at once would freeze Chromium for many seconds.
    """
    if states & v.MANAGES and role not in v.DOCUMENTS:
        return await _managed(app, obj, role, scope, toward, deadline)
    most = MOST[scope]
    count = await app.get(obj, "Accessible", "ChildCount") or 0 if long else 0
    if count <= MOST["showing"]:
        found = await facts.children(obj)
        if toward or len(found) <= most:
            return [(child, None) for child in found if toward in (None, child)], 0
        count = len(found)
    if toward:
        at = await app.ask(toward, "GetIndexInParent") or 0
        return [(toward, None)] * (await _by_index(app, obj, [at]) == [toward]), 0
    start = min(await _first_in_view(app, obj, count), count - most) if count > most else 0
    some = await _by_index(app, obj, range(start, min(count, start + most)), deadline)
    return [(child, None) for child in some if child], count - len(some)


async def _first_in_view(app: App, parent: Obj, count: int) -> int:
    own = await app.box(parent)
    top, low, high = max(own.y if own else 0, 0), 0, count
    while low < high:
        middle = (low + high) // 2
        [child] = await _by_index(app, parent, [middle])
        box = child and await app.box(child)
        if box and box.y + box.height <= top:
            low = middle + 1
        else:
            high = middle
    return low


async def _by_index(
    app: App, obj: Obj, indexes: Sequence[int], deadline: float = math.inf
) -> list[Obj | None]:
    """It stops short in time for those found to be read."""
    found, halfway = [], (time.monotonic() + deadline) / 2
    for start in range(0, len(indexes), BATCH):
        asked = [
            app.call(obj, "Accessible", "GetChildAtIndex", "i", n) for n in indexes[start : start + BATCH]
        ]
        found += [real(await each) for each in asked]
        if time.monotonic() > halfway:
            break
    return found


async def _managed(
    app: App, obj: Obj, role: str, scope: Scope, toward: Obj | None, deadline: float
) -> tuple[list[Child], int]:
    """Such an object makes each child when asked for it; a spreadsheet would make a billion."""
    shape = [app.get(obj, "Table", it) for it in ("NColumns", "NRows") if role in v.LISTS]
    count = await app.get(obj, "Accessible", "ChildCount") or 0
    columns, rows = [await it for it in shape] or (None, None)
    width = columns or 1
    # Qt puts a header cell before each row.
    if columns and rows and count == (rows + 1) * (columns + 1):
        width += 1
    most = MOST_MANAGED[scope]
    if toward:
        at = await app.ask(toward, "GetIndexInParent")
        if at is None or at < 0:
            return [], 0
        indexes = list(range(at - at % width, at - at % width + width)) if width <= most else [at]
    elif count <= most:
        indexes = list(range(count))
    else:
        indexes = await _window(app, obj, count, width, most)
    found = await _by_index(app, obj, indexes, deadline)
    by_row = 1 < width <= most
    pairs = [
        (child, n // width if by_row else None) for n, child in zip(indexes, found, strict=False) if child
    ]
    return pairs, 0 if toward else count - len(found)


async def _window(app: App, obj: Obj, count: int, width: int, most: int) -> list[int]:
    """The header, and whole rows from the first in view. Of very wide rows, a part."""
    first = 0
    if box := await app.box(obj):
        for down in (3, 40):  # the first may meet the header
            cell = await app.at_point(obj, box.x + min(20, box.width / 2), box.y + down)
            if cell and cell != obj and (first := await app.ask(cell, "GetIndexInParent") or 0) >= width:
                break
    first = max(first, 0)
    left, across = (0, width) if width <= 40 else (first % width, 12)
    top = max(0, min(first // width - 2, count // width - most // across))
    rows = sorted({0, *range(top, top + most // across)})
    return [n for row in rows for n in range(row * width + left, row * width + left + across) if n < count]


async def rows_from_middle(app: App, obj: Obj, cell: Obj) -> int:
    """How far a cell lies below the row in the middle of its list's view. 0 if that is not known."""
    box = await app.box(obj)
    middle = box and await app.at_point(obj, box.x + min(20, box.width / 2), box.centre[1])
    if not middle or middle == obj:
        return 0
    rows = [
        app.call(obj, "Table", "GetRowAtIndex", "i", await app.ask(it, "GetIndexInParent") or 0)
        for it in (cell, middle)
    ]
    own, other = await asyncio.gather(*rows)
    return 0 if own is None or other is None else own - other


async def option_list(app: App, obj: Obj) -> Obj | None:
    """What holds a combo box's options, open or not."""
    for child in await app.children(obj):
        if await app.role(child) in v.MENUS | v.LISTS:
            return child
    return None


async def options(app: App, obj: Obj) -> list[tuple[Obj, str]]:
    holder = await option_list(app, obj)
    if holder is None:
        return []
    count = await app.get(holder, "Accessible", "ChildCount") or 0
    found = [each for each in await _by_index(app, holder, range(min(count, MAX_OPTIONS))) if each]
    grouped = [role in ("panel", "grouping") for role in await asyncio.gather(*map(app.role, found))]
    found = [
        it
        for obj, group in zip(found, grouped, strict=True)
        for it in (await app.children(obj) if group else [obj])
    ]
    return list(zip(found, await asyncio.gather(*map(app.name_of, found)), strict=True))


async def chosen(app: App, obj: Obj) -> str | None:
    holder = await option_list(app, obj)
    option = holder and real(await app.call(holder, "Selection", "GetSelectedChild", "i", 0))
    return await app.name_of(option) if option else None
