"""The accessibility bus: reaching it, hearing its events, and knowing which process is which app."""

import asyncio
import contextlib
import os
import time

from dbus_fast import Message, Variant

from ...protocol.atspi import TOOLKITS
from ...protocol.compositor import Window
from ...protocol.dbus import DAEMON, LAUNCHER, PROPERTIES, REGISTRY, ROOT
from ...protocol.errors import CuctlError
from ...protocol.process import Process, environment_of
from .app import ACCESSIBLE, App
from .wire import Wire

CONNECT_S = 3.0
JOINING_S = 10.0
# Apps send only the events that someone has registered for.
EVENTS = (
    "object:state-changed", "object:children-changed", "object:text-changed", "object:property-change",
    "object:selection-changed", "object:active-descendant-changed", "object:row-inserted", "object:row-deleted",
    "object:row-reordered", "object:model-changed", "object:visible-data-changed", "window:", "document:",
)  # fmt: skip
# They relay for the app, so the bus and the compositor see different processes.
PROXIES = ("xdg-dbus-proxy", "xwayland-satell")


def _is_proxy(pid: int | None) -> bool:
    with contextlib.suppress(OSError), open(f"/proc/{pid}/comm") as file:
        return file.read().strip() in PROXIES
    return False


def may_yet_join(pid: int | None) -> bool:
    """A young process with a toolkit that knows AT-SPI can show its window before it has registered."""
    with contextlib.suppress(OSError), open(f"/proc/{pid}/maps", "rb") as maps:
        age = time.clock_gettime(time.CLOCK_BOOTTIME) - Process.of(pid or 0).start / os.sysconf("SC_CLK_TCK")
        # Qt pays no heed to this switch.
        off = {b"libatspi"} if environment_of(pid or 0).get("NO_AT_BRIDGE") == "1" else set()
        return age < JOINING_S and bool(set(TOOLKITS.findall(maps.read())) - off)
    return False


class Bus:
    def __init__(self) -> None:
        self._wire: Wire | None = None
        self._apps: dict[str, App] = {}
        self._connecting = asyncio.Lock()

    async def connected(self) -> Wire:
        async with self._connecting:
            if self._wire is None or self._wire.closed:
                while self._apps:
                    self._apps.popitem()[1].leave()
                try:
                    async with asyncio.timeout(CONNECT_S):
                        self._wire = await self._connect()
                except (OSError, ValueError):
                    raise CuctlError(
                        "not_accessible", "No accessibility bus answers; at-spi2-core must be installed."
                    ) from None
            return self._wire

    async def _connect(self) -> Wire:
        address = os.environ.get("AT_SPI_BUS_ADDRESS") or await self._switch_on()
        wire = await Wire.to_bus(address or "")
        wire.on_signal = self._hear
        rules = [f"interface='org.a11y.atspi.Event.{kind}'" for kind in ("Object", "Window", "Document")]
        for rule in (*rules, "member='NameOwnerChanged'"):
            wire.call(DAEMON, DAEMON[0], "AddMatch", "s", [f"type='signal',{rule}"])
        registry = (REGISTRY, "/org/a11y/atspi/registry")
        try:
            await asyncio.gather(
                *(wire.call(registry, REGISTRY, "RegisterEvent", "sass", [it, [], ""]) for it in EVENTS)
            )
        except BaseException:
            wire.close()
            raise
        return wire

    async def _switch_on(self) -> str | None:
        """Gives the bus's address. ScreenReaderEnabled is left alone: it would start Orca."""
        session = await Wire.to_bus(os.environ.get("DBUS_SESSION_BUS_ADDRESS", ""))
        try:
            flag = ["org.a11y.Status", "IsEnabled"]
            if await session.call(LAUNCHER, PROPERTIES, "Get", "ss", flag) is False:
                await session.call(LAUNCHER, PROPERTIES, "Set", "ssv", [*flag, Variant("b", True)])
            return await session.call(LAUNCHER, LAUNCHER[0], "GetAddress")
        finally:
            session.close()

    def _hear(self, signal: Message) -> None:
        if signal.sender == DAEMON[0]:
            left = signal.member == "NameOwnerChanged" and not signal.body[2]
            if left and (app := self._apps.pop(signal.body[0], None)):
                app.leave()
        elif signal.sender and (app := self._apps.get(signal.sender)):
            if signal.member == "StateChanged" and signal.body[0] == "focused" and signal.body[1]:
                app.focus = (app.name, signal.path or ROOT)
            # A scroll bar that fades in moves everything for half a second, and is no reason to wait.
            app.heard(of_content=signal.member != "BoundsChanged")

    def holds(self, app: App) -> bool:
        return self._wire is not None and not self._wire.closed and self._apps.get(app.name) is app

    def known(self, window: Window) -> list[App]:
        return [app for app in self._apps.values() if app.pid == window.pid and window.id in app.frames]

    async def apps_of(self, window: Window) -> tuple[list[App], bool]:
        """The apps that may own a window, and whether its pid proves it. No app is asked: one may hang."""
        wire, pid = await self.connected(), window.pid
        if known := self.known(window):
            return known, True
        for name, _ in await wire.call((REGISTRY, ROOT), ACCESSIBLE, "GetChildren") or ():
            if name not in self._apps:
                owner = await wire.call(DAEMON, DAEMON[0], "GetConnectionUnixProcessID", "s", [name])
                if owner:
                    self._apps.setdefault(name, App(wire, name, owner))
        if own := [app for app in self._apps.values() if app.pid == pid]:
            return own, True
        return [app for app in self._apps.values() if _is_proxy(pid) or _is_proxy(app.pid)], False
