"""The supervisor process: its socket, its connections and its end."""

import asyncio
import contextlib
import fcntl
import functools
import gc
import json
import logging
import os
import shutil
import signal
import socket
import sys
import time
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path
from typing import IO, Any

from ..protocol.errors import CuctlError, unexpected
from ..protocol.process import Process, peer_of
from ..protocol.runtime import policy_path, private_directory
from . import connecting
from .call import Call
from .connecting import MAX_MESSAGE
from .dispatch import dispatch
from .hub import Hub
from .instances import Instance
from .policy import PolicyFile
from .pool import Pool
from .results import Result, compact
from .service import RESTART_ME, Manager
from .serving import Conversation
from .session import Session
from .succession import Succession
from .tools import all_tools

GREETING_S = 10.0
Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]


def say(writer: asyncio.StreamWriter, message: dict[str, Any]) -> None:
    writer.write(json.dumps(message).encode() + b"\n")


async def _greeting(streams: Streams) -> tuple[dict[str, Any], int]:
    """What the connection is for, and the pid at its other end."""
    pid, uid = peer_of(streams[1].get_extra_info("socket"))
    if uid != os.getuid():
        raise PermissionError
    greeting = json.loads(await asyncio.wait_for(streams[0].readline(), GREETING_S))
    if not isinstance(greeting, dict):
        raise ValueError
    return greeting, pid


class Supervisor:
    def __init__(self, hub: Hub, manager: Manager, shared: bool) -> None:
        self.hub = hub
        self.leave = asyncio.Event()
        self.makes_way = False  # it leaves so that another may come
        self._manager = manager
        self._succession = Succession(hub)
        self._shared = shared
        self._connections: dict[asyncio.StreamWriter, asyncio.Task[Any] | None] = {}
        # What a connection can be for.
        self._purposes: dict[str, Callable[[Streams, dict[str, Any], int], Awaitable[None]]] = {
            "mcp": self._agent,
            "status": self._status,
            "succession": self._succeed,
        }

    async def connection(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._connections[writer] = asyncio.current_task()
        try:
            with contextlib.suppress(OSError, ValueError, KeyError, RecursionError):
                greeting, pid = await _greeting((reader, writer))
                await self._purposes[str(greeting["for"])]((reader, writer), greeting, pid)
        except Exception as error:
            unexpected(error)
        finally:
            del self._connections[writer]
            writer.close()

    async def _status(self, streams: Streams, greeting: dict[str, Any], pid: int) -> None:
        say(streams[1], compact(await self.hub.status()))

    async def _succeed(self, streams: Streams, greeting: dict[str, Any], pid: int) -> None:
        """The service has started, and waits for our place."""
        self._succession.heir = Process.of(pid)
        self._make_way()
        await streams[0].read(1)  # the end of this connection wakes it

    def _make_way(self) -> bool:
        if self._shared and self._succession.due():
            self.makes_way = True
            self.leave.set()
        return self.leave.is_set()

    async def _tend(self) -> None:
        """On the loop that serves the calls, so that the watchdog goes hungry when that hangs."""
        while not self._make_way():
            self._manager.tell("WATCHDOG=1")
            await asyncio.sleep(self._manager.interval)

    async def _perform(self, session: Session, name: str, given: dict[str, Any]) -> Result:
        with self._succession.call(session):
            return await dispatch(Call(self.hub, session), name, given)

    async def _agent(self, streams: Streams, greeting: dict[str, Any], pid: int) -> None:
        if self._make_way():
            await streams[0].read(1)  # until we have stopped listening; then its bridge tries again
            return
        hub = self.hub
        hub.policy.refresh()
        welcome = hub.policy.current.shared or not self._shared
        say(streams[1], {"welcome": welcome})
        if not welcome:
            return
        session = Session(pid, bool(greeting.get("observe")))
        hub.sessions.add(session)
        try:
            perform = functools.partial(self._perform, session)
            await Conversation(session, hub.policy, perform, streams[1]).run(streams[0])
        finally:
            hub.sessions.remove(session)
            hub.lease.end(session)

    async def _leave_with_compositor(self) -> None:
        with contextlib.suppress(FileNotFoundError, ConnectionRefusedError):
            while True:
                reader, writer = await asyncio.open_unix_connection(self.hub.instance.socket)
                with contextlib.suppress(ConnectionResetError), contextlib.closing(writer):
                    await reader.read()
                await asyncio.sleep(0.05)
        shutil.rmtree(self.hub.runtime.path, ignore_errors=True)
        self.leave.set()

    async def run(self, server: asyncio.Server | None = None) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, self.leave.set)
        chores = [asyncio.create_task(each) for each in (self._leave_with_compositor(), self._tend())]
        self._manager.tell("READY=1", f"STATUS=Serving {self.hub.instance.socket}")
        await self.leave.wait()
        self._manager.tell("STOPPING=1")
        if server:
            server.close()
        for chore in chores:
            chore.cancel()
        tasks = [task for task in self._connections.values() if task]
        for writer in self._connections:
            writer.transport.abort()
        if tasks:
            await asyncio.wait(tasks, timeout=5)


