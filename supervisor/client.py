"""A blocking MCP client for `cuctl call`. The SDK's own takes a second to import."""

import json
import socket
from typing import Any

from ..protocol.errors import CuctlError
from .connecting import greet

CALL_S = 58


class Client:
    def __init__(self, connection: socket.socket, name: str) -> None:
        greet(connection, "mcp")
        connection.settimeout(CALL_S)
        self._stream = connection.makefile("rwb")
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": name, "version": "1"}}
        self.ask("initialize", hello)

    def ask(self, method: str, params: dict[str, Any]) -> dict[str, Any]:
        self._stream.write(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode() + b"\n")
        self._stream.flush()
        for line in self._stream:
            if "result" in (message := json.loads(line)):
                return message["result"]
            if "error" in message:
                raise CuctlError("upstream_error", message["error"]["message"])
        raise CuctlError("supervisor_lost", "The supervisor ended during the call. Look at the screen first.")
