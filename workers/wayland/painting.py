"""Putting pixels on a surface."""

import os
from typing import Any

from .connection import Connection

ARGB, XRGB = 0, 1


class Painter:
    def __init__(self, connection: Connection) -> None:
        self.compositor = connection.bind("wl_compositor", 4)
        self._shm = connection.bind("wl_shm")
        self._shown: dict[Any, Any] = {}  # each surface's buffer

    def paint(self, surface: Any, pixels: bytes, size: tuple[int, int], opaque: bool = False) -> None:
        """Commits. `pixels` are blue, green, red and alpha, premultiplied."""
        width, height = size
        with open(os.memfd_create("picture"), "r+b") as file:
            file.write(pixels)
            file.flush()
            pool = self._shm.create_pool(file.fileno(), len(pixels))
        buffer = pool.create_buffer(0, width, height, 4 * width, XRGB if opaque else ARGB)
        pool.destroy()
        surface.attach(buffer, 0, 0)
        surface.damage_buffer(0, 0, width, height)
        surface.commit()
        # Its memory is never written again, so it may go before the compositor has released it.
        self._drop_buffer(surface)
        self._shown[surface] = buffer

    def destroy(self, surface: Any) -> None:
        self._drop_buffer(surface)
        surface.destroy()

    def _drop_buffer(self, surface: Any) -> None:
        if buffer := self._shown.pop(surface, None):
            buffer.destroy()
