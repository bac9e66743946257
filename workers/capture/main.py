"""The capture worker."""

import asyncio
import os
import time

# OpenBLAS would start a thread for each core, which nothing here has work for.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from ...protocol.capture import Locate, Resembles, Settle
from ...protocol.channel import Link
from ...protocol.messages import Answer
from ...protocol.scene import Scene
from ..wayland.connection import Connection
from . import motion
from .locate import as_told, locate
from .screencopy import Screencopy
from .shooting import shoot

FRAME_S = 0.016


async def main(link: Link) -> None:
    screen = Screencopy(await Connection.open())

    async def locate_now(request: Locate) -> Scene:
        output = request.desktop.outputs[request.output]
        if request.desktop.compositor == "sway":
            return as_told(request.desktop, output)
        return locate(await screen.frame(output), request.desktop, output)

    async def resembles(request: Resembles) -> Answer:
        output = request.desktop.outputs[request.output]
        return Answer(
            yes=motion.resembles(request.blobs[0], await screen.frame(output), output, request.point)
        )

    async def settle(request: Settle) -> Answer:
        output = request.desktop.outputs[request.output]
        end = time.monotonic() + request.patience
        # Each frame is held against the first of the quiet time, so a slow drift adds up.
        first, since = motion.brightness(await screen.frame(output)), time.monotonic()
        while True:
            await asyncio.sleep(max(FRAME_S, request.quiet / 4))
            asked = time.monotonic()
            latest = motion.brightness(await screen.frame(output))
            if not motion.still(first, latest, output.scale):
                first, since = latest, time.monotonic()
            elif asked - since >= request.quiet:
                return Answer(yes=True)
            if time.monotonic() > end:
                return Answer(yes=False)

    await link.serve([shoot, locate_now, resembles, settle], ["screenshot"])
