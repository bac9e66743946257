"""Every image that an agent gets comes from grim."""

import asyncio
import contextlib
import mmap
import os
import re

import numpy as np

from ...protocol.errors import CuctlError

GRIM_S = 4.0  # it can hang for minutes on an output that sleeps
HUGE_PAGES = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}  # spares it two thirds of its page faults


async def grab(output: str) -> np.ndarray:
    """The upright output, as height x width x 3 bytes that may be drawn on."""
    # Into memory: a pipe would take longer than the capture.
    with open(os.memfd_create("grim"), "r+b") as file:
        try:
            grim = await asyncio.create_subprocess_exec(
                *("grim", "-t", "ppm", "-o", output, "-"),
                stdout=file,
                stderr=asyncio.subprocess.PIPE,
                env=HUGE_PAGES | dict(os.environ),
            )
        except FileNotFoundError:
            raise CuctlError("unsupported", "Screenshots need grim. Ask the owner to install it.") from None
        try:
            _, said = await asyncio.wait_for(grim.communicate(), GRIM_S)
        except TimeoutError:
            raise CuctlError(
                "deadline_exceeded", f"{output} gave no frame; it may be asleep. Ask the owner to wake it."
            ) from None
        finally:
            with contextlib.suppress(ProcessLookupError):
                grim.kill()
        if grim.returncode:
            reason = said.decode(errors="replace").strip()
            raise CuctlError(
                "upstream_error", f"grim failed ({reason}). {output} may be asleep; ask the owner."
            )
        data = mmap.mmap(file.fileno(), 0)
    header = re.match(rb"P6\s(\d+)\s(\d+)\s255\s", data[:32])
    assert header, "grim wrote no PPM"
    return np.frombuffer(data, np.uint8, offset=header.end()).reshape(int(header[2]), int(header[1]), 3)
