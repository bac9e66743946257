"""The badge worker. It reads the stop flag itself, so the owner sees a stop take even if the supervisor hangs."""

import asyncio
import contextlib
import time
from typing import Any

from PIL import Image

from ...protocol.badge import NAMESPACE, ShowBadge
from ...protocol.channel import Link
from ...protocol.messages import Done
from ...protocol.runtime import Runtime
from ..wayland.connection import Connection
from ..wayland.painting import Painter
from .drawing import ACTING, RIM, SCALE, STOPPED, draw

OVERLAY, ANCHOR_TOP = 3, 1
LOOK_S = 0.1
STOPPED_S = 10.0  # how long a stop is shown once the lease has gone
MAX_KEY = 40


class Sign:
    """The badge on one output. It reserves no space, and takes neither the pointer nor the keyboard."""

    def __init__(self, painter: Painter, shell: Any, output: Any, image: Image.Image) -> None:
        self._painter = painter
        self._image = image
        self._surface = painter.compositor.create_surface()
        nowhere = painter.compositor.create_region()
        self._surface.set_input_region(nowhere)
        nowhere.destroy()
        self._surface.set_buffer_scale(SCALE)
        self._layer = shell.get_layer_surface(self._surface, output, OVERLAY, NAMESPACE)
        self._layer.set_size(image.width // SCALE, image.height // SCALE)
        self._layer.set_anchor(ANCHOR_TOP)
        # At the very edge it lies on a bar or on niri's gap, and hides next to nothing of any window.
        self._layer.set_exclusive_zone(-1)
        self._layer.set_margin(-RIM, 0, 0, 0)
        self._layer.dispatcher["configure"] = self._configured
        self._surface.commit()

    def _configured(self, layer: Any, serial: int, *_: int) -> None:
        layer.ack_configure(serial)
        self._painter.paint(self._surface, self._image.tobytes("raw", "BGRa"), self._image.size)

    def remove(self) -> None:
        self._layer.destroy()
        self._painter.destroy(self._surface)


class Badge:
    def __init__(self, connection: Connection, runtime: Runtime) -> None:
        self._connection = connection
        self._runtime = runtime
        self._painter = Painter(connection)
        self._shell = connection.bind("zwlr_layer_shell_v1")
        self._request = ShowBadge(client=None)
        self._asked_at = 0.0
        self._asked = asyncio.Event()

    async def show(self, request: ShowBadge) -> Done:
        self._request, self._asked_at = request, time.monotonic()
        self._asked.set()
        return Done()

    def _wording(self) -> tuple[str, tuple[int, int, int]] | None:
        client, key = self._request.client, self._request.stop_key
        if self._runtime.stopped() and (client or time.monotonic() < self._asked_at + STOPPED_S):
            return "Stopped. Agents wait for: cuctl resume", STOPPED
        if client:
            return f"{client} has the desktop. Stop: {key[:MAX_KEY] if key else 'cuctl stop'}", ACTING
        return None

    async def keep_current(self) -> None:
        signs: list[Sign] = []
        shown = None
        while True:
            self._asked.clear()
            wording, outputs = self._wording(), list(self._connection.outputs.values())
            if shown != (wording, outputs):
                shown = wording, outputs
                for sign in signs:
                    sign.remove()
                image = wording and draw(*wording)
                signs = [Sign(self._painter, self._shell, each, image) for each in outputs] if image else []
                self._connection.flush()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._asked.wait(), LOOK_S if wording else None)


async def main(link: Link) -> None:
    badge = Badge(await Connection.open(), link.runtime)
    await asyncio.gather(link.serve([badge.show]), badge.keep_current())
