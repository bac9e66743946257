"""niri's IPC: one line of JSON each way."""

import json
import time
from typing import Any

from ...protocol.compositor import Desktop
from ...protocol.errors import CuctlError
from . import niri_state
from .niri_state import NiriState
from .provider import Provider, Streams


async def _exchange(streams: Streams, request: Any) -> Any:
    reader, writer = streams
    writer.write(json.dumps(request).encode() + b"\n")
    reply = json.loads(await reader.readuntil())
    if "Err" in reply:
        raise CuctlError("upstream_error", f"niri refused the request: {reply['Err']}")
    return reply["Ok"]


class Niri(Provider):
    capabilities = ("niri_action",)
    _state = NiriState()
    _version = ""

    async def _ask(self, name: str) -> Any:
        async with self._exchange() as streams:
            return (await _exchange(streams, name))[name]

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
        state = NiriState()
        state.apply({"WorkspacesChanged": {"workspaces": await self._ask("Workspaces")}})
        state.apply({"WindowsChanged": {"windows": await self._ask("Windows")}})
        return state

    async def desktop(self) -> Desktop:
        await self.tried.wait()
        self._version = self._version or await self._ask("Version")
        # No event tells of outputs or layers. These round trips also let pending events arrive.
        layers = niri_state.layers(await self._ask("Layers"))
        outputs = niri_state.outputs(await self._ask("Outputs"))
        focused = await self._ask("FocusedWindow")
        stream = self.stream
        state = self._state if stream else await self._polled()
        return Desktop(
            compositor="niri",
            version=self._version,
            pid=self.pid,
            stream=stream,
            windows=state.windows | ({focused["id"]: niri_state.window(focused)} if focused else {}),
            workspaces=state.workspaces,
            outputs=outputs,
            layers=layers,
            focused=focused and focused["id"],
            overview=state.overview,
            keyboard_layouts=state.keyboard_layouts,
            keyboard_layout=state.keyboard_layout,
            moved_at=state.moved_at,
            fading=state.fading(),
        )

    async def focused(self) -> int | None:
        window = await self._ask("FocusedWindow")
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
