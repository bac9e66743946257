"""What a tool gives back."""

import json
import re
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ..protocol.compositor import Window
from ..protocol.errors import IN_DOUBT

Json = dict[str, Any]
Observed = Literal[
    "sent", "focused", "opened", "closed", "changed", "unchanged", "pending", "interrupted", "timeout", "uncertain"
]  # fmt: skip
Reason = Literal["synthetic_input", "clipboard_paste", "accessibility_action_unasserted", "not_accessible"]
# An empty string under one of these is an answer, not an absence.
MEANT_EMPTY = ("actual", "text", "value")
# JSON leaves these as they are, but they steer a terminal, end a line or turn text round.
STEERING = re.compile("[\x80-\x9f\u2028-\u202e\u2066-\u2069]")


def unverified(reason: Reason = "synthetic_input") -> Json:
    return {"state": "unverified", "reason": reason}


def read_back(name: str, actual: Any, as_meant: bool) -> Json:
    """The only way to say `verified`: `actual` is what the app or compositor reported afterwards."""
    return {"state": "verified" if as_meant else "mismatch", "property": name, "actual": actual}


@dataclass
class Outcome:
    """What an action returns. The framework adds `changes` and any screenshot."""

    observed: Observed = "sent"
    verification: Json = field(default_factory=unverified)
    accepted: bool | None = True
    window: Window | None = None  # the one acted on, whose elements are looked at for changes
    extra: Json = field(default_factory=dict)

    @property
    def went_wrong(self) -> bool:
        return self.observed in IN_DOUBT or self.verification["state"] == "mismatch"


class Image(NamedTuple):
    data: bytes
    mime_type: str


def compact(value: Any) -> Any:
    """Without empty fields."""
    if isinstance(value, list):
        return [compact(each) for each in value]
    if not isinstance(value, dict):
        return value
    fields = ((key, compact(each)) for key, each in value.items())
    return {
        key: each
        for key, each in fields
        if each not in (None, "", [], {}) or key == "accepted" or (each == "" and key in MEANT_EMPTY)
    }


@dataclass
class Result:
    """A tool that only looks may also return just the dict, or the text."""

    body: Json | str
    images: list[Image] = field(default_factory=list)
    error: bool = False
    went_wrong: bool = False  # not refused, but not as meant either

    def text(self) -> str:
        if isinstance(self.body, str):
            return self.body
        text = json.dumps(compact(self.body), separators=(",", ":"), ensure_ascii=False)
        return STEERING.sub(lambda found: json.dumps(found[0])[1:-1], text)
