"""What results and waits need of elements: what a window holds, and what changed since the session saw it."""

import contextlib
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...protocol.atspi import Node, Quiet, ReadText, ScrolledAway, Text, Tree
from ...protocol.compositor import Window
from ...protocol.errors import CuctlError
from ..call import Call
from ..results import Json
from . import asking, matching, showing, targets
from .asking import NotAccessible
from .refs import Identity, ref_for, refs_of

QUIET_S = 3.0  # a file dialog takes over a second to build on a busy machine
CHANGES_S, LISTING_S, TEXT_S = 0.35, 0.6, 5.0
PATIENCE_S = 1.0  # a hung app must not hold up the result of an action for long
JOINING_S = 4.0
MAX_LISTED, MAX_ADDED, MAX_CHANGED, MAX_REMOVED = 80, 60, 20, 10
NOTED_GROUPS = ("dialog", "alert", "notification", "document_web", "info_bar", "progress_bar")
OPPOSITES = {"enabled": "disabled", "showing": "offscreen", "unchecked": "checked"}


@dataclass
class _Sight:
    version: str
    nodes: dict[str, Node]
    cut: bool


@dataclass
class _Seen:
    windows: dict[int, _Sight] = field(default_factory=dict)


def note_seen(call: Call, window: Window, tree: Tree, also: Sequence[Node] = ()) -> None:
    seen = call.session.state(_Seen)
    seen.windows = {id: sight for id, sight in seen.windows.items() if id in call.desktop.windows}
    seen.windows[window.id] = _Sight(tree.version, {it.address: it for it in (*also, *tree.nodes)}, tree.cut)


def forget(call: Call, window: Window) -> None:
    """Its next changes are then a whole listing."""
    call.session.state(_Seen).windows.pop(window.id, None)


async def quiet(call: Call, window: Window) -> bool:
    """Never raises. True if the app shows more windows than `call.desktop` has: a dialog is on its way."""
    with contextlib.suppress(CuctlError):
        return (await call.ask(Quiet(place=asking.place(call, window)), QUIET_S)).yes
    return False


async def ready_tree(
    call: Call, window: Window, budget: float, details: bool = False, page_s: float = JOINING_S
) -> Tree:
    """The whole window, waiting a little for an app that is still starting, and `page_s` for a page."""
    began = time.monotonic()
    while True:
        try:
            tree = await asking.tree(call, window, "all", budget, details=details)
            if not tree.loading or time.monotonic() > began + page_s:
                return tree
        except NotAccessible as error:
            if (
                not error.joining
                or time.monotonic() > began + JOINING_S
                or window.id not in call.desktop.windows
            ):
                raise
        await targets.wait_for_event(call, window, 0.05)
        await call.refresh()


async def _listing(call: Call, window: Window) -> list[str]:
    """Bounded, with the window's prose. Empty for a window that is denied, off the bus or hung."""
    try:
        tree = await ready_tree(call, window, LISTING_S)
    except CuctlError:
        return []
    note_seen(call, window, tree)
    nodes = [node for node in tree.nodes if node.kind != "caption"]
    shown = showing.most_useful(nodes, MAX_LISTED)
    lines = showing.tree(tree.nodes, shown, lambda node: ref_for(call, window.id, node))
    return lines + ["(more: call `elements`)"] * (len(shown) < len(nodes) or tree.cut)


def _worth_telling(node: Node) -> bool:
    return node.kind in ("control", "text") or node.role in NOTED_GROUPS


def _differs(old: Node, new: Node) -> bool:
    states = (set(old.states) - {"offscreen"}) ^ set(new.states)
    left = states == {"focused"} and "focused" in old.states
    return (old.role, old.name, old.value, old.record) != (new.role, new.name, new.value, new.record) or (
        bool(states) and not left
    )


def diff(before: dict[str, Node], now: Sequence[Node]) -> tuple[list[Node], list[Node], list[Node]]:
    """Added, changed and removed. `now` holds only what is in view."""
    told = [node for node in now if _worth_telling(node)]
    here = {node.address for node in now}
    return (
        [node for node in told if node.address not in before],
        [node for node in told if node.address in before and _differs(before[node.address], node)],
        [
            node
            for node in before.values()
            if node.address not in here and _worth_telling(node) and "offscreen" not in node.states
        ],
    )


async def changes(call: Call, window: Window) -> Json:
    """Never raises. Lines under `added`, `changed` and `removed`; `more` counts those left out."""
    before = call.session.state(_Seen).windows.get(window.id)
    if before is None:
        return {"added": lines} if (lines := await _listing(call, window)) else {}
    try:
        tree = await asking.tree(
            call, window, "showing", CHANGES_S, since=before.version, patience=PATIENCE_S
        )
        if tree.unchanged:
            return {}
        added, changed, removed = diff(before.nodes, tree.nodes)
        away = {it.address for it in before.nodes.values() if "offscreen" in it.states or tree.cut}
        if removed and not tree.cut:
            request = ScrolledAway(place=asking.place(call, window), addresses=[it.address for it in removed])
            away.update((await call.ask(request, PATIENCE_S)).names)
    except CuctlError:
        return {}
    kept = [before.nodes[it] for it in away][-5000:]
    hidden = [
        it if "offscreen" in it.states else it.model_copy(update={"states": (*it.states, "offscreen")})
        for it in kept
    ]
    note_seen(call, window, tree, hidden)
    refs = refs_of(call)
    gone = [(refs.issued_for(Identity.of(window.id, it)), it) for it in removed if it.address not in away]
    gone = [f"{ref} {showing.quoted(showing.shortened(it.name, 30))}" for ref, it in gone if ref]

    def ref(node: Node) -> str:
        return ref_for(call, window.id, node)

    found = {
        "added": showing.tree(tree.nodes, showing.most_useful(added, MAX_ADDED), ref),
        "changed": [showing.line(ref(it), it) for it in showing.most_useful(changed, MAX_CHANGED)],
        "removed": gone[:MAX_REMOVED],
    }
    more = len(added) + len(changed) + len(gone) - sum(map(len, found.values()))
    return {key: value for key, value in (found | {"more": more}).items() if value}


async def matches(
    call: Call,
    window: Window,
    name: str | None,
    role: str | None = None,
    state: str | None = None,
    *,
    prove_absence: bool = False,
) -> list[str]:
    """The lines of the elements that the name means and that are in that state."""

    def among(tree: Tree) -> list[Node]:
        _, found = matching.best(tree.nodes, name, role)
        absent = OPPOSITES.get(state or "")
        return [
            it for it in found if not state or (absent not in it.states if absent else state in it.states)
        ]

    tree = await asking.tree(call, window, "all", targets.READ_S)
    if not (among(tree) or matching.is_whole(tree, name)):
        budget = targets.DEEP_S if prove_absence or tree.cut else targets.READ_S
        tree = await asking.tree(call, window, "every_row", budget)
    if prove_absence and not (among(tree) or matching.is_whole(tree, name)):
        detail = (
            "This window is too large to read whole, so the element may still be there. Take a screenshot."
        )
        raise CuctlError("deadline_exceeded", detail)
    return targets.lines(call, window, among(tree))


async def text(call: Call, window: Window, address: str | None = None, budget: float = TEXT_S) -> Text:
    request = ReadText(place=asking.place(call, window), address=address, budget=budget)
    return await asking.answer(call.ask(request, budget + request.timeout))


async def window_text(call: Call, window: Window) -> str:
    return (await text(call, window, budget=2.0)).text
