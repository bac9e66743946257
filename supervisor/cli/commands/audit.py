"""`cuctl audit`."""

import json as json_module
import re
import sys
import time
from collections import deque
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Annotated

from cyclopts import Parameter, validators

from ....protocol.errors import CuctlError
from ....protocol.runtime import audit_path
from ...audit_reading import AuditReader, Entry
from .. import lines
from ..app import app

FOLLOW_S = 0.2
UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
WENT_WELL = ("ok", "sent", "focused", "opened", "closed", "changed", "unchanged", "pending")


def _start(since: str) -> datetime:
    try:
        if ago := re.fullmatch(r"(\d+) ?([smhd])", since.strip().lower()):
            return datetime.now().astimezone() - timedelta(seconds=int(ago[1]) * UNITS[ago[2]])
        return datetime.fromisoformat(since.strip()).astimezone()
    except (ValueError, OverflowError):
        raise CuctlError(
            "invalid_argument",
            f"{since!r} is no time. Write 90s, 10m, 2h, 7d, 2030-01-31 or '2030-01-31 14:00'.",
        ) from None


@app.command
def audit(
    *,
    desk: str | None = None,
    client: str | None = None,
    tool: str | None = None,
    outcome: str | None = None,
    failed: bool = False,
    since: str | None = None,
    last: Annotated[int | None, Parameter(alias="-n", validator=validators.Number(gte=0, lt=1 << 31))] = None,
    follow: Annotated[bool, Parameter(alias="-f")] = False,
    json: bool = False,
) -> None:
    """Show what agents have called, oldest first.

    Parameters
    ----------
    desk
        Only calls on this desk.
    client
        Only those of clients whose name has this in it.
    tool
        Only those of this tool.
    outcome
        Only those that ended so, such as app_denied.
    failed
        Only those that were refused, cut short or not as meant.
    since
        Only from this time on: 10m, 2h, 7d, or a date with an optional time.
    last
        Only this many, the newest. With --follow it is 10 unless you give --since.
    follow
        Go on as calls come.
    json
        The log's own entries, one a line.
    """
    start = None if since is None else _start(since)
    exact = {"desk": desk, "tool": tool and tool.lower(), "outcome": outcome and outcome.lower()}

    def wanted(entry: Entry) -> bool:
        return (
            all(value in (None, entry.get(name)) for name, value in exact.items())
            and (client or "").casefold() in entry["client"].casefold()
            and (not failed or entry["outcome"] not in WENT_WELL or entry.get("verification") == "mismatch")
            and (not start or (lines.moment(entry) or start) >= start)
        )

    def show(entries: Iterable[Entry]) -> int:
        count = 0
        for entry in entries:
            print(json_module.dumps(entry) if json else lines.call_line(entry, "%F %T"))
            count += 1
        sys.stdout.flush()
        return count

    reader = AuditReader()
    if last is None and follow and not start:
        last = 10
    found = filter(wanted, reader.entries())
    if not show(found if last is None else deque(found, last)) and not follow:
        print(f"No such calls are in {lines.inert(audit_path())}.", file=sys.stderr)
    if reader.damaged:
        print(f"Damaged lines skipped: {reader.damaged}.", file=sys.stderr)
    while follow:
        time.sleep(FOLLOW_S)
        show(filter(wanted, reader.entries()))
