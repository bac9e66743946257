"""The worker processes: starting them, asking them, and replacing those that die or stick."""

import asyncio
import contextlib
import itertools
import logging
import secrets
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field

import zmq
import zmq.asyncio

from ..protocol import channel
from ..protocol.errors import CuctlError
from ..protocol.memory import Tidier
from ..protocol.messages import Failure, Header, Hello, M, Ping, Request, WorkerConfig, pack, unpack
from ..protocol.process import Process
from .forking import fork_server
from .instances import Instance

log = logging.getLogger("cuctl")

# name: entry point. Strings, so that the supervisor imports no worker.
WORKERS = {
    "compositor": "cuctl.workers.compositor.main:main",
    "guardian": "cuctl.workers.guardian:main",
    "input": "cuctl.workers.input.main:main",
    "atspi": "cuctl.workers.atspi.main:main",
    "capture": "cuctl.workers.capture.main:main",
    "audit": "cuctl.workers.audit:main",
}
# These start on first use.
ON_DEMAND = {
    "badge": "cuctl.workers.badge.main:main",
    "clipboard": "cuctl.workers.clipboard.main:main",
    "ocr": "cuctl.workers.ocr:main",
}

START_S = 15.0  # to say hello
GRACE_S = 1.5  # past a deadline, before a silent worker counts as stuck
STABLE_S = 2.0  # a run this long resets the back-off
BACKOFF_S = (0, 0, 0.05, 0.1, 0.25, 0.5, 1, 2, 5)


@dataclass
class _Pending:
    reply: asyncio.Future[tuple[Header, list[bytes]] | None]  # None: the worker died
    stuck: asyncio.TimerHandle


@dataclass
class Worker:
    name: str
    entry: str
    process: Process | None = None
    restarts: int = 0
    capabilities: frozenset[str] = frozenset()
    failure: str | None = None  # why its last start failed
    ready: bool = False
    token: bytes = b""
    pending: dict[int, _Pending] = field(default_factory=dict)
    # Set once the current attempt to start has an outcome.
    decided: asyncio.Event = field(default_factory=asyncio.Event)


