"""The person at the desk. To a nested niri, input into the sway around it is physical."""

from cuctl.protocol.geometry import EXTENT
from cuctl.workers.wayland.connection import Connection
from cuctl.workers.wayland.devices import Devices

# evdev codes
ESC, ENTER, A, Z, SHIFT, CAPS_LOCK, F9, F10, LEFT_BUTTON = 1, 28, 30, 44, 42, 58, 67, 68, 0x110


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
