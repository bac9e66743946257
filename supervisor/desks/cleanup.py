"""Ending every process of a desk and removing its files."""

import contextlib
import os
import shutil
import signal
import time
from pathlib import Path

import psutil

from ...protocol.process import Process, environment_of, lineage
from ..instances import DESK_RECORD

GRACE_S = 1.0


def _members(directory: Path, keeper: Process | None) -> list[Process]:
    """The keeper's descendants, and whatever else was started in the desk's environment."""
    spared = set(lineage(os.getpid()))
    homes = {str(directory), str((directory / "sway").resolve())}
    root = keeper.pid if keeper and keeper.alive() else None
    found = [
        Process.of(pid)
        for pid in psutil.pids()
        if pid not in spared and (root in lineage(pid) or environment_of(pid).get("XDG_RUNTIME_DIR") in homes)
    ]
    return [each for each in found if each.alive()]


def clear_away(directory: Path, keeper: Process | None) -> None:
    (directory / DESK_RECORD).unlink(missing_ok=True)
    patience = time.monotonic() + GRACE_S
    while members := _members(directory, keeper):
        for member in members:
            # The keeper waits for the others. Were it killed with them, its service would see a crash.
            late = time.monotonic() > patience + 3 * GRACE_S * (member == keeper)
            member.kill(signal.SIGKILL if late else signal.SIGTERM)
        time.sleep(0.02)
    if (directory / "sway").is_symlink():
        shutil.rmtree((directory / "sway").resolve(), ignore_errors=True)
    shutil.rmtree(directory, ignore_errors=True)
    with contextlib.suppress(OSError):
        directory.parent.rmdir()
        if directory.parent.parent.name == f"cuctl-{os.getuid()}":
            directory.parent.parent.rmdir()
