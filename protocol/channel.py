"""A worker's end of the channel: it says hello, answers requests by their deadline, and emits events."""

import asyncio
import contextlib
import os
import pkgutil
import signal
import time
import typing
from collections.abc import Awaitable, Callable, Iterable
from typing import Any, NoReturn

import zmq
import zmq.asyncio

from .errors import CuctlError, unexpected
from .memory import Tidier
from .messages import Done, Failure, Header, Hello, Message, Ping, WorkerConfig, pack, unpack
from .runtime import Runtime

Handler = Callable[[Any], Awaitable[Message]]


async def _pong(request: Ping) -> Done:
    return Done()


class Link:
    def __init__(self, config: WorkerConfig, supervisor_fd: int) -> None:
        self.config = config
        self.runtime = Runtime(config.runtime)
        # Awaited when the supervisor has gone; the process ends when it returns.
        self.last_words: Callable[[], Awaitable[None]] | None = None
        self._supervisor_fd = supervisor_fd
        self._running: dict[int, asyncio.Task[None]] = {}
        self._tidier = Tidier()
        self._socket = zmq.asyncio.Context().socket(zmq.DEALER)
        self._socket.routing_id = config.token.encode()
        self._socket.sndhwm = 0
        self._socket.connect(config.address)

    def emit(self, event: Message) -> None:
        self._send(Header(kind="event"), event)

    async def serve(self, handlers: Iterable[Handler], capabilities: Iterable[str] = ()) -> NoReturn:
        """Run each request as a task of the handler whose `request` parameter has its type."""
        table: dict[str, tuple[type[Message], Handler]] = {}
        for handler in (_pong, *handlers):
            kind = typing.get_type_hints(handler)["request"]
            table[kind.__name__] = (kind, handler)
        self._send(Header(kind="hello"), Hello(capabilities=sorted(capabilities)))
        while True:
            head, *frames = await self._socket.recv_multipart()
            header = Header.model_validate_json(head)
            if header.kind == "request":
                self._running[header.id] = asyncio.create_task(
                    self._answer(header, *table[header.name], frames)
                )
                # A task cancelled before its first step would never send its reply.
                await asyncio.sleep(0)
            elif task := self._running.get(header.id):
                task.cancel()

    async def _answer(
        self, header: Header, kind: type[Message], handler: Handler, frames: list[bytes]
    ) -> None:
        try:
            # A request that waited out its deadline in the queue must not act late.
            if time.monotonic() >= header.deadline:
                raise TimeoutError
            async with asyncio.timeout_at(header.deadline):
                reply = await handler(unpack(kind, frames))
            self._send(Header(kind="reply", id=header.id), reply)
        except (TimeoutError, asyncio.CancelledError):
            self._fail(header.id, overdue(self.config.name))
        except Exception as error:
            self._fail(header.id, unexpected(error))
        finally:
            del self._running[header.id]
            self._tidier.after_work()

    def _fail(self, request: int, error: CuctlError) -> None:
        failure = Failure(code=error.code, detail=error.detail, extra=error.extra)
        self._send(Header(kind="failure", id=request), failure)

    def _send(self, header: Header, message: Message) -> None:
        self._socket.send_multipart(pack(header, message))

    async def _leave_with_supervisor(self) -> None:
        gone = asyncio.Event()
        loop = asyncio.get_running_loop()
        loop.add_reader(self._supervisor_fd, gone.set)
        await gone.wait()
        loop.remove_reader(self._supervisor_fd)
        try:
            if self.last_words:
                await self.last_words()
        finally:
            os._exit(0)

    async def run(self) -> NoReturn:
        watch = asyncio.create_task(self._leave_with_supervisor())
        try:
            await pkgutil.resolve_name(self.config.entry)(self)
        except Exception as error:
            self._send(Header(kind="hello"), Hello(failure=unexpected(error).detail))
        watch.cancel()
        self._socket.context.destroy(linger=500)
        os._exit(1)


def overdue(worker: str) -> CuctlError:
    return CuctlError(
        "deadline_exceeded", f"The {worker} worker got no answer in time. Look at the screen, then try again."
    )


def boot(config_json: str) -> None:
    """The first function of every worker process. The entry it runs is `async def main(link)`."""
    import multiprocess

    # Ctrl+C and a service's stop signal reach the whole group; workers must leave in order, after the supervisor.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    config = WorkerConfig.model_validate_json(config_json)
    with contextlib.suppress(OSError), open("/proc/self/comm", "w") as name:
        name.write(f"cu-{config.name}")
    parent: Any = multiprocess.parent_process()  # pyright: ignore[reportAttributeAccessIssue]

    async def run() -> None:
        await Link(config, parent.sentinel).run()

    asyncio.run(run())
