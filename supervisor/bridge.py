"""`cuctl serve`: relays one agent's stdio to the supervisor. Standard library only, to start fast and stay small.

Few clients restart a stdio server, so the bridge outlives any supervisor and replays the handshake to the next.
"""

from __future__ import annotations

import _thread
import json
import os
import select
import socket
import sys
import time

from ..protocol.errors import CuctlError
from . import connecting, instances
from .connecting import MAX_MESSAGE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

REPLAY_ID = "cuctl-replay"
SILENCE_S = 57.0  # a supervisor ends every call within 55 s
LOST = "The supervisor ended or hung during this call. The next call starts afresh; look at the screen first."


def _parse(line: bytes) -> dict[str, Any]:
    """The supervisor answers what is malformed."""
    try:
        message = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return message if isinstance(message, dict) and isinstance(message.get("id", 0), int | str) else {}


def _cancels(message: dict[str, Any]) -> int | str | None:
    """A cancelled request gets no answer."""
    match message:
        case {"method": "notifications/cancelled", "params": {"requestId": int() | str() as request}}:
            return request
    return None


class Upstream:
    """One connection to a supervisor, and the requests that it has yet to answer."""

    def __init__(self, connection: socket.socket, why_none: str) -> None:
        self.connection = connection
        self.why_none = why_none  # if it has no compositor, and only says so
        self.pending: dict[Any, tuple[str, float]] = {}  # id: (method, when it was sent)
        self.closed = False


class Bridge:
    def __init__(self, desk: str | None, observe: bool) -> None:
        self._throwaway = desk == "auto"
        self._desk = f"auto-{os.getpid()}" if self._throwaway else desk
        self._observe = observe
        self._upstream: Upstream | None = None
        self._handshake: list[dict[str, Any]] = []
        self._state = _thread.allocate_lock()
        self._output = _thread.allocate_lock()

    def run(self) -> None:
        while line := sys.stdin.buffer.readline(MAX_MESSAGE + 1):
            if len(line) > MAX_MESSAGE:
                self._refuse_long(line)
            elif line.strip():
                self._forward(line.rstrip() + b"\n")
        os._exit(0)  # Python aborts if it shuts down while the other thread is writing

    def _refuse_long(self, start: bytes) -> None:
        end = rest = start
        while rest and not rest.endswith(b"\n"):
            rest = sys.stdin.buffer.readline(1 << 20)
            end = end[-200:] + rest
        self._reply(connecting.unread_id(start, end), error={"code": -32600, "message": connecting.TOO_LONG})

    def _write(self, line: bytes) -> None:
        with self._output:
            try:
                sys.stdout.buffer.write(line)
                sys.stdout.buffer.flush()
            except BrokenPipeError:
                os._exit(0)

    def _reply(self, request: Any, **answer: Any) -> None:
        self._write(json.dumps({"jsonrpc": "2.0", "id": request, **answer}).encode() + b"\n")

    def _fail(self, request: Any, method: str, error: CuctlError) -> None:
        if method != "tools/call":
            self._reply(request, error={"code": -32603, "message": error.detail})
            return
        content = [{"type": "text", "text": json.dumps(error.as_result(), separators=(",", ":"))}]
        self._reply(request, result={"content": content, "isError": True, "resultType": "complete"})

    def _find(self) -> instances.Instance:
        if self._desk is not None and not instances.desk_runs(self._desk):
            from .desks import control

            control.start(self._desk, ends_with=os.getpid() if self._throwaway else None)
        return instances.find(self._desk)

    def _open(self, instance: instances.Instance | None, why_none: str) -> socket.socket:
        if instance and os.environ.get("CUCTL_SHARED") != "0":
            connection = connecting.shared(instance)
            if connecting.greet(connection, "mcp", observe=self._observe)["welcome"]:
                return connection
            connection.close()
        connection = connecting.private(instance, why_none)
        connecting.greet(connection, "mcp", observe=self._observe)
        return connection

    def _connected(self) -> Upstream:
        old = self._upstream
        if old and not old.closed and (old.pending or not old.why_none):
            return old
        instance, why_none = None, ""
        try:
            instance = self._find()
        except CuctlError as error:
            if old and not old.closed and old.why_none == error.detail:
                return old
            why_none = error.detail
        if old and not old.closed:
            old.connection.shutdown(socket.SHUT_RDWR)  # what it says is no longer true
        try:
            connection = self._open(instance, why_none)
        except ConnectionError:  # it was just leaving
            connection = self._open(instance, why_none)
        self._upstream = Upstream(connection, why_none)
        _thread.start_new_thread(self._relay_answers, (self._upstream,))
        connection.sendall(b"".join(json.dumps(each).encode() + b"\n" for each in self._handshake))
        return self._upstream

    def _forward(self, line: bytes) -> None:
        message = _parse(line)
        method, request = message.get("method"), message.get("id")
        if method == "initialize":
            self._handshake = []
        upstream = None
        try:
            while True:
                upstream = self._connected()
                with self._state:
                    if upstream.closed:
                        continue
                    if method and request is not None:
                        upstream.pending[request] = (method, time.monotonic())
                    else:
                        upstream.pending.pop(_cancels(message), None)
                    break
            upstream.connection.sendall(line)
        except (OSError, CuctlError) as error:
            if upstream and request in upstream.pending:
                upstream.connection.shutdown(socket.SHUT_RDWR)  # its reader then answers the request
            elif method and request is not None:
                self._fail(request, method, CuctlError("supervisor_lost", f"No supervisor answers: {error}"))
        if method == "initialize":
            self._handshake = [message | {"id": REPLAY_ID}]
        elif method == "notifications/initialized":
            self._handshake[1:] = [message]

    def _relay_answers(self, upstream: Upstream) -> None:
        waiting = bytearray()
        try:
            while not self._overdue(upstream):
                if not select.select([upstream.connection], [], [], 1)[0]:
                    continue
                if not (data := upstream.connection.recv(1 << 20)):
                    break
                *whole, rest = data.split(b"\n")
                for end in whole:
                    self._relay(upstream, bytes(waiting) + end + b"\n")
                    waiting.clear()
                waiting += rest
        except OSError:
            pass
        with self._state:
            upstream.closed = True
            lost, upstream.pending = upstream.pending, {}
        upstream.connection.close()
        for request, (method, _) in lost.items():
            self._fail(request, method, CuctlError("supervisor_lost", LOST, may_have_sent=True))

    def _relay(self, upstream: Upstream, line: bytes) -> None:
        message = _parse(line)
        if "method" not in message:
            with self._state:
                upstream.pending.pop(message.get("id"), None)
        if message.get("id") != REPLAY_ID:
            self._write(line)

    def _overdue(self, upstream: Upstream) -> bool:
        with self._state:
            calls = [sent for method, sent in upstream.pending.values() if method != "subscriptions/listen"]
        return bool(calls) and time.monotonic() - calls[0] > SILENCE_S
