"""`cuctl setup` and its undoing, step by step."""

import functools
import json
import os
import signal
from collections.abc import Callable, Sequence
from typing import NamedTuple

from .. import connecting, instances, niri_config
from . import accessibility, clients, completions, desktop_entries, installation, keys, starter, units
from .dialog import Dialog, show
from .text import Unfit


class Step(NamedTuple):
    title: str
    install: Callable[[Dialog], None]
    undo: Callable[[Dialog], None] = Dialog.revert


def plan(allow: Sequence[str], wanted_keys: dict[str, str | None], desk: str | None) -> dict[str, Step]:
    """Raises Unfit for a wrong argument, before anything has changed."""
    for command, key in wanted_keys.items():
        if key is not None and not keys.KEY.fullmatch(key):
            raise Unfit(f"--{command}-key takes a key as niri writes it, such as Mod+Shift+F12.")
    picked = [desktop_entries.find(name) for name in allow]
    for entry in picked:
        entry.preset(starter.current())
    return {
        # Before the service, whose supervisor would turn it on unasked.
        "accessibility": Step("Accessibility", accessibility.install, accessibility.undo),
        "policy": Step("Policy", functools.partial(starter.install, picked=picked)),
        "keys": Step("Stop and resume keys", functools.partial(keys.install, wanted=wanted_keys), keys.undo),
        "service": Step("Service", units.install, units.undo),
        "completions": Step("Shell completions", completions.install),
    } | {
        name: Step(
            client.title,
            functools.partial(client.install, desk=desk),
            functools.partial(Dialog.revert, remove=client.without),
        )
        for name, client in clients.known().items()
    }


def _finish(dialog: Dialog, changed: str, unchanged: str) -> None:
    print()
    if dialog.failed:
        raise Unfit(f"Not done: {', '.join(dialog.failed)}. Mend what is said above, then run it again.")
    if dialog.dry_run:
        show("This was a dry run: nothing has changed.")
    else:
        show(changed if dialog.changed else unchanged)


def install(dialog: Dialog, steps: dict[str, Step], only: Sequence[str], skip: Sequence[str]) -> None:
    known = clients.known()
    absent = [name for name, client in known.items() if name not in only and not client.installed()]
    for name, step in steps.items():
        if name in (only or steps) and name not in (*skip, *absent):
            with dialog.doing(name, step.title):
                step.install(dialog)
    if absent and not only:
        show("Other clients", "bold")
        dialog.say(f"Not found: {', '.join(known[name].title for name in absent)}.")
        dialog.say(
            f"Any MCP client can run: {json.dumps([installation.program(), 'serve'], ensure_ascii=False)}"
        )
    advice = ["Done. `cuctl doctor` checks it all; `cuctl setup --undo` takes it back."]
    if dialog.changed & known.keys():
        advice.append("Restart your agent, and ask it to do something on your screen.")
    if not niri_config.stop_key(installation.session_environment()):
        advice.append("No key stops agents yet; `cuctl stop` does.")
    _finish(dialog, " ".join(advice), "Nothing has changed.")


def _end_supervisors() -> None:
    """No agent may keep the desktop once the stop key is gone."""
    for instance in instances.sessions():
        if not instance.desk and (connection := connecting.connect(instance)):
            with connection:
                os.kill(connecting.greet(connection, "status")["supervisor"]["pid"], signal.SIGTERM)
            show("The supervisor is ended. Restart the agents that are running, or they will start another.")


def undo(dialog: Dialog, steps: dict[str, Step], only: Sequence[str], skip: Sequence[str]) -> None:
    ledger = dialog.ledger
    made = {record.step for record in ledger.files.values()} | ledger.switched_on
    for name, step in reversed(steps.items()):
        if name in made and name in (only or steps) and name not in skip:
            with dialog.doing(name, step.title):
                step.undo(dialog)
    if not dialog.dry_run:
        ledger.tidy()
        if "keys" in made - {record.step for record in ledger.files.values()}:
            _end_supervisors()
    _finish(dialog, "Done.", "Nothing has changed." if made else "There is nothing to undo.")
