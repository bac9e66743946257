"""The Noctalia shell's socket: one request for each connection."""

import asyncio
import contextlib
import json
import os
from collections.abc import Callable
from typing import Any

from ..protocol.errors import CuctlError

MAX_REQUEST = 64 << 10
# Those an agent may open and use. The others run commands, end the session or show the clipboard's history.
PANELS = ("control-center", "wallpaper", "tray-drawer")


def socket_path() -> str:
    return f"{os.environ.get('XDG_RUNTIME_DIR')}/noctalia-{os.environ.get('WAYLAND_DISPLAY')}.sock"


def present() -> bool:
    return os.path.exists(socket_path())


def unavailable() -> CuctlError:
    return CuctlError("noctalia_unavailable", "Noctalia does not answer. Go on without its panels.")


async def ask(command: str, timeout: float = 2.0, sending: Callable[[], None] = lambda: None) -> str:
    request = f"/\x1e{command}".encode()
    if len(request) >= MAX_REQUEST:
        raise CuctlError("invalid_argument", "Noctalia takes less than 64 KiB. Shorten the command.")
    try:
        async with asyncio.timeout(timeout):
            reader, writer = await asyncio.open_unix_connection(socket_path())
            with contextlib.closing(writer):
                sending()
                writer.write(request)
                writer.write_eof()
                reply = (await reader.read()).decode(errors="replace")
    except OSError:
        raise unavailable() from None
    if not reply:
        raise unavailable()
    if reply.startswith("error:"):
        raise CuctlError("upstream_error", f"Noctalia refused: {json.dumps(reply[:300].strip())}")
    return reply.strip()


async def status(timeout: float = 2.0) -> dict[str, Any] | None:
    """None without a usable answer."""
    with contextlib.suppress(CuctlError, ValueError):
        if present() and isinstance(found := json.loads(await ask("status", timeout)), dict):
            return found
    return None


def open_panel(state: dict[str, Any] | None) -> str | None:
    return str(state.get("activePanelId"))[:100] if state and state.get("panelOpen") else None
