"""The Noctalia shell."""

from typing import Annotated

from pydantic import Field

from ...protocol.errors import CuctlError
from .. import noctalia as shell
from ..arguments import ActionArguments, Spelled
from ..call import Call
from ..results import Outcome, read_back, unverified
from .definition import tool

PANEL_S = 2.0
COMMAND_S = 10.0
MAX_REPLY = 20_000


async def _send(call: Call, command: str) -> str:
    await call.check_gate()

    def sending() -> None:
        call.may_have_sent = True

    return await shell.ask(command, COMMAND_S, sending)


async def _open_panel() -> str:
    if (state := await shell.status()) is None:
        raise shell.unavailable()
    return shell.open_panel(state) or "none"


class PanelArguments(ActionArguments):
    panel: Annotated[str, Spelled(lambda _, name: name in shell.PANELS)] = Field(
        pattern=r"^[\w:/.-]{1,100}$", description=", ".join(shell.PANELS)
    )
    open: bool = Field(True, description="false closes it")


@tool("Shell panel", "act", listed=lambda _: shell.present())
async def shell_panel(call: Call, args: PanelArguments) -> Outcome:
    """Open or close a panel of the Noctalia shell. To type in it, pass expect "none"."""
    if args.open and args.panel not in shell.PANELS:
        raise CuctlError(
            "panel_not_allowed", "That panel is the owner's. Use one of `panels`.", panels=list(shell.PANELS)
        )
    actual = await _open_panel()

    def as_meant() -> bool:
        return (actual == args.panel) == args.open

    if as_meant():
        return Outcome("unchanged", read_back("active_panel", actual, True), accepted=False)
    # Only one panel is open at a time, so either command would dismiss it.
    if actual not in ("none", *shell.PANELS) and call.policy.denies(actual):
        raise CuctlError("app_denied", "A password prompt is open. Ask the owner to deal with it.")
    await _send(call, f"panel-{'open' if args.open else 'close'} {args.panel}")

    async def moved() -> bool:
        nonlocal actual
        actual = await _open_panel()
        return as_meant()

    done = bool(await call.on_each_change(moved, PANEL_S))
    observed = ("opened" if args.open else "closed") if done else "timeout"
    return Outcome(observed, read_back("active_panel", actual, done))


class NoctaliaArguments(ActionArguments):
    args: list[str] = Field(
        min_length=1, max_length=100, description='the words after `noctalia msg`; ["--help"] lists them'
    )


@tool("Noctalia command", "act", listed=lambda policy: policy.unrestricted and shell.present())
async def noctalia(call: Call, args: NoctaliaArguments) -> Outcome:
    """Send the Noctalia shell one IPC command."""
    if not (command := " ".join(args.args).strip()):
        raise CuctlError("invalid_argument", 'args names no command. ["--help"] lists them.')
    reply = await _send(call, command)
    extra = {"reply": reply[:MAX_REPLY], "truncated": len(reply) > MAX_REPLY or None}
    return Outcome("sent", unverified("not_accessible"), extra=extra)
