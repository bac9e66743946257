"""A tool's arguments: reading what models send, the flat schema, and what the audit log may keep."""

import contextlib
import functools
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from ..protocol.errors import CuctlError
from .call import Call

LEAKED_TAG = re.compile(r"</(\w+:)?(parameter|invoke|function_calls|tool_call|arg_value)>\s*$")
MAX_PROBLEMS = 5
MAX_VALUES = 50_000  # in one message; the largest batch has 30,000


@dataclass(frozen=True)
class Spelled:
    """`Annotated[str, Spelled(test)]`: the log keeps the string, or each of a list, if it is our own word."""

    test: Callable[[Call, str], object]


def _flat(node: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """No references, unions or null types, which several clients reject; no titles or bounds, which cost tokens."""
    if "anyOf" in node:
        node = next(each for each in node["anyOf"] if each.get("type") != "null") | node
    described = {"description": node["description"]} if "description" in node else {}
    if "$ref" in node:
        node = definitions[node["$ref"].rpartition("/")[2]]
    flat = {key: node[key] for key in ("type", "enum", "required") if key in node} | described
    if "items" in node:
        flat["items"] = _flat(node["items"], definitions)
    if "properties" in node:
        flat["properties"] = {name: _flat(each, definitions) for name, each in node["properties"].items()}
    return flat


def crowded(line: bytes) -> bool:
    """Whether this JSON has too many values. Parsing millions would hold up every other agent for seconds."""
    if len(line) <= MAX_VALUES:
        return False
    parts = line.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"', 4 * MAX_VALUES)
    outside_strings = b"".join(parts[::2])
    return len(parts) > 4 * MAX_VALUES or sum(map(outside_strings.count, b",[")) > MAX_VALUES


def _as_meant(value: Any, kind: str | None) -> Any:
    if isinstance(value, str) and kind in ("array", "object"):
        if crowded(value.encode()):
            raise ValueError(f"a string holds over {MAX_VALUES:,} values; send less at once")
        with contextlib.suppress(ValueError, RecursionError):
            if isinstance(parsed := json.loads(value), list | dict):
                return parsed
        return [value] if kind == "array" else value
    if isinstance(value, bool) and kind == "string":
        return str(value).lower()
    if isinstance(value, str) and LEAKED_TAG.search(value[-200:]):
        raise ValueError("a string ends in a tool-call tag; send it again without the tag")
    return value


class Arguments(BaseModel):
    """Checks across fields go in a pydantic `model_validator` that raises ValueError."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)

    @classmethod
    @functools.cache
    def flat_schema(cls) -> dict[str, Any]:
        full = cls.model_json_schema()
        full.pop("description", None)
        return _flat(full, full.get("$defs", {}))

    @model_validator(mode="before")
    @classmethod
    def _forgive(cls, given: Any) -> Any:
        """Models send nulls for what they omit, and JSON inside strings."""
        if not isinstance(given, dict):
            return given
        kinds = {name: each.get("type") for name, each in cls.flat_schema()["properties"].items()}
        return {name: _as_meant(value, kinds.get(name)) for name, value in given.items() if value is not None}

    @classmethod
    def read(cls, given: dict[str, Any]) -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            problems = [
                f"{'.'.join(str(part)[:40] for part in each['loc'])}: ".lstrip(": ")
                + ("no such argument" if each["type"] == "extra_forbidden" else each["msg"])
                for each in error.errors()[:MAX_PROBLEMS]
            ]
            said = "; ".join(problems).replace("Value error, ", "")
            names = ", ".join(cls.flat_schema()["properties"]) or "none"
            raise CuctlError("invalid_argument", f"{said}. Arguments: {names}.") from None

    def for_audit(self, call: Call) -> dict[str, Any]:
        """Numbers, flags and our own words as they are; of anything else, the length."""
        kept = {}
        for name in sorted(self.model_fields_set):
            info = type(self).model_fields[name]
            schema = self.flat_schema()["properties"].get(info.alias or name, {})
            words = schema.get("items", schema).get("enum", ())
            tests = [each.test for each in info.metadata if isinstance(each, Spelled)]
            kept[info.alias or name] = _redacted(call, getattr(self, name), words, tests)
        return kept


def _redacted(call: Call, value: Any, words: list[str], tests: list[Callable[[Call, str], object]]) -> Any:
    if isinstance(value, Arguments):
        return value.for_audit(call)
    if isinstance(value, list):
        return [_redacted(call, each, words, tests) for each in value]
    if isinstance(value, str) and (value in words or any(test(call, value) for test in tests)):
        return value
    return value if isinstance(value, int | float | None) else {"length": len(value)}


class ActionArguments(Arguments):
    screenshot: bool = False
