"""niri's IPC: one line of JSON each way."""

import asyncio
import json
import time
from typing import Any

from ...protocol.compositor import Desktop
from ...protocol.errors import CuctlError
from . import niri_state
from .niri_state import NiriState
from .provider import Provider, Streams


async def _exchange(streams: Streams, *requests: Any) -> list[Any]:
    """All in one write: a niri that is busy drawing would make each wait for a frame."""
    reader, writer = streams
    writer.write(b"".join(json.dumps(request).encode() + b"\n" for request in requests))
    replies = [json.loads(await reader.readuntil()) for _ in requests]
    if refusal := next((reply["Err"] for reply in replies if "Err" in reply), None):
        raise CuctlError("upstream_error", f"niri refused the request: {refusal}")
    return [reply["Ok"] for reply in replies]


class Niri(Provider):
    capabilities = ("niri_action",)
    _state = NiriState()
    _version = ""

    async def _ask(self, *names: str) -> list[Any]:
        async with self._exchange() as streams:
            return [reply[name] for name, reply in zip(names, await _exchange(streams, *names), strict=True)]

    async def act(self, action: dict[str, Any]) -> None:
        """niri says `Handled` to an unknown id too, so only the desktop can tell what happened."""
        async with self._exchange() as streams:
            await _exchange(streams, {"Action": action})
        self._state.moved_at = time.monotonic()  # scrolling the view has no event

    async def _follow(self, streams: Streams) -> None:
        await _exchange(streams, "EventStream")
        state = NiriState()
        while True:
            event = json.loads(await streams[0].readuntil())
            if state.apply(event):
                # The first list of windows follows the workspaces, and completes the picture.
                if "WindowsChanged" in event:
                    self._state = state
                    self._following()
                self._changed()

    async def _polled(self) -> NiriState:
        state, (workspaces, windows) = NiriState(), await self._ask("Workspaces", "Windows")
        state.apply({"WorkspacesChanged": {"workspaces": workspaces}})
        state.apply({"WindowsChanged": {"windows": windows}})
        return state

    async def desktop(self) -> Desktop:
        await self.tried.wait()
        self._version = self._version or (await self._ask("Version"))[0]
        # No event tells of outputs or layers. Layers takes niri a turn of its loop, which sends pending events.
        layers, outputs, focused = await self._ask("Layers", "Outputs", "FocusedWindow")
        for _ in range(2):  # one turn of ours to receive them, and one to apply them
            await asyncio.sleep(0)
        stream = self.stream
        state = self._state if stream else await self._polled()
        return Desktop(
            compositor="niri",
            version=self._version,
            pid=self.pid,
            stream=stream,
            windows=state.windows | ({focused["id"]: niri_state.window(focused)} if focused else {}),
            workspaces=state.workspaces,
            outputs=niri_state.outputs(outputs),
            layers=niri_state.layers(layers),
            focused=focused and focused["id"],
            overview=state.overview,
            moved_at=state.moved_at,
            fading=state.fading(),
        )

    async def focused(self) -> int | None:
        [window] = await self._ask("FocusedWindow")
        return window and window["id"]

    async def focus_window(self, window: int) -> None:
        await self.act({"FocusWindow": {"id": window}})

    async def focus_workspace(self, workspace: int) -> None:
        await self.act({"FocusWorkspace": {"reference": {"Id": workspace}}})

    async def close_window(self, window: int) -> None:
        await self.act({"CloseWindow": {"id": window}})

    async def spawn(self, argv: list[str]) -> None:
        """niri's children have the session's environment, and outlive our service."""
        await self.act({"Spawn": {"command": argv}})
