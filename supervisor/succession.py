"""When a shared supervisor should make way: for an upgraded or removed cuctl, or for the service."""

import contextlib
import math
import os
import time
import weakref
from collections.abc import Iterator

from ..protocol.process import Process
from .hub import Hub
from .session import Session

# Refs and screenshots end with the supervisor, so an agent that is still thinking about them gets this long.
THINKING_S = 300.0
UPGRADE_S = 60.0  # files that are missing for longer have been uninstalled


def _installation() -> tuple[int, int] | None:
    """Installers write every file anew. None while one is at work."""
    try:
        found = os.stat(f"{os.path.dirname(__file__)}/__init__.py")
    except FileNotFoundError:
        return None
    return found.st_ino, found.st_mtime_ns


LOADED = _installation()


class Succession:
    def __init__(self, hub: Hub) -> None:
        self.heir: Process | None = None
        self._hub = hub
        self._calls = 0
        self._installed_at = time.monotonic()  # when our files were last seen
        self._last_call: weakref.WeakKeyDictionary[Session, float] = weakref.WeakKeyDictionary()

    @contextlib.contextmanager
    def call(self, session: Session) -> Iterator[None]:
        self._calls += 1
        try:
            yield
        finally:
            self._calls -= 1
            self._last_call[session] = time.monotonic()

    def due(self) -> bool:
        if installation := _installation():
            self._installed_at = time.monotonic()
        removed = time.monotonic() - self._installed_at > UPGRADE_S
        wanted = (self.heir and self.heir.alive()) or installation not in (LOADED, None) or removed
        if not wanted or self._calls or self._hub.lease.tenure:
            return False
        long_ago = time.monotonic() - THINKING_S
        return all(self._last_call.get(each, -math.inf) < long_ago for each in self._hub.sessions)
