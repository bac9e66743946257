"""One connected agent."""

import asyncio
import re
from datetime import UTC, datetime
from typing import Any, TypeVar

from ..protocol.compositor import Desktop
from ..protocol.process import lineage

T = TypeVar("T")


def safe_name(name: str) -> str:
    """A client chooses its own name, and we show it in notifications, bars and logs."""
    return re.sub(r"[^A-Za-z0-9 ._+@-]", "_", name[:64]) or "unknown"


class Session:
    def __init__(self, pid: int, observe_only: bool = False) -> None:
        self.client = "unknown"
        self.pid = pid  # of its bridge
        self.started = datetime.now(UTC).isoformat(timespec="seconds")
        self.ancestors = frozenset(lineage(pid))
        self.observe_only = observe_only
        # Its actions queue here in arrival order. The lease keeps other sessions' actions out.
        self.turn = asyncio.Lock()
        self.seen: Desktop | None = None  # what `changes` are counted from
        self.left_in: int | None = None  # the window that had focus after its last action
        self.lease_ended: str | None = None  # how its last lease did
        self._state: dict[type, Any] = {}

    def state(self, kind: type[T]) -> T:
        """This session's one `kind()`: its refs, say, or its screenshots."""
        if kind not in self._state:
            self._state[kind] = kind()
        return self._state[kind]

    def describe(self) -> dict[str, Any]:
        return {"client": self.client, "pid": self.pid, "started": self.started}
