"""The Noctalia shell's socket: one request for each connection."""

import asyncio
import contextlib
import json
import os
from typing import Any

from ..protocol.errors import CuctlError

MAX_REQUEST = 64 << 10


def socket_path() -> str:
    return f"{os.environ.get('XDG_RUNTIME_DIR')}/noctalia-{os.environ.get('WAYLAND_DISPLAY')}.sock"


def present() -> bool:
    return os.path.exists(socket_path())


async def ask(command: str, timeout: float = 2.0) -> str:
    request = f"/\x1e{command}".encode()
    if len(request) > MAX_REQUEST:
        raise CuctlError("invalid_argument", "Noctalia takes at most 64 KiB. Shorten the command.")
    try:
        async with asyncio.timeout(timeout):
            reader, writer = await asyncio.open_unix_connection(socket_path())
            with contextlib.closing(writer):
                writer.write(request)
                writer.write_eof()
                reply = (await reader.read()).decode(errors="replace").strip()
    except OSError:
        raise CuctlError(
            "noctalia_unavailable", "Noctalia does not answer. Go on without its panels."
        ) from None
    if reply.startswith("error:"):
        raise CuctlError("upstream_error", f"Noctalia refused: {json.dumps(reply[:300])}")
    return reply


async def status(timeout: float = 2.0) -> dict[str, Any] | None:
    """None without a usable answer."""
    with contextlib.suppress(CuctlError, ValueError):
        if present() and isinstance(found := json.loads(await ask("status", timeout)), dict):
            return found
    return None
