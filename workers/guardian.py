"""The guardian lets go of held input when the input worker cannot. niri itself would repeat a key for ever."""

import asyncio
import contextlib
import logging
import os
import socket
import sys
import time

from ..protocol import marker
from ..protocol.channel import Link
from ..protocol.input import BEAT, BEAT_S, heartbeat_address
from ..protocol.process import Process, lineage
from ..protocol.runtime import Runtime
from .wayland.connection import Connection
from .wayland.devices import Devices

SILENCE_S = 0.3
STARVED_S = 5.0  # the patience for a silent worker that is only waiting for a CPU


async def release_abandoned(runtime: Runtime, devices: Devices) -> None:
    """The marker stays: a person has yet to look at what the half-sent input did."""
    found = marker.read(runtime)
    if found and found.abandoned:
        devices.release(found.keys, found.buttons, found.modifiers)
        await devices.connection.sync()
        logging.getLogger("cuctl").warning("released input that was left held")


class Guardian:
    def __init__(self, link: Link, devices: Devices) -> None:
        self._runtime = link.runtime
        self._devices = devices
        self._loop = asyncio.get_running_loop()
        self._watched: dict[Process, asyncio.Task[None]] = {}
        self._heard = 0.0
        self._alarm: asyncio.TimerHandle | None = None
        address = heartbeat_address(link.config.private)
        with contextlib.suppress(FileNotFoundError):
            os.unlink(address)
        self._beats = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK)
        self._beats.bind(address)
        self._loop.add_reader(self._beats, self._listen)

    def hear(self, worker: Process, holding: bool) -> None:
        self._heard = time.monotonic()
        if worker not in self._watched:
            self._watched[worker] = asyncio.create_task(self._release_after(worker))
        if self._alarm:
            self._alarm.cancel()
        if holding:
            self._alarm = self._loop.call_later(SILENCE_S, self._silent, worker)

    async def leave(self) -> None:
        """The supervisor has gone. A frozen worker would not notice, so it is ended here."""
        self._listen()
        for worker in self._watched:
            worker.kill()
        await asyncio.gather(*self._watched.values())

    async def _release_after(self, worker: Process) -> None:
        with contextlib.suppress(ProcessLookupError), open(os.pidfd_open(worker.pid), "rb") as handle:
            if worker.alive():
                ended = asyncio.Event()
                self._loop.add_reader(handle, ended.set)
                await ended.wait()
                self._loop.remove_reader(handle)
        await release_abandoned(self._runtime, self._devices)
        del self._watched[worker]

    def _listen(self) -> bool:
        """Whether there was a beat."""
        heard = False
        with contextlib.suppress(BlockingIOError):
            while True:
                pid, start, holding = BEAT.unpack(self._beats.recv(BEAT.size))
                self.hear(Process(pid, start), holding)
                heard = True
        return heard

    def _silent(self, worker: Process) -> None:
        # The state first: a worker that wakes between the two looks has then sent a beat.
        starved = worker.state() in "RD"
        if self._listen():
            return
        found = marker.read(self._runtime)
        if found is None or found.writer not in (worker, None):
            return
        if starved and time.monotonic() - self._heard < STARVED_S:
            self._alarm = self._loop.call_later(BEAT_S, self._silent, worker)
        else:
            worker.kill()  # so that it cannot wake and go on


async def main(link: Link) -> None:
    connection = await Connection.open()
    devices = Devices(connection)
    guardian = Guardian(link, devices)
    link.last_words = lambda: asyncio.wait_for(guardian.leave(), 30)
    await connection.sync()
    # Our own input worker may have frozen while no guardian ran. It is a child of our fork server.
    found = marker.read(link.runtime)
    if found and found.writer and os.getppid() in lineage(found.writer.pid):
        guardian.hear(found.writer, holding=True)
    await release_abandoned(link.runtime, devices)
    await link.serve([])


async def _release_once(runtime: Runtime) -> None:
    devices = Devices(await Connection.open())
    await devices.connection.sync()
    await release_abandoned(runtime, devices)
    os._exit(0)  # at a normal exit, pywayland frees proxies after their display and crashes


# For when no guardian runs: `cuctl recover` and the service's stop hook.
if __name__ == "__main__":
    asyncio.run(_release_once(Runtime(sys.argv[1])))
