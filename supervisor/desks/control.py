"""Starting, listing and stopping desks."""

import fcntl
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from ...protocol.errors import CuctlError
from ...protocol.process import Process
from ...protocol.runtime import private_directory
from .. import instances
from ..instances import DESK_RECORD, Instance

# The longest socket path in a desk must fit in 108 bytes.
MAX_DIRECTORY = 52
MIN_EDGE, MAX_EDGE = 240, 7680


def _directory(name: str) -> Path:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,23}", name):
        raise CuctlError(
            "invalid_argument", f"{name!r} cannot name a desk: use 1 to 24 letters, digits, - or _."
        )
    return Path(instances.desk_directory(name))


def record(name: str) -> dict[str, Any] | None:
    """What the desk's keeper wrote once the desk was up."""
    try:
        return json.loads((_directory(name) / DESK_RECORD).read_text())
    except FileNotFoundError:
        return None


def start(
    name: str,
    compositor: str | None = None,
    size: str = "1920x1080",
    config: str | None = None,
    ends_with: int | None = None,
) -> Instance:
    """A desk of that name that runs already, or is starting, is returned as it is. `ends_with` is a pid."""
    directory = _directory(name)
    edges = re.fullmatch(r"([1-9]\d*)x([1-9]\d*)", size)
    if not edges or not all(MIN_EDGE <= int(edge) <= MAX_EDGE for edge in edges.groups()):
        raise CuctlError(
            "invalid_argument", f"The size must be like 1920x1080, each {MIN_EDGE} to {MAX_EDGE}."
        )
    if config and not os.path.isfile(config):
        raise CuctlError("invalid_argument", f"There is no config file {config}.")
    if len(os.fsencode(directory)) > MAX_DIRECTORY:
        raise CuctlError("invalid_argument", f"{directory} is too long for sockets. Use a shorter desk name.")
    compositor = compositor or ("niri" if shutil.which("niri") else "sway")
    private_directory(instances.runtime_home())
    private_directory(str(directory.parent))
    turn = os.open(directory.parent, os.O_RDONLY)
    try:
        fcntl.flock(turn, fcntl.LOCK_EX)
        if not instances.desk_runs(name):
            _launch(
                directory, compositor, size, os.path.abspath(config) if config else "", str(ends_with or "")
            )
    finally:
        os.close(turn)
    return instances.find(name)


def _launch(directory: Path, *settings: str) -> None:
    stop(directory.name)  # what a killed keeper left
    private_directory(str(directory.parent.parent))
    private_directory(str(directory.parent))
    private_directory(str(directory))
    keeper = subprocess.Popen(
        [sys.executable, "-P", "-m", f"{__package__}.keeper", str(directory), *settings],
        env=instances.outside_any_session() | {"XDG_RUNTIME_DIR": str(directory)},
        cwd=instances.working_directory(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        text=True,
    )
    assert keeper.stdout
    with keeper.stdout:
        said = keeper.stdout.readline().strip()
    if said != "ready":
        keeper.wait()
        stop(directory.name)
        raise CuctlError("upstream_error", said or "The desk's keeper crashed.")


def stop(name: str) -> bool:
    """False if there was no such desk."""
    from .cleanup import clear_away

    directory, found = _directory(name), record(name)
    if not directory.exists():
        return False
    clear_away(directory, Process(*found["keeper"]) if found else None)
    return True
