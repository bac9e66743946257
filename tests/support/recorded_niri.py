"""A stand-in for niri's IPC socket. It plays back what niri 26.04 said, and can misbehave."""

import contextlib
import json
import os
import socket
import socketserver
import threading
from pathlib import Path

RECORDINGS = Path(__file__).parent.parent / "recordings"


def recorded(name):
    return [json.loads(line) for line in (RECORDINGS / f"{name}.jsonl").read_text().splitlines()]


def events_through(step):
    """The event stream up to the end of that step."""
    found = next(each for each in recorded("event-stream-steps") if each["step"] == step)
    return recorded("event-stream")[1 : found["first_line"] + found["count"] - 1]


class RecordedNiri:
    def __init__(self, directory, display="wayland-none"):
        self.path = f"{directory}/niri.{display}.{os.getpid()}.sock"
        self.replies = {json.dumps(each["request"]): each["reply"] for each in recorded("exchanges")}
        self.events = events_through("float beta")  # the moment of the recorded replies
        self.streams = []
        self.refuse_stream = False
        self.actions = []
        outer = self

        class Handler(socketserver.StreamRequestHandler):
            def handle(self):
                with contextlib.suppress(OSError):
                    for line in self.rfile:
                        outer._answer(json.loads(line), self.connection)

        self._server = socketserver.ThreadingUnixStreamServer(self.path, Handler)
        self._server.daemon_threads = True

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, request, connection):
        if request == "EventStream" and not self.refuse_stream:
            self._send(connection, {"Ok": "Handled"}, *self.events)
            self.streams.append(connection)
        elif "Action" in request and json.dumps(request) not in self.replies:
            self.actions.append(request["Action"])
            self._send(connection, {"Ok": "Handled"})
        else:
            self._send(connection, self.replies.get(json.dumps(request), {"Err": "error parsing request"}))

    def _send(self, connection, *messages):
        connection.sendall(b"".join(json.dumps(each).encode() + b"\n" for each in messages))

    def answer(self, request, value):
        self.replies[json.dumps(request)] = {"Ok": {request: value}}

    def emit(self, *events):
        self._send(self.streams[-1], *events)

    def drop_stream(self):
        self.streams.pop().shutdown(socket.SHUT_RDWR)
