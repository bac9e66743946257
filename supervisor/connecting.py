"""Reaching a supervisor, and starting one if none listens. The bridge imports this: standard library only.

A connection opens with one JSON line each way. Ours says what it is for: `mcp`, or a command's name.
"""

from __future__ import annotations

import json
import os
import socket
import sys
import time

from ..protocol.errors import CuctlError
from .instances import Instance, working_directory

TYPE_CHECKING = False
if TYPE_CHECKING:
    import subprocess
    from typing import Any

MAX_MESSAGE = 16 << 20
TOO_LONG = f"A message may be at most {MAX_MESSAGE >> 20} MiB. Send less at once."
START_S = 25.0
SERVICE_S = 10.0


def unread_id(start: bytes, end: bytes) -> int | str | None:
    """The id of a request that cannot be parsed. Clients put it before the parameters or after them."""
    import re

    value = rb'"id"\s*:\s*(0|-?[1-9]\d*|"[ !#-[\]-~]*")'
    head = start[:200].partition(b'"params"')[0]
    found = re.search(value, head) or re.search(value + rb"\s*}\s*$", end[-200:])
    return json.loads(found[1]) if found else None


def connect(instance: Instance) -> socket.socket | None:
    """None if no supervisor listens."""
    connection = socket.socket(socket.AF_UNIX)
    try:
        connection.settimeout(START_S)
        connection.connect(instance.runtime.socket)
    except (FileNotFoundError, ConnectionRefusedError):
        connection.close()
        return None
    return connection


def greet(connection: socket.socket, purpose: str, **options: Any) -> dict[str, Any]:
    """Returns the supervisor's first line, and leaves the rest unread."""
    connection.sendall(json.dumps({"for": purpose, **options}).encode() + b"\n")
    line = b""
    while not line.endswith(b"\n"):
        waiting = connection.recv(1 << 16, socket.MSG_PEEK)
        if not waiting:
            raise ConnectionResetError("the supervisor closed the connection")
        line += connection.recv(waiting.find(b"\n") + 1 or len(waiting))
    return json.loads(line)


def _spawn(instance: Instance | None, *arguments: str, **options: Any) -> subprocess.Popen[Any]:
    import subprocess

    log = os.devnull
    if instance:
        instance.runtime.create()
        log = instance.runtime.log
    environment = instance.environment() if instance else dict(os.environ)
    environment.pop("NOTIFY_SOCKET", None)  # an agent's own, if it is a service
    with open(log, "ab") as output:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", str(__package__), *arguments],
            env=environment,
            cwd=working_directory(),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            **options,
        )


def _start_service(instance: Instance) -> None:
    """Returns once it is ready, or at once where there is no such unit, no manager or no systemd."""
    import contextlib
    import subprocess

    from .service import UNIT

    with contextlib.suppress(OSError, subprocess.TimeoutExpired):
        subprocess.run(
            ["systemctl", "--user", "start", UNIT],
            env=instance.environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=SERVICE_S,
        )


def shared(instance: Instance) -> socket.socket:
    """A connection to the compositor's one shared supervisor."""
    if connection := connect(instance):
        return connection
    if not instance.desk:
        _start_service(instance)
        # It may serve another session of this user's.
        if connection := connect(instance):
            return connection
    deadline = time.monotonic() + START_S
    child = _spawn(instance, instance.socket)
    while not (connection := connect(instance)):
        # One that lost the race to another leaves with 0.
        if child.poll() or time.monotonic() > deadline:
            raise CuctlError(
                "supervisor_lost", f"The supervisor did not start. Its log is {instance.runtime.log}"
            )
        time.sleep(0.01)
    return connection


def private(instance: Instance | None, why_none: str = "") -> socket.socket:
    """A connection to a new supervisor that ends with it. With no instance, it tells each call `why_none`."""
    ours, theirs = socket.socketpair()
    with theirs:
        _spawn(
            instance,
            instance.socket if instance else "",
            str(theirs.fileno()),
            why_none,
            pass_fds=[theirs.fileno()],
        )
    ours.settimeout(START_S)
    return ours