@contextlib.contextmanager
def _own_directory(instance: Instance) -> Iterator[str]:
    """For the sockets of this supervisor's workers. Those of killed supervisors are cleared away."""
    for old in Path(instance.runtime.path).iterdir():
        if old.name.isdigit() and not Process.of(int(old.name)).alive():
            shutil.rmtree(old, ignore_errors=True)
    path = private_directory(f"{instance.runtime.path}/{os.getpid()}")
    try:
        yield path
    finally:
        shutil.rmtree(path, ignore_errors=True)


async def _inherited(fd: int) -> Streams:
    return await asyncio.open_unix_connection(sock=socket.socket(fileno=fd), limit=MAX_MESSAGE)


async def _supervise(instance: Instance, policy: PolicyFile, manager: Manager, fd: int | None) -> int:
    with _own_directory(instance) as directory:
        async with Hub(instance, Pool(instance, directory), policy).running() as hub:
            supervisor = Supervisor(hub, manager, shared=fd is None)
            if fd is None:
                server = await asyncio.start_unix_server(
                    supervisor.connection, instance.runtime.socket, limit=MAX_MESSAGE
                )
                await supervisor.run(server)
            else:
                only = asyncio.create_task(supervisor.connection(*await _inherited(fd)))
                only.add_done_callback(lambda _: supervisor.leave.set())
                await supervisor.run()
    return RESTART_ME if supervisor.makes_way else 0


async def _explain(fd: int, policy: PolicyFile, why: str) -> None:
    """A server that exits tells the model nothing. This one lists the tools and answers each call with `why`."""
    streams = await _inherited(fd)
    greeting, pid = await _greeting(streams)
    say(streams[1], {"welcome": True})

    async def refuse(name: str, given: dict[str, Any]) -> Result:
        return Result(CuctlError("niri_unavailable", why).as_result(), error=True)

    await Conversation(Session(pid, bool(greeting.get("observe"))), policy, refuse, streams[1]).run(
        streams[0]
    )


def _prepare() -> PolicyFile:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(message)s")
    # The SDK logs what it cannot parse, which may hold typed text.
    logging.getLogger("mcp").setLevel(logging.CRITICAL + 1)
    all_tools()
    gc.freeze()  # a full collection would take longer than most calls
    policy = PolicyFile(policy_path())
    policy.refresh()
    return policy


def _take_place(instance: Instance, only_one: IO[str], manager: Manager) -> bool:
    """Waits for a supervisor that is coming or going. The service also waits for one that stays."""
    while True:
        with contextlib.suppress(BlockingIOError):
            fcntl.flock(only_one, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        if connection := connecting.connect(instance):
            with connection, contextlib.suppress(OSError):
                if not manager.address:
                    return False
                manager.tell("READY=1", "STATUS=Waiting until the supervisor that an agent started is idle")
                connection.settimeout(manager.interval)
                connecting.greet(connection, "succession")
        manager.tell("WATCHDOG=1")
        time.sleep(0.02)


def supervise(instance: Instance, manager: Manager, fd: int | None = None) -> int | None:
    """Serves everyone, or only the connection `fd`, and gives an exit status. None if another serves everyone."""
    environment = instance.environment()
    os.environ.clear()
    os.environ.update(environment)
    instance.runtime.create()
    with open(f"{instance.runtime.socket}.lock", "w") as only_one:
        policy = _prepare()
        if fd is None and not _take_place(instance, only_one, manager):
            return None
        return asyncio.run(_supervise(instance, policy, manager, fd))


def main(compositor_socket: str, fd: str = "", why_none: str = "") -> None:
    """As started by `connecting`."""
    if compositor_socket:
        supervise(Instance(compositor_socket), Manager(), int(fd) if fd else None)
    else:
        asyncio.run(_explain(int(fd), _prepare(), why_none))
    # Python would wait for the workers, which wait for us to go.
    sys.stderr.flush()
    os._exit(0)
