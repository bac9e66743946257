"""Whether the screen is locked. Under a lock, virtual keys would go into the password prompt."""

import asyncio
import contextlib
import time
from typing import Literal, NamedTuple

import psutil
from dbus_fast import BusType
from dbus_fast.aio import MessageBus

from ..protocol.compositor import Desktop, GetFocus
from ..protocol.dbus import PROPERTIES
from ..protocol.process import environment_of
from . import bus, noctalia
from .pool import Pool

State = Literal["locked", "unlocked", "unknown"]
LOGIND = "org.freedesktop.login1"
FRESH_S = 0.25
SOURCE_S = 0.5


class Reading(NamedTuple):
    state: State
    taken: float  # when the sources were asked, not when they answered
    panel: str | None  # the one that Noctalia had open, which comes with its word on the lock

    @property
    def fresh(self) -> bool:
        return time.monotonic() - self.taken <= FRESH_S


def decide(logind: bool | None, niri_sets_hint: bool, shell: bool | None, window_focused: bool) -> State:
    """`logind` and `shell` say whether the screen is locked, or None where they did not answer."""
    if logind or shell:
        return "locked"
    vouched = (logind is False and niri_sets_hint) or shell is False or window_focused
    return "unlocked" if vouched else "unknown"


class Lock:
    def __init__(self, pool: Pool, desk: bool) -> None:
        self._pool = pool
        self._desk = desk
        self._bus: MessageBus | None = None
        self._session: str | None = None  # logind's object for niri's session
        self._connecting = asyncio.Lock()

    async def read(self, desktop: Desktop) -> Reading:
        taken = time.monotonic()
        if self._desk:
            panel = noctalia.open_panel(await noctalia.status(SOURCE_S))
            return Reading("unlocked", time.monotonic(), panel)
        logind, shell, focus = await asyncio.gather(
            self._locked_hint(desktop.pid), noctalia.status(SOURCE_S), self._pool.ask(GetFocus())
        )
        sets_hint = False
        with contextlib.suppress(psutil.Error):
            sets_hint = "--session" in psutil.Process(desktop.pid).cmdline()
        locked = (shell or {}).get("locked")
        state = decide(
            logind, sets_hint, locked if isinstance(locked, bool) else None, focus.window is not None
        )
        return Reading(state, taken, noctalia.open_panel(shell))

    async def _locked_hint(self, niri: int) -> bool | None:
        with contextlib.suppress(*bus.FAILURES):
            async with asyncio.timeout(SOURCE_S):
                connection, session = await self._find_session(niri)
                get = f"{PROPERTIES}.Get"
                hint = await bus.call(
                    connection, LOGIND, session, get, "ss", f"{LOGIND}.Session", "LockedHint"
                )
                return bool(hint.value)
        return None

    async def _find_session(self, niri: int) -> tuple[MessageBus, str]:
        async with self._connecting:
            if not (self._bus and self._bus.connected):
                self._bus, self._session = await bus.connect(BusType.SYSTEM), None
            if self._session is None:
                # As a user service niri is in no session's scope, and sets the hint of the one its environment names.
                named = environment_of(niri).get("XDG_SESSION_ID")
                method, *argument = ("GetSession", "s", named) if named else ("GetSessionByPID", "u", niri)
                manager = (LOGIND, "/org/freedesktop/login1", f"{LOGIND}.Manager.{method}")
                self._session = str(await bus.call(self._bus, *manager, str(argument[0]), argument[1]))
            return self._bus, self._session
