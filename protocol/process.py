"""Naming a process so that a reused pid is not mistaken for it."""

import contextlib
import os
import signal
from typing import NamedTuple


def _stat(pid: int) -> list[bytes] | None:
    """The fields of /proc/PID/stat after the command name, which may hold spaces."""
    try:
        with open(f"/proc/{pid}/stat", "rb") as file:
            return file.read().rpartition(b")")[2].split() or None
    except (FileNotFoundError, ProcessLookupError):
        return None


class Process(NamedTuple):
    pid: int
    start: int  # clock ticks since boot

    @classmethod
    def of(cls, pid: int) -> "Process":
        """A pid that is gone gives a process that is not alive."""
        fields = _stat(pid)
        return cls(pid, int(fields[19]) if fields else -1)

    def state(self) -> str:
        """The kernel's letter: R runnable, S asleep, D in the kernel, T stopped, X gone."""
        fields = _stat(self.pid)
        return fields[0].decode() if fields and int(fields[19]) == self.start else "X"

    def alive(self) -> bool:
        return self.state() not in "XZ"

    def kill(self, number: int = signal.SIGKILL) -> None:
        if self.alive():
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pid, number)


def lineage(pid: int) -> list[int]:
    """`pid`, its parent, and so on, short of init."""
    found = []
    while pid > 1 and (fields := _stat(pid)):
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
