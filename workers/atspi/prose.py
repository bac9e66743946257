"""The text of a part of a window, in reading order."""

import itertools

from ...protocol.atspi import ENTRIES
from . import vocabulary as v
from .walk import EMBEDDED, Item


def _parts(item: Item) -> list[str | Item]:
    """Its own words with each child in its place."""
    text = item.text
    if text and EMBEDDED not in text:
        return [text]
    if text and text.count(EMBEDDED) == len(item.children):
        pairs = itertools.zip_longest(text.split(EMBEDDED), item.children)
        return [part for pair in pairs for part in pair if part]
    # Chromium repeats the words between the embedded objects as children.
    if text and not any(child.role == "static" for child in item.children):
        return [text.replace(EMBEDDED, ""), *item.children]
    return list(item.children)


def content(item: Item) -> str:
    """What it holds, without its name: blocks on lines of their own, a row's cells between tabs."""
    if item.role == "password_text":
        return ""
    if item.value is not None:
        return item.value
    if item.role == "combo_box" and item.text is None:
        # GTK 4 shows the option in a label, after a hidden one that says "(None)".
        labels = [each.name for each in item.below() if each.role == "label" and not each.popup]
        return labels[-1] if labels else ""
    lines: list[str] = []
    run: str | None = None  # the line being built
    row = None
    editing = item.states & v.EDITABLE
    for part in _parts(item):
        if isinstance(part, str):
            run = (run or "") + part
            continue
        wrapped = item.role == "label" and part.role in v.NAMED_BY_CONTENT  # its name is the label's text
        said = _said(part) if part.role and not wrapped else ""
        if part.web and (part.role in v.INLINE or part.role in v.CONTROLS):
            apart = " " if run and said and part.role not in v.INLINE and not run[-1].isspace() else ""
            run = (run or "") + apart + said
        elif said or (editing and part.role) or part.role == "paragraph":
            if run is not None:
                lines.append(run.removesuffix("\n"))
            run = None
            # A browser keeps a block open with a line break, which is no line of its own.
            said = said.removesuffix("\n") if part.web else said
            if lines and (item.role == "table_row" or (part.row is not None and part.row == row)):
                lines[-1] += "\t" + said
            else:
                lines.append(said)
            row = part.row
    return "\n".join(lines if run is None else [*lines, run])


def _said(item: Item) -> str:
    if item.role in v.NAMED_BY_CONTENT and item.name:
        opened = (content(child) for child in item.children if child.role in v.MENUS)
        return "\n".join([item.name, *opened])
    if item.role in v.FIELDS or item.role in v.GAUGES or item.role in ENTRIES:
        return content(item)
    if item.role in ("page_tab", "menu") and not item.web:
        return "\n".join(filter(None, [item.name, content(item)]))
    if item.role == "image" and item.states & v.EDITABLE:
        return ""
    named = item.role in v.PROSE | v.CELLS | v.HEADERS or item.role in ("page_tab", "status_bar", "image")
    return content(item) or (item.name if named else "")


def text_of(item: Item) -> str:
    return content(item) if item.role in v.FIELDS else _said(item)
