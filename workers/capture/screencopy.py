"""Frames read in-process, for watching the screen. Agents never see these."""

import asyncio
import mmap
import os
from typing import Any

import numpy as np

from ...protocol.compositor import Output
from ...protocol.errors import CuctlError
from ...protocol.geometry import OutputPoint, Transform, to_units, turns_sideways
from ..wayland.connection import Connection

Y_INVERT = 1
FRAME_S = 3.0
# Where red, green and blue lie in each wl_shm format: ARGB, XRGB, ABGR, XBGR.
CHANNELS = {0: slice(2, None, -1), 1: slice(2, None, -1), 0x34324241: slice(0, 3), 0x34324258: slice(0, 3)}


def upright(panel: np.ndarray, transform: Transform) -> np.ndarray:
    """Frames come in the panel's orientation, the same that the pointer is aimed in."""
    corner = to_units(OutputPoint(0, 0), (1, 1), transform)
    turned = panel[:: -1 if corner.y else 1, :: -1 if corner.x else 1]
    return turned.swapaxes(0, 1) if turns_sideways(transform) else turned


class Screencopy:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._manager = connection.bind("zwlr_screencopy_manager_v1")
        self._shm = connection.bind("wl_shm")

    async def frame(self, output: Output) -> np.ndarray:
        """The upright output, as a view of height x width x 3 bytes."""
        events: asyncio.Queue[tuple[str, tuple[int, ...]]] = asyncio.Queue()
        frame = self._manager.capture_output(0, self._connection.output(output.name))
        for name in ("buffer", "flags", "ready", "failed"):
            frame.dispatcher[name] = lambda _, *values, name=name: events.put_nowait((name, values))
        buffer, pixels = None, np.empty(0)
        try:
            async with asyncio.timeout(FRAME_S):
                while True:
                    self._connection.flush()
                    match await events.get():
                        case "buffer", (kind, width, height, stride):
                            buffer, pixels = self._buffer(kind, width, height, stride)
                            frame.copy(buffer)
                        case "flags", (flags,) if flags & Y_INVERT:
                            pixels = pixels[::-1]
                        case "ready", _:
                            return upright(pixels, output.transform)
                        case "failed", _:
                            raise TimeoutError
        except TimeoutError:
            raise CuctlError(
                "deadline_exceeded",
                f"{output.name} gave no frame; it may be asleep. Ask the owner to wake it.",
            ) from None
        finally:
            frame.destroy()
            if buffer:
                buffer.destroy()
            self._connection.flush()

    def _buffer(self, kind: int, width: int, height: int, stride: int) -> tuple[Any, np.ndarray]:
        if kind not in CHANNELS:
            raise CuctlError("unsupported", f"The output's pixel format, {kind:#x}, cannot be read.")
        with open(os.memfd_create("frame"), "r+b") as file:
            file.truncate(stride * height)
            memory = mmap.mmap(file.fileno(), 0)
            pool = self._shm.create_pool(file.fileno(), stride * height)
        buffer = pool.create_buffer(0, width, height, stride, kind)
        pool.destroy()
        return buffer, np.frombuffer(memory, np.uint8).reshape(height, stride // 4, 4)[
            :, :width, CHANNELS[kind]
        ]
