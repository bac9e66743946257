"""Speaking MCP on one connection."""

import asyncio
import base64
import importlib.metadata
import json
import time
from collections.abc import Awaitable, Callable
from typing import Any

import anyio
from anyio.streams.memory import MemoryObjectReceiveStream
from pydantic import ValidationError

from .arguments import MAX_VALUES, crowded
from .connecting import TOO_LONG, unread_id
from .dispatch import offered
from .instructions import INSTRUCTIONS
from .policy import PolicyFile
from .results import Result
from .sdk import Server, SessionMessage, types
from .session import Session, safe_name
from .tools.definition import Tool

VERSION = importlib.metadata.version("cuctl")
PROGRESS_S = 1.0
UNREAD_S = 10.0  # how long a client may leave an answer unread

Perform = Callable[[str, dict[str, Any]], Awaitable[Result]]


def listing(tool: Tool) -> types.Tool:
    hints = types.ToolAnnotations(read_only_hint=tool.only_looks)
    schema = tool.arguments.flat_schema()
    return types.Tool(
        name=tool.name, title=tool.title, description=tool.description, input_schema=schema, annotations=hints
    )


def _content(result: Result) -> types.CallToolResult:
    images = [
        types.ImageContent(type="image", data=base64.b64encode(each.data).decode(), mime_type=each.mime_type)
        for each in result.images
    ]
    text = types.TextContent(type="text", text=result.text())
    return types.CallToolResult(content=[text, *images], is_error=result.error)


class Conversation:
    def __init__(
        self, session: Session, policy: PolicyFile, perform: Perform, writer: asyncio.StreamWriter
    ) -> None:
        self._session = session
        self._policy = policy
        self._perform = perform
        self._writer = writer
        self._calls: set[asyncio.Future[Result]] = set()
        self._server: Server[Any] = Server(
            "cuctl",
            version=VERSION,
            instructions=INSTRUCTIONS,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
        )

    async def _list_tools(self, context: Any, _: Any) -> types.ListToolsResult:
        self._policy.refresh()
        return types.ListToolsResult(
            tools=[listing(tool) for tool in offered(self._policy.current, self._session).values()]
        )

    async def _call_tool(self, context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        if client := context.session.client_params:
            self._session.client = safe_name(client.client_info.name)
        # A task of its own is cancelled once and can then clean up; here, the SDK would cancel every await.
        call = asyncio.ensure_future(self._perform(params.name, params.arguments or {}))
        self._calls.add(call)
        call.add_done_callback(self._calls.discard)
        began = time.monotonic()
        try:
            while not (await asyncio.wait([call], timeout=PROGRESS_S))[0]:
                await context.session.report_progress(
                    round(time.monotonic() - began, 1), None, "seconds so far"
                )
            return _content(call.result())
        finally:
            call.cancel()

    def _reject(self, code: int, why: str, request: Any = None) -> None:
        reply = {"jsonrpc": "2.0", "id": request, "error": {"code": code, "message": why}}
        self._writer.write(json.dumps(reply).encode() + b"\n")

    async def _next_message(self, reader: asyncio.StreamReader) -> Any:
        """None once the client has gone, or must go."""
        while True:
            try:
                line = await reader.readuntil()
                await asyncio.wait_for(self._writer.drain(), UNREAD_S)
            except asyncio.LimitOverrunError:
                self._reject(types.INVALID_REQUEST, TOO_LONG)
                return None
            except (EOFError, OSError):
                return None
            why = f"A message may hold at most {MAX_VALUES:,} values. Send less at once."
            try:
                if not crowded(line):
                    return types.jsonrpc_message_adapter.validate_json(line, by_name=False)
            except ValidationError:
                why = "That is not a JSON-RPC message of valid Unicode, or it is nested too deeply."
            self._reject(types.INVALID_REQUEST, why, unread_id(line, line))
            await asyncio.sleep(0)  # the next line may be here already, and others have their turn

    async def _write(self, outgoing: MemoryObjectReceiveStream[SessionMessage]) -> None:
        async with outgoing:
            async for each in outgoing:
                self._writer.write(
                    each.message.model_dump_json(by_alias=True, exclude_unset=True).encode() + b"\n"
                )
                try:
                    await asyncio.wait_for(self._writer.drain(), UNREAD_S)
                except OSError:
                    self._writer.transport.abort()

    async def _serve_from(self, message: Any, reader: asyncio.StreamReader) -> Any:
        """Returns a later `initialize`, which needs a fresh run: the SDK fixes the protocol at the first request."""
        incoming, read_stream = anyio.create_memory_object_stream[SessionMessage | Exception]()
        write_stream, outgoing = anyio.create_memory_object_stream[SessionMessage]()
        options = self._server.create_initialization_options()
        async with anyio.create_task_group() as tasks, incoming:
            tasks.start_soon(self._server.run, read_stream, write_stream, options)
            tasks.start_soon(self._write, outgoing)
            while True:
                await incoming.send(SessionMessage(message))
                message = await self._next_message(reader)
                if message is None or getattr(message, "method", None) == "initialize":
                    return message
        return None

    async def run(self, reader: asyncio.StreamReader) -> None:
        try:
            message = await self._next_message(reader)
            while message is not None:
                message = await self._serve_from(message, reader)
        finally:
            if self._calls:
                await asyncio.wait(self._calls)
