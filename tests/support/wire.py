"""A client that writes its own frames."""

import itertools
import json
import subprocess

from .agent import CUCTL
from .rig import DESK

SERVE = [CUCTL, "serve", "--desk", DESK]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "wire", "version": "1"}}


class Wire:
    """On the pipes of a server's process."""

    def __init__(self, process, hello=True):
        self.process = process
        self._ids = itertools.count(1)
        if hello:
            self.ask("initialize", HELLO)
            self.notify("notifications/initialized", {})

    def write(self, line):
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()

    def notify(self, method, params, **more):
        self.write(json.dumps({"jsonrpc": "2.0", **more, "method": method, "params": params}).encode())

    def send(self, method, params):
        self.notify(method, params, id=(number := next(self._ids)))
        return number

    def read(self):
        return json.loads(self.process.stdout.readline())

    def ask(self, method, params):
        """The very next frame must be its answer."""
        number, answer = self.send(method, params), self.read()
        assert answer["id"] == number, answer
        return answer

    def start(self, tool, **arguments):
        return self.send("tools/call", {"name": tool, "arguments": arguments})

    def call(self, tool, **arguments):
        return body(self.ask("tools/call", {"name": tool, "arguments": arguments}))


def wire_to(rig, hello=True):
    """On a real `cuctl serve`, until the rig's scope ends."""
    bridge = rig.spawn(SERVE, stderr=None, **PIPES)
    rig.enter(bridge.stdout)
    return Wire(bridge, hello)


def body(answer):
    return json.loads(answer["result"]["content"][0]["text"])
