"""Elements as an agent reads them."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from ...protocol.atspi import ENTRIES, Node

MAX_NAME, MAX_PROSE, MAX_VALUE = 100, 300, 200
Ref = Callable[[Node], str]


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def quoted(text: str) -> str:
    """As JSON, with all that is invisible escaped: an app's words can neither end their line nor pose as ours."""
    plain = json.dumps(text, ensure_ascii=False)
    if plain.isprintable():
        return plain
    return "".join(each if each.isprintable() else json.dumps(each)[1:-1] for each in plain)


def role_of(node: Node) -> str:
    """AT-SPI has renamed this role; its older versions say push_button."""
    return "button" if node.role == "push_button" else node.role


def _name(node: Node) -> str:
    return shortened(node.name, MAX_PROSE if node.kind == "text" else MAX_NAME)


def line(ref: str, node: Node) -> str:
    words = [ref, role_of(node)]
    if node.name:
        words.append(quoted(_name(node)))
    if node.value is not None:
        words.append(f"= {quoted(shortened(node.value, MAX_VALUE))}")
    obvious = node.role in ENTRIES or node.role == "spin_button"
    states = [state for state in node.states if not (obvious and state == "editable")]
    states += [f"{node.unread} more not read"] * bool(node.unread)
    if states:
        words.append(f"[{', '.join(states)}]")
    return " ".join(words)


def tree(nodes: Sequence[Node], shown: Sequence[Node], ref: Ref) -> list[str]:
    """The lines of `shown`, a part of `nodes`, each indented under those of its ancestors that are shown."""
    wanted, lines = {id(node) for node in shown}, []
    above: list[int] = []
    for node in nodes:
        while above and above[-1] >= node.depth:
            above.pop()
        if id(node) in wanted:
            lines.append(" " * len(above) + line(ref(node), node))
            above.append(node.depth)
    return lines


def record(ref: str, node: Node) -> dict[str, Any]:
    return {
        "ref": ref,
        "role": role_of(node),
        "name": _name(node),
        "value": node.value and shortened(node.value, MAX_VALUE),
        "states": list(node.states),
        "actions": list(node.actions),
        "box": node.box and {side: round(length) for side, length in node.box._asdict().items()},
        "unread": node.unread or None,
    }


def most_useful(nodes: Sequence[Node], limit: int) -> list[Node]:
    """At most `limit`, in their order. What is in view comes first, and a long list's rows crowd out nothing."""
    if len(nodes) <= limit:
        return list(nodes)
    costs, rows = [], 0
    for at, node in enumerate(nodes):
        rows = rows + 1 if node.record or node.role in ("table_cell", "icon", "list_item") else 0
        costs.append(("focused" not in node.states, "offscreen" in node.states, rows > limit // 8, at))
    return [nodes[at] for at in sorted(cost[-1] for cost in sorted(costs)[:limit])]
