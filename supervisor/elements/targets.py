"""From a tool's `element` or `name` to one element, confirmed by its app."""

import asyncio
import contextlib
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, ClassVar, NamedTuple, Self

from pydantic import Field, model_validator

from ...protocol.atspi import AwaitEvent, Detail, Inspect, Node, Scope, Tree
from ...protocol.compositor import Window
from ...protocol.errors import CuctlError
from ..arguments import Arguments, Spelled
from ..call import Call
from . import asking, matching, showing
from .asking import NotAccessible
from .matching import Fit
from .refs import Identity, ref_for, refs_of

Prefer = Callable[[Node], bool]
READ_S = 1.2
DEEP_S = 4.0  # for a window that READ_S was not enough for
LOOK_AGAIN_S = 0.25  # not every change has an event
# An exact match may be on its way, in a dialog that the last step opened; a partial one waits this long.
PARTIAL_S = 0.3
MAX_CANDIDATES = 12
SPELLED_ROLES = {
    *matching.FAMILIES,
    "check_box",
    "combo_box",
    "link",
    "list_item",
    "page_tab",
    "radio_button",
}
SPELLED_ROLES |= {"label", "menu", "password_text", "slider", "spin_button", "table_cell", "text", "heading"}
Role = Annotated[str | None, Spelled(lambda _, role: role in SPELLED_ROLES)]
WindowName = Annotated[
    str | None, Spelled(lambda call, window: window.isdecimal() and _is_open(call, window))
]


def _is_open(call: Call, window: str) -> bool:
    return hasattr(call, "desktop") and bool(call.windows(window))


class ElementTarget(Arguments):
    target_required: ClassVar[bool] = False

    element: Annotated[str | None, Spelled(lambda call, ref: refs_of(call).meaning(ref))] = None
    name: str | None = Field(None, min_length=1, max_length=2000)
    role: Role = None
    nth: int | None = Field(default=None, ge=1)
    window: WindowName = None
    timeout_ms: int = Field(3000, ge=0, le=45_000)

    @property
    def names_element(self) -> bool:
        return not (self.element is None and self.name is None and self.role is None)

    @model_validator(mode="after")
    def _one_element(self) -> Self:
        if self.element is not None and not re.fullmatch(r"e\d{1,12}", self.element):
            raise ValueError("element takes a ref such as e12; for a name, use name")
        if self.element is not None and (self.name or self.role or self.nth):
            raise ValueError("give either element, or name with role and nth")
        if not self.names_element and (self.target_required or self.nth):
            raise ValueError("give element or name")
        return self


@dataclass(frozen=True)
class Element:
    ref: str
    window: Window
    detail: Detail

    @property
    def node(self) -> Node:
        return self.detail.node

    @property
    def role(self) -> str:
        return self.node.role

    @property
    def name(self) -> str:
        return self.node.name

    @property
    def states(self) -> tuple[str, ...]:
        return self.node.states

    @property
    def actions(self) -> tuple[str, ...]:
        return self.node.actions

    @property
    def line(self) -> str:
        return showing.line(self.ref, self.node)


def takes_text(node: Node) -> bool:
    return "editable" in node.states or node.role in ("terminal", "password_text")


async def inspect(call: Call, window: Window, address: str) -> Element:
    detail = await asking.answer(call.ask(Inspect(place=asking.place(call, window), address=address)))
    return Element(ref_for(call, window.id, detail.node), window, detail)


async def wait_for_event(call: Call, window: Window | None, timeout: float) -> None:
    """Returns when it is worth looking again: after an event of that app, or a quarter second at most."""
    end = time.monotonic() + (seconds := max(0.0, min(timeout, LOOK_AGAIN_S)))
    with contextlib.suppress(CuctlError):
        if (
            window
            and (await call.ask(AwaitEvent(place=asking.place(call, window), seconds=seconds), 0.5)).yes
        ):
            end = min(end, time.monotonic() + 0.015)  # events come in bursts
    await asyncio.sleep(max(0.0, end - time.monotonic()))


def lines(call: Call, window: Window, nodes: list[Node]) -> list[str]:
    return [showing.line(ref_for(call, window.id, node), node) for node in nodes[:MAX_CANDIDATES]]


async def _by_ref(call: Call, target: ElementTarget) -> Element:
    meant = refs_of(call).meaning(target.element or "")
    if meant is None:
        raise CuctlError("element_stale", "That ref is not known. Call `elements` for fresh refs.")
    window = call.desktop.windows.get(meant.window)
    if window is None:
        raise CuctlError("element_stale", "That element's window has closed. See `desktop_state`.")
    if target.window and window not in call.windows(target.window):
        raise CuctlError("invalid_argument", f"That element is in window {window.id}. Leave `window` out.")
    element = await inspect(call, window, meant.address)
    if Identity.of(window.id, element.node) != meant:
        detail = "That element, or its row, now shows something else. Check `now`, or call `elements`."
        raise CuctlError("element_stale", detail, now=element.line)
    return element


class _Match(NamedTuple):
    how: Fit
    found: list[Node]
    tree: Tree
    certain: bool


