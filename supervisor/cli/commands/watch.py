"""`cuctl watch`. It reads only files, so it needs no supervisor, starts none and outlives any."""

import contextlib
import html
import json as json_module
import select
import sys
import time
from typing import Any

from ....protocol.errors import CuctlError
from ... import instances
from ...audit_reading import AuditReader
from .. import as_typed, lines
from ..app import app

LOOK_MS = 250
State = dict[str, Any]
# The most pressing first: its word in a bar, and its sentence.
WORDS = {
    "recovery_required": ("recover", "blocked after a crash; run {recover}"),
    "active": ("{client}", "{client} (pid {pid}) has it"),
    "stopped": ("stopped", "stopped; run {resume}"),
    "idle": ("", "no agent has it"),
    "gone": ("", "not running"),
}


def _state(instance: instances.Instance) -> State:
    from ....protocol import marker
    from ...lease import holder_on_file

    if marker.abandoned(instance.runtime):
        return {"state": "recovery_required"}
    if instance.runtime.stopped():
        return {"state": "stopped"}
    if holder := holder_on_file(instance.runtime):
        return {"state": "active", "client": holder["client"], "pid": holder["pid"]}
    return {"state": "idle"}


def _states(only: str | None) -> dict[str, State]:
    """By compositor socket."""
    return {
        each.socket: {"desk": each.desk, **_state(each)}
        for each in instances.everywhere()
        if only in (None, each.desk) and (not each.desk or instances.desk_runs(each.desk))
    }


def _sentence(state: State) -> str:
    desk = state["desk"]
    said = WORDS[state["state"]][1].format(
        recover=as_typed("recover", desk), resume=as_typed("resume", desk), **state
    )
    return lines.inert(f"{f'Desk {desk}' if desk else 'Desktop'}: {said}")


def _for_waybar(states: list[State]) -> dict[str, str]:
    """waybar reads text and tooltip as Pango markup, and hides a module whose text is empty."""
    # What goes on in the owner's own session comes before any desk.
    pressing = [each for each in states if each["state"] != "idle"]
    first = min(pressing, key=lambda it: (bool(it["desk"]), list(WORDS).index(it["state"])), default=None)
    name = first["state"] if first else "idle"
    text = lines.agent(WORDS[name][0].format(**first), first["desk"]) if first else ""
    tooltip = "\n".join(map(_sentence, states))
    return {
        "text": html.escape(lines.inert(text)),
        "alt": name,
        "class": name,
        "tooltip": html.escape(tooltip),
    }


@app.command
def watch(*, desk: str | None = None, json: bool = False, waybar: bool = False) -> None:
    """Show live who has the desktop and each desk, and every call.

    Parameters
    ----------
    desk
        Only this desk.
    json
        One JSON object for each event.
    waybar
        The lines that a custom module of waybar reads.
    """
    if json and waybar:
        raise CuctlError("invalid_argument", "Give either --json or --waybar.")
    if desk is not None and not waybar:  # a bar may start before the desk
        instances.find(desk)
    log = AuditReader()
    if not waybar:
        log.skip_to_end()
    # With no events asked for, this wakes only when our reader has gone. Bars restart and leave us behind.
    reader_gone = select.poll()
    reader_gone.register(sys.stdout, 0)
    before: dict[str, State] | None = None
    while True:
        now = before or {}
        with contextlib.suppress(FileNotFoundError, KeyError):  # a desk is just ending
            now = _states(desk)
        if waybar:
            if now != before:
                print(json_module.dumps(_for_waybar(list(now.values()))))
        else:
            for entry in log.entries():
                if desk in (None, entry.get("desk")):
                    print(
                        json_module.dumps(entry | {"event": "call"}) if json else lines.call_line(entry, "%T")
                    )
            for state in _changes(before, now):
                said = f"{time.strftime('%T')}  {_sentence(state)}"
                print(json_module.dumps({"event": "state", **state}) if json else said)
        sys.stdout.flush()
        before = now
        if reader_gone.poll(LOOK_MS):
            return


def _changes(before: dict[str, State] | None, now: dict[str, State]) -> list[State]:
    if before is None:
        return list(now.values()) or [{"desk": None, "state": "gone"}]
    ended = [{"desk": state["desk"], "state": "gone"} for key, state in before.items() if key not in now]
    return ended + [state for key, state in now.items() if state != before.get(key)]
