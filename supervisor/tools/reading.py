"""Reading a window: its elements, and its text."""

from typing import Literal

from pydantic import Field

from ...protocol.atspi import Node, Text, Tree
from ...protocol.errors import CuctlError
from .. import ocr
from ..arguments import Arguments
from ..call import Call
from ..elements import ElementTarget, NotAccessible, asking, matching, resolve, showing, watching
from ..elements.refs import ref_for
from ..elements.targets import READ_S, Role, WindowName
from ..results import Json
from .definition import tool

SEARCH_S = 8.0


class ElementsArguments(Arguments):
    window: WindowName = None
    role: Role = None
    name: str | None = Field(None, description="part of a name")
    all: bool = Field(False, description="labels too")
    limit: int = Field(150, ge=1, le=5000)
    format: Literal["text", "json"] = "text"


def _wanted(tree: Tree, args: ElementsArguments) -> list[Node]:
    if args.name or args.role:
        return [
            node
            for node in tree.nodes
            if matching.has_role(node, args.role)
            and matching.fit(node, args.name or None) != matching.Fit.NONE
            and (args.all or args.role or node.kind != "caption")
        ]
    return [it for it in tree.nodes if args.all or it.kind in ("control", "group") or it.role == "heading"]


@tool("List elements", "look")
async def elements(call: Call, args: ElementsArguments) -> Json | str:
    """List a window's controls as a tree, with refs, values and states."""
    window, details = call.window(args.window), args.format == "json"
    tree = await watching.ready_tree(call, window, READ_S, details, page_s=1.0)
    nodes = _wanted(tree, args)
    if args.name and not nodes and not matching.is_whole(tree, args.name):
        tree = await asking.tree(call, window, "every_row", SEARCH_S)
        nodes = _wanted(tree, args)
    if not (args.name or args.role):
        watching.note_seen(call, window, tree)
    shown = showing.most_useful(nodes, args.limit)
    more = None
    if len(shown) < len(nodes):
        more = f"{len(nodes) - len(shown)} more: narrow with role or name, or raise limit"
    elif not matching.is_whole(tree, args.name):
        more = "only part of this large window was read: narrow with name, or scroll"
    if tree.loading:
        more = "; ".join(filter(None, ["the page has not loaded yet", more]))

    def ref(node: Node) -> str:
        return ref_for(call, window.id, node)

    if details:
        return {
            "elements": [showing.record(ref(node), node) for node in shown],
            "count": len(shown),
            "more": more,
        }
    lines = showing.tree(tree.nodes, shown, ref) or ["(none: try all=true, fewer filters, or `screenshot`)"]
    return "\n".join(lines + [f"({more})"] * bool(more))


class ReadTextArguments(ElementTarget):
    offset: int = Field(0, ge=0)
    limit: int = Field(8000, ge=1, le=100_000, description="characters")


async def _text(call: Call, args: ReadTextArguments) -> Text:
    if not args.names_element:
        return await watching.text(call, call.window(args.window))
    element = await resolve(call, args, enabled=False)
    if element.role == "password_text":
        raise CuctlError(
            "secret_field", "A password field is never read. Ask the owner if you need its text."
        )
    return await watching.text(call, element.window, element.node.address)


@tool("Read text", "look")
async def read_text(call: Call, args: ReadTextArguments) -> Json:
    """Read the text of an element, or of a whole window, in pages."""
    source: Json = {}
    try:
        found = await _text(call, args)
    except NotAccessible:
        if args.names_element:
            raise
        found, source = Text(text=ocr.text_of(await ocr.read(call, call.window(args.window)))), ocr.SOURCE
    end = args.offset + args.limit
    return {
        "text": found.text[args.offset : end],
        "length": len(found.text),
        "next_offset": end if end < len(found.text) else None,
        "incomplete": "Too large to read whole: scroll, or read one element." if found.cut else None,
        **source,
    }
