"""The seat's clipboard, through data-control, which needs no window."""

import asyncio
import math
import os
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ..wayland.connection import Connection

TEXT_TYPES = ("text/plain;charset=utf-8", "UTF8_STRING", "text/plain", "STRING", "TEXT")
SECRET_TYPE = "x-kde-passwordManagerHint"
LOAN_TYPE = "application/x-cuctl-paste"

Contents = dict[str, bytes]  # by MIME type, in the order offered


def text_contents(text: str) -> Contents:
    """STRING and TEXT mean Latin-1 to an X11 app, so only ASCII is offered under them."""
    return dict.fromkeys(TEXT_TYPES if text.isascii() else TEXT_TYPES[:3], text.encode())


@dataclass(eq=False)
class Copy:
    types: list[str] = field(default_factory=list)
    made: float = -math.inf  # on CLOCK_MONOTONIC; -inf if we did not see it happen
    offer: Any = None
    contents: Contents | None = None  # set if we serve it ourselves


class TooLarge(Exception):
    pass


class Selection:
    def __init__(self, connection: Connection) -> None:
        self.current = Copy()
        self.connection = connection
        self._loop = asyncio.get_running_loop()
        self._manager = connection.bind("zwlr_data_control_manager_v1")
        self._device = self._manager.get_data_device(connection.seat)
        self._device.dispatcher["data_offer"] = self._offered
        self._device.dispatcher["selection"] = self._selected
        self._announced: dict[Any, list[str]] = {}
        self._watching = False
        self._sources: set[Any] = set()
        self._writing: set[asyncio.Task[None]] = set()

    @property
    def serving(self) -> bool:
        return bool(self._sources or self._writing)

    async def start(self) -> None:
        await self.connection.sync()
        self._watching = True

    async def set(self, copy: Copy, asked: Callable[[str, int], object] = lambda *_: None) -> None:
        """Serve `copy.contents`, or clear the clipboard. `asked` gets the type and the pipe of each read."""
        source = None
        if contents := copy.contents:
            source = self._manager.create_data_source()
            for kind in contents:
                source.offer(kind)
            source.dispatcher["send"] = lambda _, kind, pipe: self._send(contents, kind, pipe, asked)
            source.dispatcher["cancelled"] = self._cancelled
            self._sources.add(source)
        copy.types = list(copy.contents or ())
        self._device.set_selection(source)
        await self.connection.sync()
        # The events cannot tell our copy from another's with the same types, but ours would be cancelled.
        if source in self._sources or not (source or self.current.types):
            self.current = copy

    async def read(self, copy: Copy, kind: str, limit: int) -> bytes:
        """Hangs with the app that copied, so give it a deadline."""
        if copy.contents is not None:
            return copy.contents[kind]
        ours, theirs = os.pipe()
        copy.offer.receive(kind, theirs)
        os.close(theirs)
        self.connection.flush()
        reader = asyncio.StreamReader()
        pipe, _ = await self._loop.connect_read_pipe(
            lambda: asyncio.StreamReaderProtocol(reader), os.fdopen(ours, "rb", buffering=0)
        )
        try:
            await reader.readexactly(limit + 1)
        except asyncio.IncompleteReadError as end:
            return end.partial
        finally:
            pipe.close()
        raise TooLarge

    def _offered(self, _: Any, offer: Any) -> None:
        types = self._announced[offer] = []
        offer.dispatcher["offer"] = lambda _, kind: types.append(kind)

    def _selected(self, _: Any, offer: Any) -> None:
        # What follows a paste of an earlier keeper's is the old copy that it put back.
        put_back = LOAN_TYPE in self.current.types and self.current.contents is None
        made = time.monotonic() if self._watching and not put_back else -math.inf
        self.current = Copy(self._announced.pop(offer, []), made, offer)

    def _cancelled(self, source: Any) -> None:
        self._sources.discard(source)
        source.destroy()

    def _send(self, contents: Contents, kind: str, pipe: int, asked: Callable[[str, int], object]) -> None:
        asked(kind, pipe)
        task = asyncio.create_task(self._write(pipe, contents.get(kind, b"")))
        self._writing.add(task)
        task.add_done_callback(self._writing.discard)

    async def _write(self, pipe: int, data: bytes) -> None:
        """By hand, since asyncio's transports refuse a plain file, which a reader may pass."""
        os.set_blocking(pipe, False)
        rest = memoryview(data)
        try:
            while rest:
                try:
                    rest = rest[os.write(pipe, rest) :]
                except BlockingIOError:
                    room = asyncio.Event()
                    self._loop.add_writer(pipe, room.set)
                    await room.wait()
                    self._loop.remove_writer(pipe)
        except OSError:
            pass  # the reader has gone
        finally:
            os.close(pipe)
