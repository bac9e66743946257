"""Opening, focusing and closing windows."""

import shutil
from typing import Annotated, Self

from pydantic import Field, model_validator

from ...protocol.compositor import CloseWindow, Desktop, FocusWindow, FocusWorkspace, Spawn, Window, Workspace
from ...protocol.errors import CuctlError
from ...protocol.process import environment_of
from .. import describe, presets
from ..arguments import ActionArguments, Spelled
from ..call import FOCUS_S, Call
from ..policy import Preset, matches
from ..results import Outcome, read_back
from .definition import tool

LAUNCH_S = 30.0
CLOSE_S = 3.0


def _preset(call: Call, name: str) -> Preset | None:
    return next((each for each in call.policy.preset if each.name == name), None)


class LaunchArguments(ActionArguments):
    preset: Annotated[str, Spelled(_preset)]
    reuse: bool = Field(False, description="focus a window it already has")
    open: str | None = Field(None, max_length=8192, description="URL or absolute path")


@tool("Launch app", "act")
async def launch(call: Call, args: LaunchArguments) -> Outcome:
    """Start one of the owner's presets. Returns its window and elements."""
    preset = _preset(call, args.preset)
    if preset is None:
        raise CuctlError(
            "unknown_preset",
            "There is no such preset. Use one of `presets`, or ask the owner to add the app with `cuctl allow APP`.",
            presets=[each.name for each in call.policy.preset],
        )
    instance = call.hub.instance
    argv = presets.command(preset, args.open, call.policy.unrestricted, instance.desk and instance.directory)
    # niri looks on its own PATH, and does not say when it finds nothing.
    if not shutil.which(argv[0], path=environment_of(call.desktop.pid).get("PATH")):
        raise CuctlError("upstream_error", f"{argv[0]} is not installed. Ask the owner to fix the preset.")

    def its_windows(desktop: Desktop) -> dict[int, Window]:
        return {
            number: each for number, each in desktop.windows.items() if matches(each.app_id, preset.app_id)
        }

    before, earlier = its_windows(call.desktop), call.desktop.windows
    if any(map(call.policy.denies, [*preset.app_id, *(each.app_id for each in before.values())])):
        raise CuctlError("app_denied", "The owner's policy denies that app. Ask them to do this part.")
    if args.reuse and before and args.open is None:
        outcome = await _focus_window(call, before.get(call.desktop.focused or 0) or before[max(before)])
        outcome.extra["window"] = outcome.window and call.describe(outcome.window)
        return outcome
    await call.send(Spawn(argv=argv))

    def answered(desktop: Desktop) -> Window | None:
        # A running app may open the file in a window that it has, which then changes its title.
        for number, window in its_windows(desktop).items():
            if number not in before or (args.open and window.title != before[number].title):
                return window
        return None

    if window := await call.until(answered, LAUNCH_S):
        observed = "changed" if window.id in before else "opened"
        verification = read_back("app_id", window.app_id, True)
        return Outcome(observed, verification, window=window, extra={"window": call.describe(window)})
    others = sorted({each.app_id for number, each in call.desktop.windows.items() if number not in earlier})
    wanted = " or ".join(preset.app_id)
    detail = f"No new window with the app id {wanted} came. See `changes` before you launch it again."
    return Outcome("timeout", read_back("app_id", others or "none", False), extra={"detail": detail})


class FocusArguments(ActionArguments):
    window: str | None = None
    workspace: str | None = None

    @model_validator(mode="after")
    def _one(self) -> Self:
        if bool(self.window) == bool(self.workspace):
            raise ValueError("give either window or workspace")
        return self


async def _focus_window(call: Call, window: Window) -> Outcome:
    needed = call.desktop.focused != window.id
    if needed:
        await call.send(FocusWindow(id=window.id))
    there = await call.until(lambda desktop: desktop.focused == window.id, FOCUS_S)
    verification = read_back("focused_window", call.desktop.focused or "none", bool(there))
    return Outcome("focused" if there else "timeout", verification, needed, window)


def _workspace(desktop: Desktop, wanted: str) -> Workspace:
    here = desktop.focused_workspace
    spaces = list(desktop.workspaces.values())
    found = [space for space in spaces if wanted in (space.name, f"{space.output}:{space.index}")] or [
        space for space in spaces if wanted == str(space.index) and here and space.output == here.output
    ]
    if not found:
        known = [describe.workspace_label(desktop, space) for space in spaces]
        raise CuctlError(
            "invalid_argument", "There is no such workspace. Pass one of these.", workspaces=known
        )
    return found[0]


@tool("Focus", "act")
async def focus(call: Call, args: FocusArguments) -> Outcome:
    """Focus a window or a workspace."""
    if args.window:
        return await _focus_window(call, call.window(args.window))
    space = _workspace(call.desktop, args.workspace or "")
    # With auto-back-and-forth, focusing the current workspace would leave it.
    if not space.focused:
        await call.send(FocusWorkspace(id=space.id))
    there = await call.until(
        lambda now: now.focused_workspace and now.focused_workspace.id == space.id, FOCUS_S
    )
    actual = describe.workspace_label(call.desktop, call.desktop.focused_workspace)
    return Outcome(
        "focused" if there else "timeout", read_back("workspace", actual, bool(there)), not space.focused
    )


class WindowArguments(ActionArguments):
    window: str | None = None


@tool("Close window", "act")
async def close_window(call: Call, args: WindowArguments) -> Outcome:
    """Ask a window to close. `pending` means that it is asking something first."""
    window = call.window(args.window)
    call.require_input(window)
    before = call.desktop.windows
    await call.send(CloseWindow(id=window.id))

    def answered(desktop: Desktop) -> bool:
        asks = any(
            each.pid == window.pid and number not in before for number, each in desktop.windows.items()
        )
        return window.id not in desktop.windows or asks

    await call.until(answered, CLOSE_S)
    if window.id not in call.desktop.windows:
        return Outcome("closed", read_back("open", False, True))
    return Outcome(
        "pending", window=window, extra={"detail": "The window is still open. It may be asking to save."}
    )
