"""Keeping the badge in step with the lease."""

import asyncio
import contextlib
import os

from ..protocol.badge import ShowBadge
from ..protocol.errors import CuctlError
from . import niri_config
from .lease import Lease
from .pool import Pool

REPEAT_S = 1.0  # a worker that was replaced knows nothing


async def show_forever(lease: Lease, pool: Pool) -> None:
    """No call waits for this, and a badge that fails fails none."""
    changed = asyncio.Event()
    lease.listeners.append(lambda _: changed.set())
    while await changed.wait():
        changed.clear()
        request = ShowBadge(client=None)
        if lease.tenure and not lease.tenure.pending:
            request.client = lease.tenure.session.client
            request.stop_key = await asyncio.to_thread(niri_config.stop_key, os.environ)
        while True:
            with contextlib.suppress(CuctlError):
                await pool.ask(request)
            with contextlib.suppress(TimeoutError):
                # Python 3.11's wait_for would swallow the cancellation that comes with a last lease's end.
                async with asyncio.timeout(REPEAT_S if request.client else None):
                    await changed.wait()
                break
