"""sway's IPC, for desks where niri is not installed."""

import json
import struct
import subprocess
import time
from collections.abc import Iterator
from typing import Any

from ...protocol.compositor import Desktop, Output, Window, Workspace
from ...protocol.errors import CuctlError
from ...protocol.geometry import Rect, Transform
from .provider import Provider, Streams

Json = dict[str, Any]
HEADER = struct.Struct("=6sII")
COMMAND, SUBSCRIBE, TREE, VERSION = 0, 2, 4, 7
# sway counts rotation clockwise.
TRANSFORMS: dict[str, Transform] = {
    "normal": "Normal",
    "90": "270",
    "180": "180",
    "270": "90",
    "flipped": "Flipped",
    "flipped-90": "Flipped270",
    "flipped-180": "Flipped180",
    "flipped-270": "Flipped90",
}


async def _read(streams: Streams) -> Any:
    _, length, _ = HEADER.unpack(await streams[0].readexactly(HEADER.size))
    return json.loads((await streams[0].readexactly(length)).decode(errors="replace"))


async def _exchange(streams: Streams, kind: int, payload: str = "") -> Any:
    data = payload.encode()
    streams[1].write(HEADER.pack(b"i3-ipc", len(data), kind) + data)
    return await _read(streams)


def _views(node: Json) -> Iterator[Json]:
    if "pid" in node:
        yield node
    for child in node["nodes"] + node["floating_nodes"]:
        yield from _views(child)


def _window(node: Json, workspace: int, output: Output) -> Window:
    tile, inner = node["rect"], node["window_rect"]
    return Window(
        id=node["id"],
        app_id=node.get("app_id") or "",
        title=node.get("name") or "",
        pid=node["pid"],
        workspace=workspace,
        floating=node["type"] == "floating_con",
        size=(inner["width"], inner["height"]),
        tile_size=(tile["width"], tile["height"]),
        offset_in_tile=(inner["x"], inner["y"]),
        tile_position=(tile["x"] - output.rect.x, tile["y"] - output.rect.y),
        hidden=not node["visible"],
    )


class Sway(Provider):
    _version = ""
    _arrangement: object = None
    _moved_at = 0.0

    async def _ask(self, kind: int, payload: str = "") -> Any:
        async with self._exchange() as streams:
            return await _exchange(streams, kind, payload)

    async def _command(self, text: str) -> None:
        for result in await self._ask(COMMAND, text):
            if not result["success"]:
                raise CuctlError("upstream_error", f"sway refused the request: {result.get('error')}")

    async def _follow(self, streams: Streams) -> None:
        await _exchange(streams, SUBSCRIBE, '["window", "workspace"]')
        self._following()
        while True:
            await _read(streams)
            self._changed()

    async def desktop(self) -> Desktop:
        await self.tried.wait()
        self._version = self._version or (await self._ask(VERSION))["human_readable"]
        desktop = Desktop(
            compositor="sway",
            version=self._version,
            pid=self.pid,
            stream=self.stream,
            windows={},
            workspaces={},
            outputs={},
        )
        root = await self._ask(TREE)
        for screen in root["nodes"]:
            if not screen.get("active"):
                continue
            output = desktop.outputs[screen["name"]] = Output(
                name=screen["name"],
                rect=Rect(**screen["rect"]),
                mode=(screen["current_mode"]["width"], screen["current_mode"]["height"]),
                scale=screen["scale"],
                transform=TRANSFORMS[screen["transform"]],
            )
            for position, space in enumerate(screen["nodes"], 1):
                active = space["name"] == screen["current_workspace"]
                desktop.workspaces[space["id"]] = Workspace(
                    id=space["id"],
                    index=space["num"] if space["num"] > 0 else position,
                    name=None if space["name"].isdigit() else space["name"],
                    output=output.name,
                    active=active,
                    focused=active and root["focus"][0] == screen["id"],
                )
                for view in _views(space):
                    desktop.windows[view["id"]] = _window(view, space["id"], output)
                    if view["focused"]:
                        desktop.focused = view["id"]
        # Resizing has no event, so a move counts from when we first see it.
        places = {
            id: (it.workspace, it.tile_position, it.size, it.hidden) for id, it in desktop.windows.items()
        }
        if (arrangement := (places, desktop.outputs, desktop.workspaces)) != self._arrangement:
            self._arrangement, self._moved_at = arrangement, time.monotonic()
        desktop.moved_at = self._moved_at
        return desktop

    async def focused(self) -> int | None:
        return (await self.desktop()).focused

    async def focus_window(self, window: int) -> None:
        await self._command(f"[con_id={window}] focus")

    async def focus_workspace(self, workspace: int) -> None:
        space = (await self.desktop()).workspaces[workspace]
        await self._command(f"workspace {json.dumps(space.name or str(space.index), ensure_ascii=False)}")

    async def close_window(self, window: int) -> None:
        await self._command(f"[con_id={window}] kill")

    async def spawn(self, argv: list[str]) -> None:
        """Not through sway, which would use a shell and may run as another user."""
        quiet = subprocess.DEVNULL
        subprocess.run(["setsid", "--fork", "--", *argv], stdin=quiet, stdout=quiet, stderr=quiet, check=True)
