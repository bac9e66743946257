"""Audit entries as a person reads them."""

import contextlib
import json
from datetime import datetime

from ..audit_reading import Entry


def inert(text: str) -> str:
    """One line, in which nothing steers a terminal or turns the text round."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def moment(entry: Entry) -> datetime | None:
    """In local time."""
    with contextlib.suppress(ValueError, OverflowError):
        return datetime.fromisoformat(entry["time"]).astimezone()
    return None


def _argument(value: object) -> str:
    match value:
        case {"length": int(length)}:
            return f"<{length}>"
        case list():
            return f"[{', '.join(map(_argument, value))}]"
        case dict():
            return f"{{{_arguments(value)}}}"
    return json.dumps(value, ensure_ascii=False)


def _arguments(given: object) -> str:
    return (
        " ".join(f"{name}={_argument(each)}" for name, each in given.items())
        if isinstance(given, dict)
        else ""
    )


def agent(client: object, desk: object) -> str:
    return f"{client} [{desk}]" if desk else str(client)


def call_line(entry: Entry, clock: str) -> str:
    """`clock` is a format for strftime."""
    when = moment(entry)
    notes = [
        entry.get("verification") in ("verified", "mismatch") and entry["verification"],
        "window" in entry and f"in window {entry['window']}",
        entry.get("may_have_sent") and "may have sent input",
        entry.get("in_batch") and "in a batch",
        "duration_ms" in entry and f"{entry['duration_ms']} ms",
    ]
    parts = [
        when.strftime(clock) if when else "?",
        agent(entry["client"], entry.get("desk")),
        f"{entry['tool']} {_arguments(entry.get('arguments'))}".rstrip(),
        f"-> {', '.join([entry['outcome'], *filter(None, notes)])}",
    ]
    return inert("  ".join(parts))
