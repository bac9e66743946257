"""The person at the desk. To a nested niri, input into the sway around it is physical."""

import contextlib
import os

from cuctl.protocol.geometry import EXTENT
from cuctl.workers.wayland.connection import Connection
from cuctl.workers.wayland.devices import Devices

# evdev codes
ESC, ENTER, Z, F5, F9, F10, KEYPAD_1 = 1, 28, 44, 63, 67, 68, 79
CTRL, SHIFT, ALT, CAPS_LOCK = 29, 42, 56, 58


class Owner:
    def __init__(self, portal, outer_display):
        self._portal = portal

        async def connect():
            return Devices(await Connection.open(outer_display, lost=lambda: None))

        self._devices = portal.call(connect)
        self._do(lambda: None)

    def _do(self, action):
        async def run():
            action()
            await self._devices.connection.sync()

        self._portal.call(run)

    def layout(self, name):
        """For a sway desk, where each keyboard has its own. A nested niri takes the one in its config."""
        parts = {"keycodes": "evdev", "types": "complete", "compat": "complete", "symbols": f"pc+{name}"}
        text = "".join(f'xkb_{part} {{ include "{source}" }};' for part, source in parts.items())
        self._do(lambda: self._devices.keymap(f"xkb_keymap {{ {text} }};"))

    def key(self, code, down):
        self._do(lambda: self._devices.key(code, down))

    def press(self, *codes):
        """Together: down in order, up in reverse."""
        for code in codes:
            self.key(code, True)
        for code in reversed(codes):
            self.key(code, False)

    def move(self, across, down):
        """To fractions of the screen."""
        self._do(lambda: self._devices.move("HEADLESS-1", round(across * EXTENT), round(down * EXTENT)))

    def close(self):
        self._portal.call(self._devices.connection.close)


@contextlib.contextmanager
def input_method(rig):
    """The owner's input method. Yields a function that says whether it has been dismissed."""
    events = []

    async def start():
        display = os.path.join(rig.desk_env["XDG_RUNTIME_DIR"], rig.desk_env["WAYLAND_DISPLAY"])
        connection = await Connection.open(display, lost=lambda: None)
        manager = connection.bind("zwp_input_method_manager_v2")
        method = manager.get_input_method(connection.seat)
        method.dispatcher["unavailable"] = events.append
        await connection.sync()
        return connection, manager, method

    connection, *_kept = rig.portal.call(start)
    try:
        yield lambda: rig.portal.call(connection.sync) or bool(events)
    finally:
        rig.portal.call(connection.close)
