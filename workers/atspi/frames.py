"""Which of an app's top-level objects is a given window of the compositor."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...protocol.atspi import Place
from ...protocol.compositor import Window
from ...protocol.errors import CuctlError
from ...protocol.geometry import Rect
from .app import App, Obj
from .bus import Bus, may_yet_join
from .vocabulary import ACTIVE, MENUS, MODAL, SHOWING

STRANGER_S = 0.5  # for an app that may not even be the one meant
# How much larger (a shadow) or smaller (a title bar) a frame can be than its window.
SHADOW, TITLE_BAR = 130, 60


@dataclass(frozen=True)
class Top:
    obj: Obj
    role: str
    name: str
    states: int
    box: Rect | None


@dataclass
class Frame:
    app: App
    place: Place
    top: Top
    popups: list[Obj]
    behind: str | None  # the title of a modal dialog that blocks it
    doubtful: bool  # a dialog is open, and the toolkit does not say whether it is modal
    unmapped: bool  # the app shows a window that the compositor does not have

    @property
    def roots(self) -> list[Obj]:
        return [self.top.obj, *self.popups]


def _fits(top: Top, window: Window) -> bool:
    return top.box is None or all(
        -TITLE_BAR <= own - given <= SHADOW for own, given in zip(top.box[2:], window.size, strict=True)
    )


def _is_popup(top: Top) -> bool:
    return top.role in MENUS or top.role in ("window", "tool_tip")


def choose(tops: Sequence[Top], place: Place, known: Mapping[int, Obj]) -> Top | None:
    """None unless the evidence leaves one. A new window's frame may not exist yet: no other may stand in."""
    window, siblings = place.window, place.siblings
    left = [top for top in tops if top.name == window.title and (top.name or not _is_popup(top))]
    twins = [other for other in siblings if other.title == window.title]
    if not left:
        titles = {other.title for other in siblings if other.title}
        taken = {known.get(other.id) for other in siblings}
        left = [top for top in tops if not _is_popup(top) and top.name not in titles and top.obj not in taken]
        # Titles change in the app before the compositor hears, and browsers add to theirs.
        left = (
            [top for top in left if top.obj == known.get(window.id)]
            or [top for top in left if window.title and top.name.startswith(window.title)]
            or [top for top in left if _fits(top, window)]
        )
        twins = [other for other in siblings if other.title not in {top.name for top in tops}]
        twins = [other for other in twins if other.id not in known]
    if len(left) == 1 and not twins:
        return left[0]
    if len(left) <= len(twins):  # a frame is missing, and it may be this window's
        left = [top for top in left if top.obj not in {known.get(other.id) for other in siblings}]
    active = [top for top in left if top.states & ACTIVE]
    if place.focused == window.id and len(active) == 1:
        return active[0]
    if kept := [top for top in left if top.obj == known.get(window.id)]:
        return kept[0]
    taken = {known.get(other.id) for other in siblings}
    if place.focused in [other.id for other in twins]:
        if not active:
            return None
        taken |= {top.obj for top in active}
    enough = len(left) > len(twins)
    left = [top for top in left if top.obj not in taken]
    left = left if len(left) == 1 else [top for top in left if _fits(top, window)]
    return left[0] if len(left) == 1 and enough else None


def popups(tops: Sequence[Top], own: Top, place: Place) -> list[Obj]:
    """Menus and the like, which name no window as theirs: they go with the one that has the focus."""
    if place.siblings and place.focused != place.window.id:
        return []
    # Chromium's are frames without a name.
    nameless = all(other.title for other in place.siblings)
    return [
        top.obj
        for top in tops
        if top is not own and (_is_popup(top) or (nameless and top.role == "frame" and not top.name))
    ]


async def _top(app: App, obj: Obj) -> Top:
    app.parents[obj] = app.root
    return Top(obj, *await asyncio.gather(app.role(obj), app.name_of(obj), app.states(obj), app.box(obj)))


async def _each_top(app: App, objects: list[Obj]) -> list[Top]:
    return await asyncio.gather(*(_top(app, obj) for obj in objects))


async def _tops(app: App, patience: float | None) -> list[Top]:
    try:
        async with asyncio.timeout(patience):
            await app.greet()
            # Those it had before are asked in the same turn.
            known = list(app.frames.values())
            objects, tops = await asyncio.gather(app.children(app.root), _each_top(app, known))
            tops += await _each_top(app, [obj for obj in objects if obj not in known])
    except TimeoutError:
        return []
    found = {top.obj: top for top in tops}
    return [found[obj] for obj in objects if found[obj].states & SHOWING]


async def find(bus: Bus, place: Place) -> Frame:
    window = place.window
    apps, proven = await bus.apps_of(window)
    if not apps:
        detail = "This window's app is not on the accessibility bus."
        raise CuctlError("not_accessible", detail, joining=may_yet_join(window.pid))
    each = await asyncio.gather(*(_tops(app, None if proven else STRANGER_S) for app in apps))
    owners = {top: app for app, tops in zip(apps, each, strict=True) for top in tops}
    candidates = [top for top in owners if proven or (top.name and top.name == window.title)]
    top = choose(candidates, place, {id: obj for app in apps for id, obj in app.frames.items()})
    if top is None:
        raise CuctlError(
            "not_accessible",
            "Its app does not describe this window yet, or has several alike: `focus` it and try again.",
            joining=True,
        )
    app = owners[top]
    alive = {window.id, *(other.id for other in place.siblings)}
    if app.frames.get(window.id) != top.obj:
        # Chromium builds a page's tree only once a client has shown this much interest.
        await asyncio.gather(app.ask(top.obj, "GetAttributes"), app.ask(top.obj, "GetRelationSet"))
        app.frames = {id: obj for id, obj in app.frames.items() if id in alive and obj != top.obj}
        app.trees = {key: tree for key, tree in app.trees.items() if key[0] in app.frames}
        app.frames[window.id] = top.obj
    tops = each[apps.index(app)]
    modal = [other for other in tops if other.states & MODAL and not _is_popup(other)]
    app.modal = frozenset(other.obj for other in modal)
    behind = modal[-1].name if modal and top not in modal and place.siblings else None
    windows = [other for other in tops if not _is_popup(other) and (other.name or other.role != "frame")]
    dialogs = [other for other in tops if other.role in ("dialog", "alert", "file_chooser")]
    doubtful = bool(dialogs) and top != dialogs[-1] and not app.quirks.marks_modal
    return Frame(app, place, top, popups(tops, top, place), behind, doubtful, len(windows) > len(alive))
