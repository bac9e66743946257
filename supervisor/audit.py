"""Getting each call's line into the audit log."""

import asyncio
import contextlib
import json
import secrets
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from ..protocol.audit import Append
from ..protocol.errors import CuctlError
from ..protocol.runtime import audit_path
from .pool import Pool

FORMAT = 1
WAIT_S = 3.0  # long enough to replace a frozen worker
BACKLOG = 10_000


class Audit:
    def __init__(self, pool: Pool) -> None:
        self.listeners: list[Callable[[dict[str, Any]], None]] = []
        self._pool = pool
        self._last_error: str | None = None
        self._queue: asyncio.Queue[tuple[str, asyncio.Event]] = asyncio.Queue(BACKLOG)

    def status(self) -> dict[str, Any]:
        return {"path": audit_path(), "last_error": self._last_error}

    async def record(self, entry: dict[str, Any]) -> None:
        """Waits for the write, so that an answered call has its line. It never fails the call."""
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        entry = {"v": FORMAT, "id": secrets.token_hex(6), "time": now, **entry}
        for listener in list(self.listeners):
            listener(entry)
        written = asyncio.Event()
        try:
            self._queue.put_nowait((json.dumps(entry, separators=(",", ":")), written))
        except asyncio.QueueFull:
            self._last_error = "The audit worker is too far behind; lines were dropped."
            return
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(written.wait(), WAIT_S)

    async def write_forever(self) -> None:
        while True:
            line, written = await self._queue.get()
            await self._write(line)
            written.set()

    async def _write(self, line: str) -> None:
        again = False
        while True:
            try:
                await self._pool.ask(Append(line=line, again=again))
            except CuctlError as error:
                if error.code == "upstream_error" or again:
                    self._last_error = error.detail
                if error.code != "upstream_error":
                    await asyncio.sleep(0.1 * again)
                    again = True
                    continue
            return
