"""Naming a process so that a reused pid is not mistaken for it."""

import contextlib
import os
import signal
import socket
import struct
from typing import NamedTuple

from . import procfs


class Process(NamedTuple):
    pid: int
    start: int  # clock ticks since boot

    @classmethod
    def of(cls, pid: int) -> "Process":
        """A pid that is gone gives a process that is not alive."""
        fields = procfs.stat(pid)
        return cls(pid, int(fields[19]) if fields else -1)

    def state(self) -> str:
        return procfs.state(*self)

    def alive(self) -> bool:
        return procfs.alive(*self)

    def kill(self, number: int = signal.SIGKILL) -> None:
        if self.alive():
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pid, number)


def peer_of(connection: socket.socket) -> tuple[int, int]:
    """The pid and the uid at the other end of a Unix socket."""
    pid, uid, _ = struct.unpack("3i", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
    return pid, uid


def lineage(pid: int) -> list[int]:
    """`pid`, its parent, and so on, short of init."""
    found = []
    while pid > 1 and (fields := procfs.stat(pid)):
        found.append(pid)
        pid = int(fields[1])
    return found


def environment_of(pid: int) -> dict[str, str]:
    """As it was when the process started. Empty if we may not read it."""
    try:
        with open(f"/proc/{pid}/environ", "rb") as file:
            entries = os.fsdecode(file.read()).split("\0")
    except OSError:
        return {}
    return {name: value for name, _, value in (entry.partition("=") for entry in entries) if name}
