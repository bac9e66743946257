"""The session's accessibility switch, and the open apps that it came too late for."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Coroutine
from pathlib import Path
from typing import Any, TypeVar

from dbus_fast import Variant
from dbus_fast.aio import MessageBus

from ...protocol.atspi import TOOLKITS
from ...protocol.dbus import DAEMON, LAUNCHER, PROPERTIES, REGISTRY, ROOT
from .. import bus
from ..instances import Instance
from . import installation, niri
from .dialog import Dialog
from .text import Unfit

T = TypeVar("T")
ANSWER_S = 5.0
JOINING_S = 1.5


class Accessibility:
    """Each method raises Unfit if no bus answers."""

    def __init__(self, environment: dict[str, str]) -> None:
        self._address = environment.get("DBUS_SESSION_BUS_ADDRESS")

    def _run(self, work: Coroutine[Any, Any, T]) -> T:
        try:
            return asyncio.run(asyncio.wait_for(work, ANSWER_S))
        except bus.FAILURES:
            raise Unfit("no accessibility bus answers. Install at-spi2-core, and log in again.") from None

    @contextlib.asynccontextmanager
    async def _connected(self, address: str | None) -> AsyncIterator[MessageBus]:
        if not address:
            raise Unfit(
                "there is no session bus here. Start niri with `niri-session`, and run this inside it."
            )
        connection = await MessageBus(address).connect()
        try:
            yield connection
        finally:
            connection.disconnect()

    async def _ask(self, method: str, signature: str = "", *body: Any) -> Any:
        async with self._connected(self._address) as session:
            return await bus.call(session, *LAUNCHER, method, signature, *body)

    def flag(self, name: str = "IsEnabled") -> bool:
        return self._run(self._ask(f"{PROPERTIES}.Get", "ss", "org.a11y.Status", name)).value

    def switch(self, on: bool) -> None:
        """The bus's launcher keeps it in GSettings, for later logins."""
        self._run(self._ask(f"{PROPERTIES}.Set", "ssv", "org.a11y.Status", "IsEnabled", Variant("b", on)))

    async def _members(self) -> set[int]:
        pids = set()
        async with self._connected(await self._ask("org.a11y.Bus.GetAddress")) as apps:
            for name, _ in await bus.call(apps, REGISTRY, ROOT, "org.a11y.atspi.Accessible.GetChildren"):
                with contextlib.suppress(*bus.FAILURES):  # it has just left
                    pids.add(
                        await bus.call(apps, *DAEMON, f"{DAEMON[0]}.GetConnectionUnixProcessID", "s", name)
                    )
        return pids

    def members(self) -> set[int]:
        """The processes on the accessibility bus."""
        return self._run(self._members())


def _of(pid: int, name: str) -> bytes:
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/{name}").read_bytes()
    return b""


def latecomers(instance: Instance | None, members: set[int]) -> list[str]:
    """The ids of open apps that could be on the bus, and are not."""
    if not instance or instance.compositor != "niri":
        return []
    # A Flatpak is on the bus through a proxy in its own cgroup.
    proxied = {_of(pid, "cgroup") for pid in members if _of(pid, "comm") == b"xdg-dbus-proxy\n"}
    return sorted(
        {
            window["app_id"] or f"process {pid}"
            for window in niri.ask(instance, "Windows") or []
            if (pid := window["pid"]) not in members
            and _of(pid, "cgroup") not in proxied
            and TOOLKITS.search(_of(pid, "maps"))
        }
    )


def install(dialog: Dialog) -> None:
    session, deadline = Accessibility(installation.session_environment()), 0.0
    try:
        on = session.flag()
    except Unfit as why:
        return dialog.skip(str(why))
    if on:
        dialog.say("It is on.")
    elif dialog.agrees("Turn it on, so that agents can read buttons and fields by name?"):
        dialog.ledger.switch_on(dialog.step)
        session.switch(True)
        if not session.flag():
            raise Unfit("It stayed off. See whether GSettings' toolkit-accessibility is locked.")
        dialog.done("Turned on.")
        deadline = time.monotonic() + JOINING_S  # Qt apps join by themselves
    else:
        return None
    while (late := latecomers(installation.session(), session.members())) and time.monotonic() < deadline:
        time.sleep(0.1)
    if late:
        dialog.say(f"Restart these apps so that agents can read them: {', '.join(late)}", "yellow")
    return None


def undo(dialog: Dialog) -> None:
    session = Accessibility(installation.session_environment())
    if session.flag("ScreenReaderEnabled"):
        dialog.say("Kept on: a screen reader needs it.")
    elif session.flag():
        if not dialog.agrees("Turn it off again?"):
            return
        session.switch(False)
        dialog.done("Turned off.")
    if not dialog.dry_run:
        dialog.ledger.switched_on.remove(dialog.step)
