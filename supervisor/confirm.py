"""Asking the owner, in a notification, whether an agent may have the desktop."""

import asyncio
import contextlib

from dbus_fast import BusType, Message, Variant
from dbus_fast.aio import MessageBus

from ..protocol.dbus import DAEMON
from ..protocol.errors import CuctlError
from . import bus
from .session import Session

SERVER, PATH = "org.freedesktop.Notifications", "/org/freedesktop/Notifications"
PATIENCE_S = 50
SERVER_S = 3


def _declined(why: str) -> CuctlError:
    return CuctlError("lease_declined", f"{why} Ask the owner before you try again.")


async def _ask(connection: MessageBus, session: Session) -> bool:
    signals: asyncio.Queue[Message] = asyncio.Queue()
    connection.add_message_handler(lambda message: signals.put_nowait(message) if message.member else None)
    async with asyncio.timeout(SERVER_S):
        await bus.call(connection, *DAEMON, f"{DAEMON[0]}.AddMatch", "s", f"type='signal',sender='{SERVER}'")
        number = await bus.call(
            connection, SERVER, PATH, f"{SERVER}.Notify", "susssasa{sv}i",
            "cuctl", 0, "", f"{session.client} wants to control your desktop",
            f"Process {session.pid}. It could click and type as you.",
            ["allow", "Allow", "deny", "Deny"], {"urgency": Variant("y", 2)}, 0,
        )  # fmt: skip
        server = await bus.call(connection, *DAEMON, f"{DAEMON[0]}.GetNameOwner", "s", SERVER)
    try:
        async with asyncio.timeout(PATIENCE_S):
            while True:
                signal = await signals.get()
                # Any client can send us a signal; only the server's counts.
                ours = signal.sender == server and signal.body[:1] == [number]
                if ours and signal.member in ("ActionInvoked", "NotificationClosed"):
                    return signal.member == "ActionInvoked" and signal.body[1] == "allow"
    except TimeoutError:
        raise _declined(f"The owner did not answer within {PATIENCE_S} s.") from None
    finally:
        with contextlib.suppress(*bus.FAILURES):
            async with asyncio.timeout(0.5):
                await bus.call(connection, SERVER, PATH, f"{SERVER}.CloseNotification", "u", number)


async def confirm(session: Session) -> None:
    try:
        connection = await asyncio.wait_for(bus.connect(BusType.SESSION), SERVER_S)
        try:
            allowed = await _ask(connection, session)
        finally:
            connection.disconnect()
    except bus.FAILURES:
        raise _declined("The policy asks for confirmation, but no notification server answers.") from None
    if not allowed:
        raise _declined("The owner did not allow it.")
