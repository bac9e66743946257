"""Asking niri itself, where no supervisor need run."""

import json
import shutil
import socket
from typing import Any

from .. import niri_config
from ..instances import Instance
from . import installation

ANSWER_S = 5.0


def ask(instance: Instance, request: str) -> Any:
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(ANSWER_S)
        connection.connect(instance.socket)
        connection.sendall(f'"{request}"\n'.encode())
        with connection.makefile("rb") as reply:
            return json.loads(reply.readline() or "{}").get("Ok", {}).get(request)


def objection(path: str) -> str | None:
    """What `niri validate` has against this file, in one line."""
    if not shutil.which("niri"):
        return None
    done = installation.run("niri", "validate", "--config", path)
    return niri_config.fault(done.stderr) if done.returncode else None
