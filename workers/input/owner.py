"""Noticing the owner's own keys and pointer.

niri counts physical input and our pointer as activity, but neither our keyboard nor IPC. So activity
outside our own pointer bursts is the owner's.
"""

import asyncio
import contextlib
import math
import time
from collections.abc import Iterator
from typing import Any

from pywayland.protocol.ext_idle_notify_v1 import ExtIdleNotifierV1

from ...protocol.channel import Link
from ...protocol.input import AwaitStillness, OwnerMoved
from ...protocol.messages import Done
from ..wayland.connection import Connection

# Activity is only reported after this much stillness, so it also extends each burst of ours.
IDLE_S = 0.05
LATE_S = 0.25  # how late the compositor may be in reporting that stillness


class Owner:
    def __init__(self, link: Link, connection: Connection) -> None:
        self._link = link
        self._connection = connection
        self._bursting = False
        self._idle = False
        self._active = False  # the current activity is the owner's
        self._last = -math.inf
        self._doubt: asyncio.Task[None] | None = None
        # Version 1 would go silent while a video inhibits idling.
        version = connection.globals.get(ExtIdleNotifierV1.name, (0, 0))[1]
        self.watching = link.config.compositor == "niri" and version >= 2
        if self.watching:
            self._notifier = connection.bind(ExtIdleNotifierV1, 2)
            self._watch = self._notifier.get_input_idle_notification(round(IDLE_S * 1000), connection.seat)
            self._watch.dispatcher["idled"] = self._idled
            self._watch.dispatcher["resumed"] = self._resumed
            self._expect_stillness()

    @contextlib.contextmanager
    def our_burst(self) -> Iterator[None]:
        self._bursting = True
        if self._doubt:
            self._doubt.cancel()
        try:
            yield
        finally:
            self._bursting = False
            if self.watching:
                self._expect_stillness()

    async def stillness(self, request: AwaitStillness) -> Done:
        await self._connection.sync()
        while self._active or time.monotonic() < self._last + request.seconds:
            await asyncio.sleep(0.01)
        return Done()

    def _expect_stillness(self) -> None:
        """Activity that began within our burst and outlasts it is the owner's."""

        async def check() -> None:
            await asyncio.sleep(IDLE_S + LATE_S)
            # A busy compositor runs an overdue timer in the turn of the first round trip at the latest.
            await self._connection.sync()
            await self._connection.sync()
            if not self._idle:
                self._notice()

        self._doubt = asyncio.create_task(check())

    def _notice(self) -> None:
        self._active = True
        self._link.emit(OwnerMoved())

    def _resumed(self, _: Any) -> None:
        self._idle = False
        if not self._bursting:
            self._notice()

    def _idled(self, _: Any) -> None:
        if self._active:
            self._last = time.monotonic() - IDLE_S
        self._idle, self._active = True, False
