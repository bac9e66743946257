"""What all sessions of one compositor share."""

import asyncio
import contextlib
import os
import time
from collections.abc import AsyncIterator
from typing import Any

from ..protocol import marker
from ..protocol.compositor import GetDesktop
from ..protocol.errors import CuctlError
from . import badge
from .audit import Audit
from .instances import Instance
from .lease import Lease
from .lock import Lock
from .policy import PolicyFile
from .pool import WORKERS, Pool
from .session import Session

REVIEW_S = 0.1
PING_S = 1.0


class Hub:
    def __init__(self, instance: Instance, pool: Pool, policy: PolicyFile) -> None:
        self.instance = instance
        self.runtime = instance.runtime
        self.pool = pool
        self.policy = policy
        self.lease = Lease(self.runtime)
        self.lock = Lock(pool, desk=instance.desk is not None)
        self.audit = Audit(pool)
        self.sessions: set[Session] = set()

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator["Hub"]:
        async with self.pool.running(), asyncio.TaskGroup() as tasks:
            chores = [
                tasks.create_task(self.audit.write_forever()),
                tasks.create_task(self._mind_lease(tasks)),
            ]
            if not self.instance.desk:  # nobody watches a desk
                chores.append(tasks.create_task(badge.show_forever(self.lease, self.pool)))
            yield self
            # Calls that were cancelled are still letting go; leaving now would look like a crash.
            await self.pool.drained("input")
            for chore in chores:
                chore.cancel()

    async def _mind_lease(self, tasks: asyncio.TaskGroup) -> None:
        """With no lease there is nothing to mind, and nothing wakes us."""
        granted = asyncio.Event()
        self.lease.listeners.append(lambda tenure: granted.set() if tenure else granted.clear())
        pinged = 0.0
        while await granted.wait():
            self.lease.review(self.policy.current.lease_idle_s)
            if time.monotonic() - pinged > PING_S:
                pinged = time.monotonic()
                self.policy.refresh()
                tasks.create_task(self.pool.ping("guardian"))
            await asyncio.sleep(REVIEW_S)

    async def status(self, asker: Session | None = None) -> dict[str, Any]:
        self.policy.refresh()
        self.lease.review(self.policy.current.lease_idle_s)
        await asyncio.gather(*(self.pool.ready(name) for name in WORKERS), return_exceptions=True)
        compositor: dict[str, Any] = {"name": self.instance.compositor}
        lock = "unknown"
        try:
            desktop = await self.pool.ask(GetDesktop())
            compositor["version"] = desktop.version
            lock = (await self.lock.read(desktop)).state
        except CuctlError as error:
            compositor["error"] = error.detail
        workers = self.pool.workers.values()
        return {
            "supervisor": {"pid": os.getpid(), "clients": len(self.sessions)},
            "desk": self.instance.desk,
            "workers": {
                each.name: {
                    "pid": each.process and each.process.pid,
                    "restarts": each.restarts,
                    "error": each.failure,
                }
                for each in workers
            },
            "compositor": compositor,
            "capabilities": sorted({name for each in workers for name in each.capabilities}),
            "lease": self.lease.status(asker),
            "stop": self.runtime.stopped(),
            "input_dirty": marker.abandoned(self.runtime),
            "lock": lock,
            "policy": self.policy.status(),
            "audit": self.audit.status(),
        }