class Pool:
    def __init__(self, instance: Instance, private: str) -> None:
        self.workers: dict[str, Worker] = {}
        self._instance = instance
        self._private = private
        self._ids = itertools.count(1)
        self._tasks = asyncio.TaskGroup()
        self._owned: list[asyncio.Task[None]] = []
        self._listeners: defaultdict[str, list[Callable[[list[bytes]], None]]] = defaultdict(list)
        self._context = fork_server(private)
        self._tidier = Tidier()
        self._socket = zmq.asyncio.Context().socket(zmq.ROUTER)
        self._socket.sndhwm = 0

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator["Pool"]:
        """Workers are not killed at the end: they leave when this process does, the guardian last."""
        self._socket.bind(f"ipc://{self._private}/workers")
        try:
            async with self._tasks:
                self._owned.append(self._tasks.create_task(self._receive()))
                for name in WORKERS:
                    self._worker(name)
                yield self
                for task in self._owned:
                    task.cancel()
        finally:
            self._socket.context.destroy(linger=0)

    def listen(self, kind: type[M], listener: Callable[[M], object]) -> Callable[[], None]:
        """Call `listener` with each event of that kind, until the returned function is called."""

        def deliver(frames: list[bytes]) -> None:
            listener(unpack(kind, frames))

        self._listeners[kind.__name__].append(deliver)
        return lambda: self._listeners[kind.__name__].remove(deliver)

    async def ready(self, name: str) -> Worker:
        worker = self._worker(name)
        while True:
            await worker.decided.wait()
            if not worker.ready:
                reason = worker.failure or "It keeps crashing."
                raise CuctlError("worker_lost", f"The {name} worker cannot start. {reason}")
            if worker.process and worker.process.alive():
                return worker
            await asyncio.sleep(0.005)  # dead, and about to be noticed

    async def ask(self, request: Request[M], timeout: float | None = None, worker: str | None = None) -> M:
        """Cancelling the caller cancels the request in the worker."""
        target = await self.ready(worker or request.worker)
        if request.capability and request.capability not in target.capabilities:
            raise CuctlError(
                "unsupported", f"This desktop lacks {request.capability}. `status` lists what it can do."
            )
        loop = asyncio.get_running_loop()
        deadline = time.monotonic() + (request.timeout if timeout is None else timeout)
        header = Header(kind="request", id=next(self._ids), deadline=deadline)
        reply = loop.create_future()
        target.pending[header.id] = _Pending(reply, loop.call_at(deadline + GRACE_S, self._stuck, target))
        self._socket.send_multipart([target.token, *pack(header, request)])
        try:
            answer = await asyncio.shield(reply)
        except asyncio.CancelledError:
            if not reply.done() and not self._socket.closed:
                self._socket.send_multipart([target.token, *pack(Header(kind="cancel", id=header.id))])
            raise
        if answer is None:
            raise CuctlError(
                "worker_lost",
                f"The {target.name} worker died or hung during this call and is being replaced. "
                "Look at the screen, then try again.",
            )
        if answer[0].kind == "failure":
            failure = unpack(Failure, answer[1])
            raise CuctlError(failure.code, failure.detail, **failure.extra)
        return unpack(request.reply_type(), answer[1])

    async def drained(self, name: str) -> None:
        """Wait until that worker has finished all it was asked, cancelled requests included."""
        if replies := [pending.reply for pending in self._worker(name).pending.values()]:
            await asyncio.wait(replies)

    async def ping(self, name: str) -> None:
        """A frozen worker is only noticed, and replaced, when it is asked something."""
        with contextlib.suppress(CuctlError):
            await self.ask(Ping(), 2, worker=name)

    def _worker(self, name: str) -> Worker:
        if name not in self.workers:
            self.workers[name] = Worker(name, (WORKERS | ON_DEMAND)[name])
            self._owned.append(self._tasks.create_task(self._keep(self.workers[name])))
        return self.workers[name]

    def _stuck(self, worker: Worker) -> None:
        if worker.process:
            log.warning("the %s worker is stuck", worker.name)
            worker.process.kill()

    async def _keep(self, worker: Worker) -> None:
        crashes = 0
        while True:
            began = time.monotonic()
            await self._run_once(worker)
            crashes = 0 if worker.ready and time.monotonic() - began > STABLE_S else crashes + 1
            pause = BACKOFF_S[min(crashes, len(BACKOFF_S) - 1)]
            # Callers wait out a short pause. A worker that cannot start fails them at once.
            if worker.failure or (pause > 1 and not worker.ready):
                worker.decided.set()
            else:
                worker.decided.clear()
            worker.ready, worker.process = False, None
            while worker.pending:
                self._finish(worker, next(iter(worker.pending)), None)
            await asyncio.sleep(pause)
            worker.restarts += 1

    async def _run_once(self, worker: Worker) -> None:
        loop = asyncio.get_running_loop()
        config = WorkerConfig(
            name=worker.name,
            entry=worker.entry,
            token=secrets.token_hex(16),
            address=f"ipc://{self._private}/workers",
            runtime=self._instance.runtime.path,
            private=self._private,
            compositor=self._instance.compositor,
            compositor_socket=self._instance.socket,
        )
        worker.token, worker.failure = config.token.encode(), None
        worker.decided.clear()
        child = self._context.Process(target=channel.boot, args=(config.model_dump_json(),))
        try:
            child.start()
        except (OSError, EOFError) as error:
            worker.failure = f"It could not be forked: {error}"
            return
        worker.process = Process.of(child.pid)
        ended = asyncio.Event()
        late = loop.call_later(START_S, lambda: worker.ready or self._stuck(worker))
        loop.add_reader(child.sentinel, ended.set)
        try:
            await ended.wait()
        finally:
            late.cancel()
            loop.remove_reader(child.sentinel)
        # The sentinel also fires when the fork server dies; no worker may live on unwatched.
        worker.process.kill()
        child.join()
        child.close()
        log.warning("the %s worker ended", worker.name)

    def _finish(self, worker: Worker, request: int, answer: tuple[Header, list[bytes]] | None) -> None:
        if pending := worker.pending.pop(request, None):
            pending.stuck.cancel()
            pending.reply.set_result(answer)
            self._tidier.after_work()

    async def _receive(self) -> None:
        while True:
            token, head, *frames = await self._socket.recv_multipart()
            worker = next((each for each in self.workers.values() if each.token == token), None)
            if worker is None or worker.process is None:
                continue
            header = Header.model_validate_json(head)
            if header.kind == "hello":
                hello = unpack(Hello, frames)
                worker.capabilities, worker.failure = frozenset(hello.capabilities), hello.failure
                worker.ready = hello.failure is None
                worker.decided.set()
            elif header.kind == "event":
                for deliver in list(self._listeners[header.name]):
                    deliver(frames)
            else:
                self._finish(worker, header.id, (header, frames))