class _Unread(CuctlError):
    """A match in a part of a window is not known to be the only one, nor is no match known to be none."""

    def __init__(self, candidates: list[str], close: bool) -> None:
        advice = "Pass a ref as `element`, scroll to it, or raise timeout_ms."
        super().__init__(
            "ambiguous_element" if close else "deadline_exceeded",
            f"This window was too large to read whole, and the rest may hold a match. {advice}",
            candidates=candidates,
        )


class _Search:
    """Looks at what is in view, then at the whole window, then (once) at every row of its long lists."""

    def __init__(self, call: Call, target: ElementTarget, prefer: Prefer | None, enabled: bool) -> None:
        self.call, self.target, self.prefer, self.enabled = call, target, prefer, enabled
        self.began = time.monotonic()
        self.end = self.began + min(target.timeout_ms / 1000, call.time_left - 5)
        self.window: Window | None = None
        self.looked = False
        self.every_row = True  # worth trying
        self.owed = False  # another look, however late it is: this one was early, or took long

    async def _read(self, window: Window, scope: Scope, budget: float, fresh: bool = False) -> _Match:
        target = self.target
        tree = await asking.tree(self.call, window, scope, budget, fresh=fresh)
        how, found = matching.best(tree.nodes, target.name, target.role, self.prefer)
        return _Match(how, found, tree, matching.is_certain(tree, target.name, how, found, target.nth))

    async def _match(self, window: Window, early: bool) -> _Match:
        longer = max(min(DEEP_S, self.call.time_left - 5), self.end - time.monotonic())
        if self.target.nth is None:
            match = await self._read(window, "showing", READ_S, fresh=self.looked)
            if match.tree.cut:
                match = await self._read(window, "showing", longer, fresh=True)
            if match.certain and match.how == Fit.EXACT:
                first = match.found[0]
                if self.prefer(first) if self.prefer else first.kind == "control":
                    return match
        match = await self._read(window, "all", READ_S)
        if match.certain or early or not self.every_row:
            return match
        deep = await self._read(window, "every_row", longer)
        self.every_row, self.owed = deep.certain, not deep.certain
        return deep if deep.certain or deep.how < match.how else match

    async def by_name(self) -> Element:
        call, target = self.call, self.target
        window = self.window = call.window(target.window)
        early = self.owed = time.monotonic() < min(self.began + PARTIAL_S, self.end)
        how, found, tree, certain = await self._match(window, early)
        self.looked = True
        if not certain:
            raise _Unread(lines(call, window, found), how <= Fit.CASELESS and not target.nth)
        if how == Fit.NONE or (how == Fit.PART and early):
            near = lines(call, window, found or matching.nearest(tree.nodes, target.name or ""))
            detail = (
                f"Nothing in this window has that name and role. {'Try one of `nearest`, or call' if near else 'Call'} "
                "`elements`. What the app shows but does not list needs a screenshot and x, y."
            )
            if tree.loading:
                detail = "The page has not loaded yet. Try again with a higher timeout_ms."
            raise CuctlError("element_not_found", detail, window=window.id, nearest=near)
        if target.nth:
            if target.nth > len(found):
                detail = f"Only {len(found)} match. Pass a lower nth, or a ref."
                raise CuctlError("element_not_found", detail, nearest=lines(call, window, found))
            found = [found[target.nth - 1]]
        for unwanted in ("disabled", "offscreen") if self.enabled else ("offscreen",):
            found = [node for node in found if unwanted not in node.states] or found
        if len(found) > 1:
            detail = f"{len(found)} elements match. Pass one's ref as `element`, or add role or nth."
            raise CuctlError("ambiguous_element", detail, candidates=lines(call, window, found))
        element = await inspect(call, window, found[0].address)
        if not matching.has_role(element.node, target.role) or matching.fit(element.node, target.name) > how:
            raise CuctlError("element_stale", "The element keeps changing. Call `elements` and try again.")
        return element

    async def attempt(self) -> Element:
        self.owed = False
        element = await (_by_ref(self.call, self.target) if self.target.element else self.by_name())
        self.window = element.window
        if self.enabled and "disabled" in element.states:
            detail = "That element is disabled. Something else must be done first."
            raise CuctlError("element_not_found", detail, nearest=[element.line])
        return element

    def may_pass(self, error: CuctlError) -> bool:
        if isinstance(error, NotAccessible):
            return error.joining
        if isinstance(error, _Unread):
            return True
        if error.code == "window_not_found":  # between one dialog and the next, none has the focus
            return not self.target.window
        return error.code == "element_not_found" or (
            error.code == "element_stale" and not self.target.element
        )


async def resolve(
    call: Call, target: ElementTarget, *, prefer: Prefer | None = None, enabled: bool = True
) -> Element:
    """`prefer` decides between equal fits. Without `window`, each try looks at the one that then has the focus."""
    search = _Search(call, target, prefer, enabled)
    while True:
        try:
            return await search.attempt()
        except CuctlError as error:
            if not search.may_pass(error) or (time.monotonic() >= search.end and not search.owed):
                raise
        await wait_for_event(call, search.window, search.end - time.monotonic())
        await call.refresh()
