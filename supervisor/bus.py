"""The supervisor's own D-Bus connections, to logind and to the notification server."""

from typing import Any

from dbus_fast import BusType, Message, MessageType
from dbus_fast.aio import MessageBus
from dbus_fast.errors import DBusError, DBusFastError

# All that a missing, refusing or slow peer can raise.
FAILURES = (OSError, EOFError, DBusFastError, TimeoutError)


async def connect(kind: BusType) -> MessageBus:
    return await MessageBus(bus_type=kind).connect()


async def call(bus: MessageBus, name: str, path: str, method: str, signature: str = "", *body: Any) -> Any:
    """`method` is INTERFACE.MEMBER. Returns the reply's first value."""
    interface, _, member = method.rpartition(".")
    reply = await bus.call(Message(name, path, interface, member, signature=signature, body=list(body)))
    if reply.message_type is MessageType.ERROR:
        raise DBusError(reply.error_name or "org.freedesktop.DBus.Error.Failed", "")
    return reply.body[0] if reply.body else None
