"""Where this cuctl is, and the session it is run in."""

import contextlib
import os
import shutil
import subprocess
import sys
import sysconfig

from ...protocol.errors import CuctlError
from .. import instances
from .text import Unfit

COMMAND_S = 30


def program() -> str:
    """Absolute, since neither niri nor a client has the shell's PATH. A link is kept: it outlives upgrades."""
    if os.path.basename(sys.argv[0]) == "cuctl":
        return os.path.abspath(sys.argv[0])
    return f"{sysconfig.get_path('scripts')}/cuctl"


def runnable(command: str) -> bool:
    return bool(shutil.which(os.path.expanduser(command)))


def session() -> instances.Instance | None:
    with contextlib.suppress(CuctlError):
        return instances.find()
    return None


def session_environment() -> dict[str, str]:
    return instance.environment() if (instance := session()) else dict(os.environ)


def run(
    *command: str, environment: dict[str, str] | None = None, timeout: int = COMMAND_S
) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            env=(environment or session_environment()) | {"NO_COLOR": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=timeout,
        )
    except subprocess.TimeoutExpired:
        raise Unfit(f"`{' '.join(command)}` did not finish in {timeout} s. Try it yourself.") from None
