"""The field that has the keyboard, and what it holds."""

import asyncio

from ...protocol.atspi import ENTRIES, Field
from ...protocol.errors import CuctlError
from . import prose, reading
from . import vocabulary as v
from .app import MAX_TEXT, App, Obj, address_of
from .frames import Frame
from .walk import EMBEDDED, Walk

# The focus rests on these while it is on its way, or stays on them as well as on a field within.
VAGUE = v.DOCUMENTS | v.NAMELESS | {"frame", "panel", "dialog", "window", "combo_box"}


def _takes_text(role: str, states: int) -> bool:
    return role in ENTRIES or role == "terminal" or bool(states & v.EDITABLE)


async def focused(frame: Frame) -> Obj | None:
    app = frame.app
    await app.round_trip()
    if obj := app.focus:
        role, states = await asyncio.gather(app.role(obj), app.states(obj))
        here = not frame.place.siblings or [obj, *await app.ancestors(obj)][-1] in frame.roots
        if here and states & v.FOCUSED:
            if _takes_text(role, states):
                return obj
            if role not in VAGUE:
                return None
    shown = await reading.window(frame, "showing", 1.0)
    found = [
        item
        for item in shown.items.values()
        if item.states & v.FOCUSED and _takes_text(item.role, item.states)
    ]
    if not found and shown.cut:
        raise CuctlError("deadline_exceeded", "The app is too slow to say where its focus is. Try again.")
    found.sort(key=lambda item: (item.role != "password_text", -len(item.order)))
    return found[0].obj if found else None


async def _editor(app: App, obj: Obj, role: str, line: list[Obj]) -> Obj:
    """Writer focuses one paragraph at a time; the field is their document."""
    if role in ("paragraph", "heading") and line and await app.role(line[0]) == "document_text":
        return line[0]
    return obj


async def read(frame: Frame, obj: Obj, with_text: bool = True) -> Field:
    app = frame.app
    role, states, line = await asyncio.gather(app.role(obj), app.states(obj), app.ancestors(obj))
    if not states or states & v.DEFUNCT:
        raise CuctlError(
            "element_stale", "The field is gone. Call `elements` to see what the window holds now."
        )
    obj = await _editor(app, obj, role, line)
    roles = await asyncio.gather(*map(app.role, [obj, *line]))
    field = Field(
        address=address_of(obj),
        window=frame.place.window.id,
        role=roles[0],
        password=role == "password_text",
        editable=bool(states & v.EDITABLE),
        multi_line=bool(states & v.MULTI_LINE) or roles[0] in v.DOCUMENTS,
        web="document_web" in roles,
        terminal=role == "terminal",
        partial=roles[0] == "document_text",
    )
    if with_text and not field.password:
        await _fill(app, obj, field)
    return field


async def _fill(app: App, obj: Obj, field: Field) -> None:
    selections = app.call(obj, "Text", "GetNSelections")
    text = await app.text(obj)
    if text is None or EMBEDDED in text:
        roots = await Walk(app, "every_row", 2.0, MAX_TEXT).run([obj], web=field.web)
        field.text = prose.content(roots[0]) if roots else ""
    else:
        field.text = await app.without_placeholder(obj, text) if field.web else text
        span = await selections and await app.call(obj, "Text", "GetSelection", "i", 0)
        offsets = list(span or ())
        if app.quirks.utf16_offsets:
            units = text.encode("utf-16-le")
            offsets = [len(units[: 2 * it].decode("utf-16-le", "ignore")) for it in offsets]
        ends = [min(it, len(field.text)) for it in offsets]
        field.selection = (min(ends), max(ends)) if ends and ends[0] != ends[1] else None
    # A rich editor stores some spaces as no-break ones.
    if field.web and "\xa0" in field.text and await app.is_rich(obj):
        field.text = field.text.replace("\xa0", " ")
    field.length = len(field.text)
