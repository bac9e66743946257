"""A virtual keyboard and pointer. They stay alive: on an empty seat, a new device's first input is lost."""

import os
import time
from collections.abc import Iterable
from typing import Any

from ...protocol.geometry import EXTENT
from .connection import Connection
from .keymap import keymap_text

XKB_V1 = 1
WHEEL = 0
NOTCH = 15.0  # the scroll distance of one wheel click


def _now() -> int:
    return int(time.monotonic() * 1000) & 0xFFFFFFFF


class Devices:
    """Key and button codes are evdev's. Nothing leaves before the connection is flushed."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self._keyboards = connection.bind("zwp_virtual_keyboard_manager_v1")
        self._keyboard = self._keyboards.create_virtual_keyboard(connection.seat)
        self._pointers = connection.bind("zwlr_virtual_pointer_manager_v1", 2)
        self._pointer = self._pointers.create_virtual_pointer(connection.seat)
        self._aimed: dict[Any, Any] = {}  # a pointer for each wl_output, used only to move
        self.keymap(keymap_text())

    def keymap(self, text: str) -> None:
        data = text.encode()
        # niri rejects a final NUL. sway reads up to one, and finds it in the rest of the last page.
        data += b"\n" * (len(data) % 4096 == 0)
        with open(os.memfd_create("keymap"), "wb", buffering=0) as file:
            file.write(data)
            self._keyboard.keymap(XKB_V1, file.fileno(), len(data))

    def key(self, code: int, down: bool) -> None:
        self._keyboard.key(_now(), code, int(down))

    def modifiers(self, depressed: int) -> None:
        self._keyboard.modifiers(depressed, 0, 0, 0)

    def move(self, output: str, x: int, y: int) -> None:
        target = self.connection.output(output)
        if target not in self._aimed:
            self._aimed[target] = self._pointers.create_virtual_pointer_with_output(
                self.connection.seat, target
            )
        self._aimed[target].motion_absolute(_now(), x, y, EXTENT, EXTENT)
        self._aimed[target].frame()

    def button(self, code: int, down: bool) -> None:
        self._pointer.button(_now(), code, int(down))
        self._pointer.frame()

    def wheel(self, horizontal: bool, notches: int) -> None:
        self._pointer.axis_discrete(_now(), int(horizontal), NOTCH * notches, notches)
        self._pointer.axis_source(WHEEL)  # niri drops a source that comes before its axis
        self._pointer.frame()

    def release(self, keys: Iterable[int], buttons: Iterable[int], modifiers: bool) -> None:
        """Buttons go first, so that a drop still has its modifiers."""
        for code in buttons:
            self.button(code, False)
        for code in keys:
            self.key(code, False)
        if modifiers:
            self.modifiers(0)
        self.connection.flush()
