"""From the objects read to the elements an agent is shown."""

import hashlib
import itertools
from collections.abc import Iterable, Sequence

from ...protocol.atspi import ENTRIES, Node
from . import prose
from . import vocabulary as v
from .app import Obj, address_of
from .walk import EMBEDDED, PREVIEW, Item

ROW_PARTS = 40  # a page laid out as one table row must not lose all its refs at each change
BULLETS = "•◦■ "
_TOLD = [(name, v.BIT[name]) for name in v.TOLD]


def _is_field(item: Item) -> bool:
    outermost = not (item.parent and item.parent.states & v.EDITABLE)
    typed = item.states & v.EDITABLE and outermost and item.role not in v.CELLS
    return item.role in v.FIELDS or bool(typed and (item.role in v.DOCUMENTS or item.states & v.FOCUSABLE))


def _is_control(item: Item) -> bool:
    if item.role in v.CONTROLS or _is_field(item):
        return True
    if item.role == "menu":  # in GTK 3 and Firefox, also the item that opens one
        return bool(item.name) and not item.web
    if item.role in v.CELLS or item.role in v.HEADERS:
        plain = item.web and not item.states & (v.FOCUSABLE | v.BIT["selectable"])
        return not plain and (item.role != "table_row" or bool(item.states & v.BIT["selectable"]))
    return False


def _words(items: Iterable[Item]) -> list[str]:
    """What tells one row from another. What can be typed or toggled does not."""
    return [
        each.name or (each.text or "").replace(EMBEDDED, "")
        for item in items
        for each in itertools.islice(item.below(), ROW_PARTS)
        if not _is_field(each) and each.role not in v.GAUGES
    ]


def _digest(items: Iterable[Item]) -> str:
    return hashlib.blake2b("\0".join(filter(None, _words(items))).encode(), digest_size=6).hexdigest()


def _one_line(text: str) -> str:
    return " ".join(text[:PREVIEW].replace(EMBEDDED, "").split())


def _only_words(item: Item) -> bool:
    return all(each.role in v.PROSE or each.role in v.INLINE for each in item.below() if each is not item)


def _name(item: Item) -> str:
    if item.name or item.role in v.FIELDS:
        # LibreOffice's toolbars wrap a combo box's field in a panel, which has the name.
        above = [each.role for each in itertools.islice(item.above(), 2)]
        inherits = not item.name and (above[:1] == ["combo_box"] or above == ["panel", "tool_bar"])
        return _one_line(item.parent.name if item.parent and inherits else item.name)
    if _is_control(item) and not _is_field(item):
        inner = (each for each in item.below() if not each.popup or item.popup)
        words = [each.name or each.text or "" for each in inner if not each.children]
        # A GTK cell's icon may bear the name of its text.
        return _one_line(" ".join(dict.fromkeys(words) if item.role == "table_cell" else words))
    return ""


def _states(item: Item, control: bool) -> tuple[str, ...]:
    states = [name for name, bit in _TOLD if item.states & bit]
    if control and not item.states & v.USABLE:
        states.append("disabled")
    if item.states & v.EDITABLE and _is_field(item):
        states.append("editable")
    elif item.role in ENTRIES:
        states.append("read_only")
    if not item.showing:
        states.append("offscreen")
    return tuple(states)


def describe(item: Item) -> Node:
    """Without its depth and record, which depend on what is around it."""
    control, name, value = _is_control(item), _name(item), None
    kind = "control" if control else "group"
    if (_is_field(item) or item.role in v.GAUGES) and item.role != "password_text":
        value = prose.content(item)[:PREVIEW]
        if item.role == "combo_box" and item.value is None and item.text is None:
            value = value or None
    elif not control and item.role not in v.GROUPS:
        if (
            item.role in v.PROSE
            or item.role in v.CELLS
            or item.role in v.HEADERS
            or item.role == "status_bar"
        ):
            kind = "text"
            if _only_words(item):
                name = _one_line(prose.text_of(item)) or name
        elif item.role in ("image", "icon"):
            kind = "text"
    states = _states(item, control)
    return Node(
        address=address_of(item.obj), role=item.role, name=name, value=value, states=states, kind=kind
    )


def record_of(item: Item) -> str:
    for each in (item, *item.above()):
        if each.row is not None and each.parent:
            return _digest(cell for cell in each.parent.children if cell.row == each.row)
        if each.role in v.ROWS:
            return _digest([each])
    return ""


class _Outline:
    def __init__(self, offscreen: bool) -> None:
        self.nodes: list[Node] = []
        self.offscreen = offscreen
        self.labels: set[Obj] = set()

    def add(self, item: Item, depth: int, record: str, spelled: bool) -> None:
        """`spelled`: an element above already shows the words here."""
        if item.row is not None or item.role in v.ROWS:
            record = record_of(item)
        node, at = describe(item), len(self.nodes)
        if node.kind == "control":
            # The parts of a GTK cell are cells, and a GTK 4 combo box is a button within.
            parent = item.parent.role if item.parent else ""
            listed = not (spelled and (item.role == parent == "table_cell" or self._inside_combo(item)))
            listed &= bool(node.name) or item.role not in v.HEADERS
        elif node.kind == "text":
            listed = bool(node.name.strip(BULLETS)) and not spelled and not self._repeats_child(item, node)
        else:
            listed = bool(node.name or node.value) or item.role in v.GROUPS
        listed = (listed or bool(item.unread)) and (self.offscreen or item.showing)
        if listed:
            node.depth, node.record, node.unread = depth, record, item.unread
            self.nodes.append(node)
        if item.label:
            self.labels.add(item.label)
        if item.role in v.MENUS or item.role == "page_tab":
            spelled = False
        elif listed and node.kind != "group":
            spelled = True
        for child in item.children:
            if child.role:
                self.add(child, depth + listed, record, spelled)
        hollow = node.kind == "group" and len(self.nodes) == at + 1 and node.value is None
        if listed and hollow and not (item.unread or (node.name and item.role in v.GROUPS)):
            self.nodes.pop()
        elif listed and node.kind == "group" and item.role == "table_row" and not node.name:
            node.kind = "text" if all(each.kind == "text" for each in self.nodes[at + 1 :]) else "group"

    @staticmethod
    def _inside_combo(item: Item) -> bool:
        button = item.role in v.NAMED_BY_CONTENT and not item.popup and not item.web
        return button and any(each.role == "combo_box" for each in item.above())

    @staticmethod
    def _repeats_child(item: Item, node: Node) -> bool:
        links = [each for each in item.children if each.role == "link"]
        return item.role != "heading" and len(links) == 1 and node.name.strip(BULLETS) == links[0].name


def outline(roots: Sequence[Item], offscreen: bool) -> list[Node]:
    made = _Outline(offscreen)
    for root in roots:
        for child in root.children if root.role not in v.MENUS else [root]:
            if child.role:
                made.add(child, 0, "", False)
    labels = {address_of(obj) for obj in made.labels}
    names = {node.name for node in made.nodes if node.kind == "control" and node.role not in v.CELLS}
    for node in made.nodes:
        captions = node.role in ("label", "section", "static") and node.name in names
        if node.kind == "text" and (node.address in labels or captions):
            node.kind = "caption"
    return made.nodes
