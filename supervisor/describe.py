"""The desktop, and how it changed, as an agent is told."""

from collections.abc import Callable
from typing import Any

from ..protocol.compositor import Desktop, Window, Workspace

Json = dict[str, Any]
Withheld = Callable[[str], bool]  # whether the windows of that app id keep their titles to themselves
MAX_TITLE = 200


def workspace_label(desktop: Desktop, space: Workspace | None) -> int | str | None:
    """What `focus` takes to mean this workspace. Each output counts its own from 1."""
    if space is None:
        return None
    return space.name or (space.index if len(desktop.outputs) < 2 else f"{space.output}:{space.index}")


def window(desktop: Desktop, found: Window, withheld: Withheld) -> Json:
    return {
        "id": found.id,
        "app_id": found.app_id[:MAX_TITLE],
        **({"withheld": True} if withheld(found.app_id) else {"title": found.title[:MAX_TITLE]}),
        "workspace": workspace_label(desktop, desktop.workspace_of(found)),
        "focused": found.id == desktop.focused,
        "floating": found.floating,
        "column": found.cell and found.cell[0],
        "row": found.cell[1] if found.cell and found.cell[1] > 1 else None,
        "size": [round(edge) for edge in found.size],
    }


def state(desktop: Desktop, withheld: Withheld) -> Json:
    spaces = sorted(desktop.workspaces.values(), key=lambda space: (space.output or "", space.index))
    return {
        "windows": [window(desktop, each, withheld) for _, each in sorted(desktop.windows.items())],
        "workspaces": [
            {
                "workspace": workspace_label(desktop, space),
                "output": space.output,
                "active": space.active or None,
                "focused": space.focused or None,
            }
            for space in spaces
        ],
        "outputs": [
            {
                "name": output.name,
                **{name: round(value) for name, value in output.rect._asdict().items()},
                "scale": output.scale,
            }
            for output in desktop.outputs.values()
        ],
        "focused_window": desktop.focused,
        "layers": [
            {"namespace": layer.namespace, "output": layer.output, "keyboard": layer.keyboard}
            for layer in desktop.layers
            if layer.keyboard != "None"
        ],
        "overview": desktop.overview or None,
    }


def changes(before: Desktop, after: Desktop, withheld: Withheld) -> Json:
    opened, changed = [], []
    for number, found in sorted(after.windows.items()):
        if number not in before.windows:
            opened.append(window(after, found, withheld))
        elif found != before.windows[number]:
            old, new = window(before, before.windows[number], withheld), window(after, found, withheld)
            if different := {
                key: value for key, value in new.items() if value != old.get(key) and key != "focused"
            }:
                changed.append({"id": number, **different})
    summary: Json = {
        "opened": opened,
        "closed": sorted(before.windows.keys() - after.windows.keys()),
        "changed": changed,
    }
    if before.focused != after.focused:
        summary["focus"] = "none" if after.focused is None else after.focused
    old, new = before.focused_workspace, after.focused_workspace
    if new and (not old or old.id != new.id):
        summary["workspace"] = workspace_label(after, new)
    if before.overview != after.overview:
        summary["overview"] = after.overview
    return {key: value for key, value in summary.items() if value != []}
