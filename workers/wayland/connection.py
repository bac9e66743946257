"""A Wayland connection on the asyncio loop."""

import asyncio
import errno
import os
from collections.abc import Callable
from typing import Any

from pywayland import ffi
from pywayland.client.display import Display

from ...protocol.errors import CuctlError
from .bindings import INTERFACES


class Connection:
    """Keep a reference to every proxy that you want events from: pywayland destroys the others."""

    def __init__(self, display: str | None, lost: Callable[[], object]) -> None:
        self.globals: dict[str, tuple[int, int]] = {}  # interface: (number, version)
        self.outputs: dict[str, Any] = {}  # wl_output by connector name
        self.transforms: dict[Any, int] = {}  # of each wl_output
        self.seat: Any = None
        self._lost = lost
        self._bound_outputs: dict[int, Any] = {}
        self._callbacks: set[Any] = set()
        self._loop = asyncio.get_running_loop()
        self._display: Any = Display(display)
        try:
            self._display.connect()
        except ValueError:
            raise CuctlError("niri_unavailable", "The compositor's Wayland socket does not answer.") from None
        self._fd = self._display.get_fd()
        self._registry = self._display.get_registry()
        self._registry.dispatcher["global"] = self._added
        self._registry.dispatcher["global_remove"] = self._removed
        self._loop.add_reader(self._fd, self._read)

    @classmethod
    async def open(
        cls, display: str | None = None, lost: Callable[[], object] = lambda: os._exit(1)
    ) -> "Connection":
        """By default the process ends with its connection; the supervisor starts another."""
        connection = cls(display, lost)
        await connection.sync()
        connection.seat = connection.bind("wl_seat", 5)
        await connection.sync()
        return connection

    def bind(self, interface: Any, version: int = 1) -> Any:
        """`interface` is a name from our XML or the core protocol, or one of pywayland's own classes."""
        kind = INTERFACES[interface] if isinstance(interface, str) else interface
        if kind.name not in self.globals:
            raise CuctlError("unsupported", f"The compositor does not offer {kind.name}.")
        number, offered = self.globals[kind.name]
        return self._registry.bind(number, kind, min(version, offered))

    def output(self, name: str) -> Any:
        if name not in self.outputs:
            raise CuctlError("ref_invalid", "That output has gone. Take a new screenshot.")
        return self.outputs[name]

    def fileno(self) -> int:
        return self._fd

    def flush(self) -> None:
        if self._display.flush() < 0 and ffi.errno == errno.EAGAIN:  # pyright: ignore[reportAttributeAccessIssue]
            self._loop.add_writer(self._fd, self.flush)
        else:
            self._loop.remove_writer(self._fd)

    async def sync(self) -> None:
        """Returns once the compositor has taken all that we sent, and we have seen its answers."""
        done = asyncio.Event()
        callback = self._display.sync()

        def answered(proxy: Any, _: int) -> None:
            self._callbacks.discard(proxy)
            proxy._destroy()
            done.set()

        callback.dispatcher["done"] = answered
        self._callbacks.add(callback)
        self.flush()
        await done.wait()

    def close(self) -> None:
        self._loop.remove_reader(self._fd)
        self._loop.remove_writer(self._fd)
        self._display.disconnect()

    def _read(self) -> None:
        try:
            self._display.read()
            self._display.dispatch(block=False)
        except RuntimeError:
            self._loop.remove_reader(self._fd)
            self._lost()
        else:
            self.flush()

    def _added(self, _: Any, number: int, interface: str, version: int) -> None:
        self.globals.setdefault(interface, (number, version))
        if interface == "wl_output":
            output = self._registry.bind(number, INTERFACES[interface], min(version, 4))
            output.dispatcher["name"] = lambda proxy, name: self.outputs.update({name: proxy})
            output.dispatcher["geometry"] = lambda proxy, *rest: self.transforms.update({proxy: rest[-1]})
            self._bound_outputs[number] = output

    def _removed(self, _: Any, number: int) -> None:
        if gone := self._bound_outputs.pop(number, None):
            self.outputs = {name: output for name, output in self.outputs.items() if output is not gone}
            self.transforms.pop(gone, None)
