"""The owner's controls: `stop`, `resume` and `status`."""

import contextlib
import json as json_module
import os
from typing import Any

from ....protocol.errors import CuctlError
from ... import connecting, instances
from .. import as_typed
from .. import stop as stopping
from ..app import Desk, app

STATUS_S = 10


@app.command
def stop(*, desk: Desk = None) -> None:
    """Stop all agents at once, on every desk too unless one is named."""
    stopping.stop(desk)


@app.command
def resume(*, desk: Desk = None) -> None:
    """Let agents act again after a stop."""
    targets = stopping.covered(desk)
    for instance in targets:
        if os.path.lexists(instance.runtime.marker):
            raise CuctlError(
                "recovery_required",
                f"Input may still be held. Run `{as_typed('recover', instance.desk)}` first.",
            )
    for instance in targets:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(instance.runtime.stop)
    print("Resumed. Agents may take the desktop again.")


def _read_status(instance: instances.Instance) -> dict[str, Any]:
    """With no supervisor, what the runtime files say."""
    if connection := connecting.connect(instance):
        with connection:
            connection.settimeout(STATUS_S)
            try:
                return connecting.greet(connection, "status")
            except TimeoutError:
                raise CuctlError(
                    "supervisor_lost", "The supervisor does not answer. `cuctl stop` still works."
                ) from None
    from ....protocol import marker
    from ...lease import Lease

    return {
        "compositor": {"name": instance.compositor},
        "lease": Lease(instance.runtime).status(None),
        "stop": instance.runtime.stopped(),
        "input_dirty": marker.abandoned(instance.runtime),
    }


def _worker(name: str, state: dict[str, Any]) -> str:
    if "error" in state:
        return f"{name} ({state['error']})"
    return f"{name} ({state['restarts']} restarts)" if state["restarts"] else name


def _rows(state: dict[str, Any], desk: str | None) -> dict[str, str | None]:
    lease, policy, audit = state["lease"], state.get("policy", {}), state.get("audit", {})
    agents = "may act"
    if state["input_dirty"]:
        agents = f"blocked after a crash; run `{as_typed('recover', desk)}`"
    elif state["stop"]:
        agents = f"stopped; run `{as_typed('resume', desk)}`"
    return {
        "compositor": " ".join(state["compositor"].values()),
        "supervisor": f"pid {state['supervisor']['pid']}"
        if "supervisor" in state
        else "none yet; an agent starts it",
        "workers": ", ".join(_worker(*each) for each in state.get("workers", {}).items()),
        "agents": agents,
        "lease": f"{lease['client']}, pid {lease['pid']}" if lease["held"] else "free",
        "screen": state.get("lock"),
        "policy": policy.get("error") or policy.get("path"),
        "presets": policy and (", ".join(policy.get("presets", [])) or "none"),
        "audit": audit.get("last_error") or audit.get("path"),
    }


@app.command
def status(*, desk: Desk = None, json: bool = False) -> None:
    """Show who has the desktop, and how cuctl is doing."""
    instance = instances.find(desk)
    state = _read_status(instance)
    if json:
        print(json_module.dumps(state))
        return
    for label, value in _rows(state, instance.desk).items():
        if value:
            print(f"{label:11}{value}")
