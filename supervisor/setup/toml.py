"""Adding and removing one table of a TOML file, and leaving every other byte alone."""

import contextlib
import json
import re
import tomllib
from collections.abc import Iterator
from typing import Any

from . import text as texts


def parse(text: str) -> dict[str, Any]:
    """Raises ValueError."""
    return tomllib.loads(text.removeprefix("\ufeff"))


def _pairs(value: dict[str, Any]) -> list[str]:
    """Strings and lists of them are written as in JSON."""
    return [
        f"{key} = {json.dumps(each, ensure_ascii=False)}".replace("\x7f", "\\u007f")
        for key, each in value.items()
    ]


def _meaning(text: str, wanted: dict[str, Any], tries: Iterator[str]) -> str:
    """The first that reads as wanted, since what looks like a key may stand in a string or another table."""
    for attempt in tries:
        with contextlib.suppress(ValueError):
            if parse(attempt) == wanted:
                return attempt
    return text


def _additions(text: str, table: str, header: str, opening: str, value: dict[str, Any]) -> Iterator[str]:
    yield texts.append(text, "\n".join([header, *_pairs(value), ""]))
    # A table or array that is written inline takes no header after it.
    for found in re.finditer(rf"""{table}["']?\s*=\s*[{{\[]""", text):
        for comma in (", ", ""):
            yield texts.insert(text, found.end(), f"{opening}{{ {', '.join(_pairs(value))} }}{comma}")


def add(text: str, table: str, name: str, value: dict[str, Any]) -> str:
    """`name` must do as a bare key."""
    wanted = parse(text)
    wanted.setdefault(table, {})[name] = value
    return _meaning(text, wanted, _additions(text, table, f"[{table}.{name}]", f"{name} = ", value))


def add_item(text: str, array: str, value: dict[str, Any]) -> str:
    document = parse(text)
    items = document.get(array, [])
    for order in ([*items, value], [value, *items]):
        tries = _additions(text, array, f"[[{array}]]", "", value)
        if (added := _meaning(text, document | {array: order}, tries)) != text:
            return added
    return text


def _removals(text: str, table: str, name: str) -> Iterator[str]:
    key = rf"""["']?{re.escape(name)}["']?"""
    for header in re.finditer(rf"\[{table}\.{key}\]", text):
        # Line by line, so that the owner's comments stay.
        rest = text[: header.end()]
        body, *later = re.split(r"(?m)^(?=[ \t]*\[)", text[header.end() :], maxsplit=1)
        rest += re.sub(r'(?m)^[ \t]*\w+\s*=\s*(?:"(?:[^"\\]|\\.)*"|\[[^\]#]*\])[ \t]*(\r?\n)?', "", body)
        yield texts.cut_paragraph(rest + "".join(later), *header.span())
    for inline in re.finditer(rf"{key} = \{{[^{{}}]*\}}(, )?", text):
        yield text[: inline.start()] + text[inline.end() :]


def remove(text: str, table: str, name: str) -> str:
    """Unchanged if it is no longer written as `add` wrote it."""
    wanted = parse(text)
    del wanted[table][name]
    result = _meaning(text, wanted, _removals(text, table, name))
    if result == text and not wanted.pop(table):
        return _meaning(text, wanted, _removals(text, table, name))
    return result
