"""Which elements a name and a role mean."""

import difflib
import itertools
import re
from collections.abc import Callable, Sequence
from enum import IntEnum

from ...protocol.atspi import BUTTONS, ENTRIES, MENU_ITEMS, Node, Tree

FAMILIES = {
    "button": BUTTONS,
    "entry": ENTRIES,
    "menu_item": MENU_ITEMS | {"menu"},
    # What models call them, from ARIA.
    "checkbox": {"check_box"},
    "combobox": {"combo_box"},
    "radio": {"radio_button"},
    "tab": {"page_tab"},
    "textbox": ENTRIES,
}
RANK = {"control": 0, "text": 1, "group": 2, "caption": 3}
CELL_NAME = re.compile(r"[A-Za-z]{1,3}\d+")


class Fit(IntEnum):
    EXACT = 0
    CASELESS = 1
    PART = 2
    NONE = 3


def has_role(node: Node, role: str | None) -> bool:
    if not role:
        return True
    role = role.strip().lower().replace(" ", "_").replace("-", "_")
    typed = role in ("entry", "textbox") and "editable" in node.states
    return typed or node.role == role or node.role in FAMILIES.get(role, ())


def _bare(name: str) -> str:
    """A label's colon is no part of its field's name."""
    return " ".join(name.split()).removesuffix(":").rstrip()


def _loose(name: str) -> str:
    return _bare(name).casefold().replace("…", "...").removesuffix("...").rstrip()


def fit(node: Node, name: str | None) -> Fit:
    if name is None:
        return Fit.EXACT
    own = node.name or (node.role == "combo_box" and node.value) or ""
    if _bare(own) == _bare(name):
        return Fit.EXACT
    wanted, own = _loose(name), _loose(own)
    if not wanted:
        return Fit.NONE
    return Fit.CASELESS if wanted == own else Fit.PART if wanted in own else Fit.NONE


def _holds(nodes: Sequence[Node], outer: int, inner: int) -> bool:
    return all(nodes[at].depth > nodes[outer].depth for at in range(outer + 1, inner + 1))


def best(
    nodes: Sequence[Node], name: str | None, role: str | None, prefer: Callable[[Node], bool] | None = None
) -> tuple[Fit, list[Node]]:
    """Those that fit best, in reading order. A disabled one counts, so that a worse fit cannot stand in."""
    ranked: dict[tuple[Fit, bool, int], list[int]] = {}
    for at, node in enumerate(nodes):
        if has_role(node, role) and (how := fit(node, name)) != Fit.NONE:
            ranked.setdefault((how, not (prefer and prefer(node)), RANK[node.kind]), []).append(at)
    if not ranked:
        return Fit.NONE, []
    found = ranked[key := min(ranked)]
    # A row that is named after the link in it is the same thing twice.
    twice = {
        outer
        for outer, inner in itertools.pairwise(found)
        if nodes[outer].name == nodes[inner].name and _holds(nodes, outer, inner)
    }
    return key[0], [nodes[at] for at in found if at not in twice]


def _gaps(nodes: Sequence[Node], name: str | None) -> list[int]:
    """The lists whose unread rows could bear that name. A spreadsheet's cells are named by their places."""
    cell = name is None or CELL_NAME.fullmatch(name)
    return [
        at
        for at, node in enumerate(nodes)
        if node.unread and (cell or not at or nodes[at - 1].role != "document_spreadsheet")
    ]


def is_whole(tree: Tree, name: str | None) -> bool:
    """Whether everything of that name was read."""
    return not (tree.cut or _gaps(tree.nodes, name))


def is_certain(tree: Tree, name: str | None, how: Fit, found: Sequence[Node], nth: int | None) -> bool:
    """Whether the part that was not read could change nothing about which of `found` is meant."""
    if is_whole(tree, name):
        return True
    if tree.cut or how != Fit.EXACT or len(found) < (nth or 1):
        return False
    gaps, places = _gaps(tree.nodes, name), {id(node): at for at, node in enumerate(tree.nodes)}
    if nth:
        return gaps[0] >= places[id(found[nth - 1])]
    # What is in view wins over what is scrolled away, so unread rows count only where they may be in view.
    shown = [places[id(node)] for node in found if {"offscreen", "disabled"}.isdisjoint(node.states)]
    crowded = tree.crowded and any(gap < at and _holds(tree.nodes, gap, at) for gap in gaps for at in shown)
    return bool(shown) and not crowded


def nearest(nodes: Sequence[Node], name: str, count: int = 5) -> list[Node]:
    named = {
        _loose(node.name): node for node in reversed(nodes[:3000]) if node.name and node.kind != "caption"
    }
    return [named[each] for each in difflib.get_close_matches(_loose(name)[:200], named, count, 0.4)]
