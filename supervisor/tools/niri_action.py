"""niri's own actions, for arranging windows."""

from typing import Any, Self

from pydantic import Field, model_validator

from ...protocol.compositor import NiriAction
from ...protocol.errors import CuctlError
from .. import describe
from ..arguments import ActionArguments
from ..call import Call
from ..results import Outcome
from .definition import tool

# Windows resize in their own time, and niri reports a layout only once they have.
EFFECT_S = 0.3

_SIDES = ("Left", "Right", "Down", "Up", "Previous", "Next", "")
_LAYOUT = """
    FullscreenWindow ToggleWindowedFullscreen FocusWindow FocusWindowInColumn FocusWindowPrevious FocusColumnLeft
    FocusColumnRight FocusColumnFirst FocusColumnLast FocusColumnRightOrFirst FocusColumnLeftOrLast FocusColumn
    FocusWindowOrMonitorUp FocusWindowOrMonitorDown FocusColumnOrMonitorLeft FocusColumnOrMonitorRight
    FocusWindowDown FocusWindowUp FocusWindowDownOrColumnLeft FocusWindowDownOrColumnRight FocusWindowUpOrColumnLeft
    FocusWindowUpOrColumnRight FocusWindowOrWorkspaceDown FocusWindowOrWorkspaceUp FocusWindowTop FocusWindowBottom
    FocusWindowDownOrTop FocusWindowUpOrBottom MoveColumnLeft MoveColumnRight MoveColumnToFirst MoveColumnToLast
    MoveColumnLeftOrToMonitorLeft MoveColumnRightOrToMonitorRight MoveColumnToIndex MoveWindowDown MoveWindowUp
    MoveWindowDownOrToWorkspaceDown MoveWindowUpOrToWorkspaceUp ConsumeOrExpelWindowLeft ConsumeOrExpelWindowRight
    ConsumeWindowIntoColumn ExpelWindowFromColumn SwapWindowRight SwapWindowLeft ToggleColumnTabbedDisplay
    SetColumnDisplay CenterColumn CenterWindow CenterVisibleColumns FocusWorkspaceDown FocusWorkspaceUp
    FocusWorkspace FocusWorkspacePrevious MoveWindowToWorkspaceDown MoveWindowToWorkspaceUp MoveWindowToWorkspace
    MoveColumnToWorkspaceDown MoveColumnToWorkspaceUp MoveColumnToWorkspace MoveWorkspaceDown MoveWorkspaceUp
    MoveWorkspaceToIndex SetWorkspaceName UnsetWorkspaceName SetWindowWidth SetWindowHeight ResetWindowHeight
    SwitchPresetColumnWidth SwitchPresetColumnWidthBack SwitchPresetWindowWidth SwitchPresetWindowWidthBack
    SwitchPresetWindowHeight SwitchPresetWindowHeightBack MaximizeColumn MaximizeWindowToEdges SetColumnWidth
    ExpandColumnToAvailableWidth ToggleWindowFloating MoveWindowToFloating MoveWindowToTiling FocusFloating
    FocusTiling SwitchFocusBetweenFloatingAndTiling MoveFloatingWindow ToggleOverview OpenOverview CloseOverview
    CloseWindow
"""
ALLOWED = frozenset(_LAYOUT.split()) | {
    f"{verb}Monitor{side}"
    for verb in ("Focus", "MoveWindowTo", "MoveColumnTo", "MoveWorkspaceTo")
    for side in _SIDES
}


class NiriArguments(ActionArguments):
    action: dict[str, Any] = Field(
        description='e.g. {"SetWindowWidth":{"id":3,"change":{"SetProportion":50}}}, {"MoveColumnToFirst":{}}, '
        '{"MoveWindowToWorkspace":{"window_id":3,"reference":{"Index":2},"focus":false}}'
    )

    @model_validator(mode="after")
    def _one(self) -> Self:
        if len(self.action) != 1 or not isinstance(self.action[self.name], dict):
            raise ValueError('action must be one name with its fields, such as {"MaximizeColumn": {}}')
        return self

    @property
    def name(self) -> str:
        return next(iter(self.action))

    def for_audit(self, call: Call) -> dict[str, Any]:
        return super().for_audit(call) | {
            "action": self.name if self.name in ALLOWED else {"length": len(self.name)}
        }


@tool("niri action", "act")
async def niri_action(call: Call, args: NiriArguments) -> Outcome:
    """Arrange windows with one niri IPC action."""
    if args.name not in ALLOWED and not call.policy.unrestricted:
        raise CuctlError(
            "unrestricted_required",
            "Only niri's window and layout actions are allowed, by their exact names. Use one, or ask the owner.",
        )
    action = args.action
    # niri would call an unknown id handled.
    named = action[args.name].get("window_id", action[args.name].get("id"))
    if args.name == "CloseWindow" or (named is not None and args.name in ALLOWED):
        window = call.window(None if named is None else str(named))
        if args.name == "CloseWindow":
            call.require_input(window)
            action = {"CloseWindow": {"id": window.id}}  # the one checked, wherever focus goes meanwhile
    before = call.desktop
    try:
        await call.send(NiriAction(action=action))
    except CuctlError as error:
        if "error parsing request" not in error.detail:
            raise
        call.may_have_sent = False
        raise CuctlError(
            "invalid_argument", "niri cannot read that action. Check its fields against this tool's examples."
        ) from None
    # Without titles, which change by themselves.
    changed = await call.until(lambda now: describe.changes(before, now, withheld=lambda _: True), EFFECT_S)
    # Scrolling the view changes nothing that niri reports.
    return Outcome("changed" if changed else "sent")
