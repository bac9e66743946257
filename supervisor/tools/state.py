"""How things stand."""

from .. import describe, noctalia
from ..arguments import Arguments
from ..call import Call
from ..results import Json
from .definition import tool


async def whole_state(call: Call, unlocked: bool = True) -> Json:
    if not unlocked:
        return describe.state(call.desktop, lambda _: True) | {"locked": True}
    call.session.seen = call.desktop
    shell = await noctalia.status() or {}
    return describe.state(call.desktop, call.policy.denies) | {
        "noctalia": {key: shell.get(key) for key in ("barVisible", "panelOpen", "activePanelId")}
    }


@tool("Status", "status")
async def status(call: Call, args: Arguments) -> Json:
    """cuctl's health, lease holder, lock state and policy, with the launch presets."""
    return await call.hub.status(call.session)


@tool("Desktop state", "status")
async def desktop_state(call: Call, args: Arguments) -> Json:
    """Windows, workspaces, outputs and focus."""
    reading = await call.hub.lock.read(await call.refresh())
    return await whole_state(call, reading.state == "unlocked")
