"""The MCP SDK's own client, on a real `cuctl serve`, behind blocking calls."""

import base64
import contextlib
import io
import json
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp_types import Implementation
from PIL import Image

CUCTL = str(Path(sys.executable).parent / "cuctl")


def step(tool, **arguments):
    """Of a `batch`."""
    return {"tool": tool, **arguments}


class Reply:
    """What the model would see. Index it like the JSON of its first block."""

    def __init__(self, result):
        assert result.structured_content is None
        self.is_error = bool(result.is_error)
        self.text = result.content[0].text
        self.blobs = [base64.b64decode(block.data) for block in result.content[1:]]

    @property
    def json(self):
        return json.loads(self.text)

    @property
    def image(self):
        return Image.open(io.BytesIO(self.blobs[-1])).convert("RGB")

    def __getitem__(self, key):
        assert key in self.json, f"no {key} in {self.text}"
        return self.json[key]

    def __contains__(self, key):
        return key in self.json

    def get(self, key, default=None):
        return self.json.get(key, default)

    def __repr__(self):
        return self.text[:2000]


class Agent:
    def __init__(self, portal, env, options=(), name="test", mode="legacy"):
        self.portal = portal
        server = StdioServerParameters(command=CUCTL, args=["serve", *options], env=env)
        info = Implementation(name=name, version="1")
        client = Client(stdio_client(server, sys.__stderr__), mode=mode, client_info=info, cache=None)
        self._stack = contextlib.ExitStack()
        self.client = self._stack.enter_context(portal.wrap_async_context_manager(client))

    def close(self):
        self._stack.close()

    def start(self, tool, /, **arguments):
        """A future of the Reply. Cancelling it cancels the call, as a client would."""

        async def call():
            return Reply(await self.client.call_tool(tool, arguments))

        return self.portal.start_task_soon(call)

    def attempt(self, tool, /, **arguments):
        return self.start(tool, **arguments).result()

    def call(self, tool, /, **arguments):
        """It must not be refused."""
        reply = self.attempt(tool, **arguments)
        assert not reply.is_error, reply
        return reply

    def refused(self, code, tool, /, **arguments):
        reply = self.attempt(tool, **arguments)
        assert reply.is_error and reply["error"] == code, reply
        return reply

    def tools(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}
