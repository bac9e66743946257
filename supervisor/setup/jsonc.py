"""Adding and removing one member of JSON with comments, and leaving every other byte alone."""

import json
import re
from typing import Any, NamedTuple

from . import text as texts

_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'
# The group takes what stays, in long runs: Claude Code's file can be many megabytes.
# No possessive quantifiers, which Debian 12's Python gets wrong.
_COMMENT = re.compile(rf'\A\ufeff|((?:{_STRING}|[^"/]+){{1,999}})|//[^\r\n]*|/\*.*?\*/', re.DOTALL)
_LAST_COMMA = re.compile(rf'((?:{_STRING}|[^",]+|,(?!\s*[}}\]])){{1,999}})|,')
_GAP = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    start: int
    value: int
    end: int


def _blank(pattern: re.Pattern[str], text: str) -> str:
    """Places and line numbers stay as they were."""
    return pattern.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), text)


def _plain(text: str) -> str:
    return _blank(_LAST_COMMA, _blank(_COMMENT, text))


def _past_gap(plain: str, at: int) -> int:
    return gap.end() if (gap := _GAP.match(plain, at)) else at


def _members(plain: str, brace: int) -> dict[str, _Member]:
    found, at = {}, _past_gap(plain, brace + 1)
    while plain[at] != "}":
        name, value = _DECODER.raw_decode(plain, at)
        value = _past_gap(plain, value)
        found[name] = _Member(at, value, _DECODER.raw_decode(plain, value)[1])
        at = _past_gap(plain, found[name].end)
    return found


def parse(text: str) -> dict[str, Any]:
    """An empty file is an empty object. Raises ValueError."""
    plain = _plain(text)
    try:
        document = json.loads(plain) if plain.strip() else {}
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno} is not valid JSON ({error.msg})") from None
    if not isinstance(document, dict):
        raise ValueError("it does not hold a JSON object")
    return document


def add(text: str, table: str, name: str, value: dict[str, Any]) -> str:
    """It goes in first, where no comma has to be put before a comment of the owner's."""
    plain = _plain(text)
    if not plain.strip():
        return texts.append(text, json.dumps({table: {name: value}}, indent=2, ensure_ascii=False) + "\n")
    brace = plain.index("{")
    members = _members(plain, brace)
    step = (texts.indent_at(text, min(members.values()).start) if members else None) or "  "
    outer = ""
    if table in members:
        brace, outer = members[table].value, texts.indent_at(text, members[table].start) or ""
        members = _members(plain, brace)
    else:
        name, value = table, {name: value}
    comma, line = "," if members else "", texts.next_line(text, brace + 1)
    if line is None and members:
        return texts.insert(text, brace + 1, json.dumps({name: value}, ensure_ascii=False)[1:-1] + comma)
    lines = json.dumps({name: value}, indent=step, ensure_ascii=False).split("\n")[1:-1]
    member = "\n".join(outer + each for each in lines) + f"{comma}\n"
    return texts.insert(text, line, member) if line else texts.insert(text, brace + 1, f"\n{member}{outer}")


def remove(text: str, *path: str) -> str:
    """Unchanged if the member holds a comment, which would be lost with it."""
    plain, uncommented = _plain(text), _blank(_COMMENT, text)
    member = _Member(0, plain.index("{"), 0)
    for name in path:
        member = _members(plain, member.value)[name]
    start, end = member.start, member.end
    if text[start:end] != uncommented[start:end]:
        return text
    after, before = len(uncommented) - len(uncommented[end:].lstrip()), len(uncommented[:start].rstrip()) - 1
    if text[after] == ",":
        return texts.cut(text[:after] + text[after + 1 :], start, end)
    text = texts.cut(text, start, end)
    if text[before] == ",":
        return text[:before] + text[before + 1 :]
    return text[: before + 1] + re.sub(r"\A\s+(?=\})", "", text[before + 1 :])
