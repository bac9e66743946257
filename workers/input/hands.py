"""The only way input goes down: under the marker, heard by the guardian, and never after a stop."""

import asyncio
import contextlib
import os
import socket
import time
from collections.abc import AsyncIterator, Iterable

from ...protocol import marker
from ...protocol.channel import Link
from ...protocol.errors import CuctlError, stopped
from ...protocol.input import BEAT, BEAT_S, heartbeat_address
from ...protocol.process import Process
from ..wayland.devices import Devices

POLL_S = 0.005  # how often a pause looks at the stop flag
CONFIRM_S = 1.0  # how long a cancelled request waits for its release to be taken


class Hands:
    def __init__(self, link: Link, devices: Devices) -> None:
        self.devices = devices
        self.stirred = 0.0  # when input last went out that may move the focus within a window
        self._runtime = link.runtime
        self._me = Process.of(os.getpid())
        self._guardian = heartbeat_address(link.config.private)
        self._beats = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK)
        self._turn = asyncio.Lock()
        self._named = marker.Marker(writer=self._me)
        self._keys: list[int] = []
        self._buttons: list[int] = []
        self._modifiers = False
        self._sent = False
        self._releasing: asyncio.Task[None] | None = None

    @contextlib.asynccontextmanager
    async def holding(self, keys: Iterable[int] = (), buttons: Iterable[int] = ()) -> AsyncIterator[None]:
        """Inside, those keys and buttons may go down. However it ends, all come up."""
        keys = sorted(set(keys))
        await self._turn.acquire()
        try:
            self._sent = False
            self.check_stop()
            if not self._beat(True):
                raise CuctlError(
                    "worker_lost", "The guardian is being replaced, so nothing was sent. Try again."
                )
            self._named = marker.Marker(
                writer=self._me, keys=keys, buttons=sorted(set(buttons)), modifiers=bool(keys)
            )
            if keys or self._named.buttons:
                marker.write(self._runtime, self._named)
        except BaseException:
            self._beat(False)
            self._turn.release()
            raise
        beating = asyncio.create_task(self._keep_beating())
        try:
            yield
        except BaseException as error:
            if isinstance(error, CuctlError) and self._sent:
                error.extra["may_have_sent"] = True
            await asyncio.wait([self._let_go(beating)], timeout=CONFIRM_S)
            raise
        await asyncio.shield(self._let_go(beating))

    async def released(self) -> None:
        async with self._turn:
            pass

    def check_stop(self) -> None:
        if self._runtime.stopped():
            raise stopped()

    def sending(self) -> None:
        """Call before any input that is not a release."""
        self.check_stop()
        self._sent = True

    def key(self, code: int, down: bool) -> None:
        self._track(code, down, self._named.keys, self._keys)
        self.devices.key(code, down)
        self.devices.connection.flush()

    def tap(self, strokes: list[tuple[int, int]]) -> None:
        """Each is a key code and a modifier mask. All go in one write, so a stalled app repeats none."""
        assert all(code in self._named.keys for code, _ in strokes), "the marker must name what goes down"
        self.sending()
        # The first mask is always sent: a focus change gives the app the owner's Caps Lock and layout group.
        last = None
        for code, mask in strokes:
            if mask != last:
                self.devices.modifiers(last := mask)
            self.devices.key(code, True)
            self.devices.key(code, False)
        self._modifiers = self._modifiers or bool(last)
        self.devices.connection.flush()

    def button(self, code: int, down: bool) -> None:
        self._track(code, down, self._named.buttons, self._buttons)
        self.stirred = time.monotonic()
        self.devices.button(code, down)
        self.devices.connection.flush()

    def modifiers(self, mask: int) -> None:
        """Pressing a modifier's key does not set it: a virtual keyboard reports its own state."""
        if mask:
            assert self._named.modifiers
            self.sending()
        self._modifiers = bool(mask)
        self.devices.modifiers(mask)

    async def pause(self, seconds: float) -> None:
        self.devices.connection.flush()
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            await asyncio.sleep(min(left, POLL_S))
            self.check_stop()

    def _track(self, code: int, down: bool, named: list[int], held: list[int]) -> None:
        if down:
            assert code in named, "the marker must name what goes down"
            self.sending()
            held.append(code)
        else:
            held.remove(code)

    def _let_go(self, beating: asyncio.Task[None]) -> asyncio.Task[None]:
        """The task outlives its request when the compositor hangs, and keeps the next request waiting."""
        self.devices.release(reversed(self._keys), self._buttons, self._modifiers)
        self._keys, self._buttons, self._modifiers = [], [], False

        async def confirm() -> None:
            await self.devices.connection.sync()
            if self._named.keys or self._named.buttons:
                marker.clear(self._runtime)
            beating.cancel()
            self._beat(False)
            self._turn.release()

        self._releasing = asyncio.create_task(confirm())
        return self._releasing

    async def _keep_beating(self) -> None:
        while True:
            await asyncio.sleep(BEAT_S)
            self._beat(True)

    def _beat(self, holding: bool) -> bool:
        """A datagram is in the guardian's queue when `sendto` returns, so it outlives a SIGKILL of ours."""
        try:
            self._beats.sendto(BEAT.pack(*self._me, holding), self._guardian)
        except OSError:
            return False
        return True
