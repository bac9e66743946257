"""A D-Bus connection for thousands of small calls.

dbus-fast marshals. Its MessageBus is not used: it cannot talk to an app's private socket (it insists on a
Hello), makes a system call for each message, and drops the connection when a slow reader fills the socket.
"""

import asyncio
import contextlib
import itertools
import os
import socket
from collections.abc import Callable, Sequence
from typing import Any

from dbus_fast import Message, MessageType, Variant
from dbus_fast._private.address import parse_address
from dbus_fast.aio.message_reader import build_message_reader

from ...protocol.dbus import DAEMON
from ...protocol.process import peer_of

Reply = asyncio.Future[Any]


class Wire:
    def __init__(self, connected: socket.socket) -> None:
        self.closed = False
        self.on_signal: Callable[[Message], None] = lambda _: None
        self._socket = connected
        self._lends = False
        self._loop = asyncio.get_running_loop()
        self._serials = itertools.count(1)
        self._waiting: dict[int, Reply] = {}
        self._unsent = bytearray()
        self._loop.add_reader(connected, build_message_reader(connected, self._receive, self.close, False))

    @classmethod
    async def to_peer(cls, address: str, pid: int | None = None, lends: bool = False) -> "Wire":
        """Local sockets only, and with `pid` only one that this process listens on. Raises OSError.

        `lends`: each call carries our end of the socket, so that even our death cannot close it while the peer
        works on that call. Make one call at a time.
        """
        local = [options for transport, options in parse_address(address) if transport == "unix"]
        if not local:
            raise ConnectionError("not a local address")
        loop = asyncio.get_running_loop()
        made = socket.socket(socket.AF_UNIX)
        try:
            made.setblocking(False)
            await loop.sock_connect(made, local[0].get("path") or "\0" + local[0].get("abstract", ""))
            if pid not in (None, peer_of(made)[0]):
                raise ConnectionError("another process listens there")
            steps = [(f"\0AUTH EXTERNAL {str(os.getuid()).encode().hex()}", b"OK")]
            for line, consent in steps + [("NEGOTIATE_UNIX_FD", b"AGREE")] * lends:
                await loop.sock_sendall(made, f"{line}\r\n".encode())
                if not (await loop.sock_recv(made, 256)).startswith(consent):
                    raise ConnectionError("refused")
            await loop.sock_sendall(made, b"BEGIN\r\n")
        except BaseException:
            made.close()
            raise
        wire = cls(made)
        if lends:
            # A descriptor that the peer read together with BEGIN would be lost.
            try:
                await wire.call(DAEMON, f"{DAEMON[0]}.Peer", "Ping")
            except BaseException:
                wire.close()
                raise
            wire._lends = True
        return wire

    @classmethod
    async def to_bus(cls, address: str) -> "Wire":
        wire = await cls.to_peer(address)
        wire.call(DAEMON, DAEMON[0], "Hello")
        return wire

    def call(
        self, to: Sequence[str], interface: str, member: str, signature: str = "", body: Sequence[Any] = ()
    ) -> Reply:
        """Sent whether awaited or not. Gives the reply's value, True if it has none, and None on any error."""
        reply = self._loop.create_future()
        if self.closed:
            reply.set_result(None)
            return reply
        serial = next(self._serials)
        message = Message(
            to[0],
            to[1],
            interface,
            member,
            signature=signature,
            body=list(body),
            serial=serial,
            unix_fds=[self._socket.fileno()] * self._lends,
            validate=False,
        )
        data = message._marshall(self._lends)
        if self._lends:
            with contextlib.suppress(OSError):  # `_flush` then meets the same error
                data = data[socket.send_fds(self._socket, [data], message.unix_fds) :]
        if not self._unsent:
            self._loop.call_soon(self._flush)
        self._unsent += data
        self._waiting[serial] = reply
        return reply

    def _flush(self, resumed: bool = False) -> None:
        if self.closed:
            return
        if resumed:
            self._loop.remove_writer(self._socket)
        try:
            del self._unsent[: self._socket.send(self._unsent)]
        except BlockingIOError:
            pass
        except OSError:
            self.close()
            return
        if self._unsent:
            self._loop.add_writer(self._socket, self._flush, True)

    def _receive(self, message: Message) -> None:
        kind = message.message_type
        if kind is MessageType.SIGNAL:
            self.on_signal(message)
        elif (reply := self._waiting.pop(message.reply_serial, None)) and not reply.done():
            body = message.body
            value = None if kind is MessageType.ERROR else body[0] if len(body) == 1 else body or True
            reply.set_result(value.value if type(value) is Variant else value)

    def close(self, _: Exception | None = None) -> None:
        if self.closed:
            return
        self.closed = True
        self._loop.remove_reader(self._socket)
        self._loop.remove_writer(self._socket)
        self._socket.close()
        for reply in self._waiting.values():
            if not reply.done():
                reply.set_result(None)
