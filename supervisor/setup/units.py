"""The systemd user service."""

import shutil

from .. import service
from . import installation
from .dialog import Dialog
from .text import Unfit


def _holds(*words: str) -> bool:
    return not installation.run("systemctl", "--user", *words).returncode


def _do(*words: str) -> None:
    if (done := installation.run("systemctl", "--user", *words)).returncode:
        raise Unfit(f"`systemctl --user {' '.join(words)}` said: {' '.join(done.stderr.split())}")


def has_manager() -> bool:
    return bool(shutil.which("systemctl")) and _holds("show-environment")


def enabled() -> bool:
    return _holds("is-enabled", service.UNIT)


def active(unit: str = service.UNIT) -> bool:
    return _holds("is-active", unit)


def install(dialog: Dialog) -> None:
    if not has_manager():
        return dialog.skip(
            "no systemd user manager answers. An agent starts the supervisor when it needs one."
        )
    written = [
        dialog.provide(f"{service.unit_directory()}/{name}", text)
        for name, text in service.unit_texts().items()
    ]
    if renewed := dialog.step in dialog.changed:
        _do("daemon-reload")
    if not (written[0] or dialog.dry_run):
        return None
    if not enabled():
        if not dialog.agrees(f"Enable {service.UNIT}, so that it starts with niri?"):
            return None
        dialog.ledger.switch_on(dialog.step)
        _do("enable", service.UNIT)
        dialog.done("Enabled.")
    instance = installation.session()
    if active():
        if renewed and dialog.agrees("Restart it? An agent at work loses its lease."):
            _do("restart", service.UNIT)
        return dialog.say("It is running.")
    if not instance or not active("graphical-session.target"):
        return dialog.say("Not started: systemd runs no niri session now. It starts at your next login.")
    if dialog.step in dialog.changed or dialog.agrees("Start it?"):
        _do("start", service.UNIT)
        # A unit whose condition fails "starts" without an error.
        if not active():
            raise Unfit(f"It did not start. `systemctl --user status {service.UNIT}` says why.")
        dialog.done("Started.")
    return None


def undo(dialog: Dialog) -> None:
    if dialog.step in dialog.ledger.switched_on:
        if not has_manager():
            raise Unfit("No systemd user manager answers. Run this again from your session.")
        if dialog.agrees(f"Stop and disable {service.UNIT}?"):
            if enabled() or active():
                _do("disable", "--now", service.UNIT)
            dialog.ledger.switched_on.remove(dialog.step)
            dialog.ledger.save()
            dialog.done("Disabled.")
        elif not dialog.dry_run:
            return
    dialog.revert()
    if dialog.step in dialog.changed and has_manager():
        _do("daemon-reload")
