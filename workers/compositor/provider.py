"""What the worker needs of a compositor, and the socket handling that both share."""

import asyncio
import contextlib
import secrets
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable

from ...protocol.compositor import Desktop
from ...protocol.errors import CuctlError
from ...protocol.process import peer_of

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]
LINE_LIMIT = 64 << 20
RETRY_S = (0.02, 0.1, 0.5, 1.0)


class Provider(ABC):
    capabilities: tuple[str, ...] = ()

    def __init__(self, path: str, changed: Callable[[], None]) -> None:
        self.pid = 0
        self.stream: str | None = None
        self.tried = asyncio.Event()  # the first attempt at an event stream has an outcome
        self._path = path
        self._changed = changed
        self._spare: list[Streams] = []

    @abstractmethod
    async def desktop(self) -> Desktop: ...

    @abstractmethod
    async def focused(self) -> int | None: ...

    @abstractmethod
    async def focus_window(self, window: int) -> None: ...

    @abstractmethod
    async def focus_workspace(self, workspace: int) -> None: ...

    @abstractmethod
    async def close_window(self, window: int) -> None: ...

    @abstractmethod
    async def spawn(self, argv: list[str]) -> None: ...

    @abstractmethod
    async def _follow(self, streams: Streams) -> None:
        """Subscribe, call `_following`, and read events until the stream breaks."""

    async def follow_forever(self) -> None:
        failures = 0
        while True:
            with contextlib.suppress(OSError, EOFError, ValueError, LookupError, TypeError, CuctlError):
                streams = await self._connect()
                with contextlib.closing(streams[1]):
                    await self._follow(streams)
            failures = 0 if self.stream else failures + 1
            self.stream = None
            self.tried.set()
            self._changed()
            await asyncio.sleep(RETRY_S[min(failures, len(RETRY_S) - 1)])

    def _following(self) -> None:
        self.stream = self.stream or secrets.token_hex(4)
        self.tried.set()

    async def _connect(self) -> Streams:
        reader, writer = await asyncio.open_unix_connection(self._path, limit=LINE_LIMIT)
        self.pid, _ = peer_of(writer.get_extra_info("socket"))
        return reader, writer

    @contextlib.asynccontextmanager
    async def _exchange(self) -> AsyncIterator[Streams]:
        """A connection is reused only after a whole exchange, so a late reply never answers another request."""
        streams = None
        try:
            streams = self._spare.pop() if self._spare else None
            if streams and streams[0].at_eof():
                streams[1].close()
                streams = None
            streams = streams or await self._connect()
            yield streams
            if not self._spare:
                self._spare, streams = [streams], None
        except (OSError, EOFError) as error:
            raise CuctlError(
                "niri_unavailable", f"The compositor does not answer ({error}). Tell the owner."
            ) from None
        finally:
            if streams:
                streams[1].close()
