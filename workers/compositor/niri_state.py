"""niri's state, kept from its events. Events and fields that we do not know are ignored."""

import time
from typing import Any

from ...protocol.compositor import Layer, Output, Window, Workspace
from ...protocol.geometry import Rect

Json = dict[str, Any]
FADE_S = 1.0


def _layout(layout: Json) -> Json:
    cell, position = layout.get("pos_in_scrolling_layout"), layout.get("tile_pos_in_workspace_view")
    return {
        "size": tuple(layout.get("window_size", (0, 0))),
        "tile_size": tuple(layout.get("tile_size", (0, 0))),
        "offset_in_tile": tuple(layout.get("window_offset_in_tile", (0, 0))),
        "tile_position": position and tuple(position),
        "cell": cell and tuple(cell),
    }


def window(raw: Json) -> Window:
    return Window(
        id=raw["id"],
        app_id=raw.get("app_id") or "",
        title=raw.get("title") or "",
        pid=raw.get("pid"),
        workspace=raw.get("workspace_id"),
        floating=raw.get("is_floating", False),
        **_layout(raw.get("layout") or {}),
    )


def workspace(raw: Json) -> Workspace:
    return Workspace(
        id=raw["id"],
        index=raw["idx"],
        name=raw.get("name"),
        output=raw.get("output"),
        active=raw["is_active"],
        focused=raw["is_focused"],
        active_window=raw.get("active_window_id"),
    )


def outputs(raw: Json) -> dict[str, Output]:
    found = {}
    for name, output in sorted(raw.items()):
        if (logical := output.get("logical")) and output.get("current_mode") is not None:
            mode = output["modes"][output["current_mode"]]
            found[name] = Output(
                name=name,
                rect=Rect(logical["x"], logical["y"], logical["width"], logical["height"]),
                mode=(mode["width"], mode["height"]),
                scale=logical["scale"],
                transform=logical["transform"],
            )
    return found


def layers(raw: list[Json]) -> list[Layer]:
    return [
        Layer(
            namespace=each["namespace"],
            output=each["output"],
            layer=each["layer"],
            keyboard=each["keyboard_interactivity"],
        )
        for each in raw
    ]


class NiriState:
    def __init__(self) -> None:
        self.windows: dict[int, Window] = {}
        self.workspaces: dict[int, Workspace] = {}
        self.overview = False
        self.moved_at = 0.0
        self._closed: list[tuple[float, str]] = []

    def fading(self) -> list[str]:
        self._closed = [each for each in self._closed if time.monotonic() - each[0] < FADE_S]
        return [app_id for _, app_id in self._closed]

    def apply(self, event: Any) -> bool:
        """Whether the event is one that we know. It may name a window that is not announced yet."""
        moves = True
        match event:
            case {"WindowsChanged": {"windows": raw}}:
                self.windows = {each["id"]: window(each) for each in raw}
            case {"WindowOpenedOrChanged": {"window": raw}}:
                old, new = self.windows.get(raw["id"]), window(raw)
                self.windows[new.id] = new
                moves = old is None or old.model_copy(update={"title": new.title}) != new
            case {"WindowClosed": {"id": number}}:
                if gone := self.windows.pop(number, None):
                    self.fading()
                    self._closed.append((time.monotonic(), gone.app_id))
            case {"WindowFocusChanged": _}:
                pass  # Focus is asked for each time: keys can move to a new window before its event.
            case {"WindowLayoutsChanged": {"changes": changes}}:
                for number, layout in changes:
                    if number in self.windows:
                        self.windows[number] = self.windows[number].model_copy(update=_layout(layout))
            case {"WorkspacesChanged": {"workspaces": raw}}:
                self.workspaces = {each["id"]: workspace(each) for each in raw}
            case {"WorkspaceActivated": {"id": number, "focused": focused}} if number in self.workspaces:
                for space in self.workspaces.values():
                    if space.output == self.workspaces[number].output:
                        space.active = space.id == number
                    if focused:
                        space.focused = space.id == number
            case {"WorkspaceActiveWindowChanged": {"workspace_id": number} as raw} if (
                number in self.workspaces
            ):
                self.workspaces[number].active_window = raw.get("active_window_id")
            case {"OverviewOpenedOrClosed": {"is_open": is_open}}:
                self.overview = is_open
            case _:
                return False
        if moves:
            self.moved_at = time.monotonic()
        return True
