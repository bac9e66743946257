"""The lease: the right to act, held by one session per compositor, across supervisors too."""

import contextlib
import fcntl
import json
import os
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from ..protocol import marker
from ..protocol.errors import CuctlError
from ..protocol.process import Process
from ..protocol.runtime import Runtime
from .session import Session


def holder_on_file(runtime: Runtime) -> dict[str, Any] | None:
    """Who has the lease, by what its holder wrote. Testing the lock instead would take it for a moment."""
    with contextlib.suppress(OSError, ValueError, KeyError), open(runtime.lease) as file:
        holder = json.load(file)
        if Process(*holder["supervisor"]).alive():
            return holder
    return None


def held(holder: dict[str, Any] | None) -> CuctlError:
    who = {key: value for key, value in (holder or {}).items() if key != "supervisor"}
    name = f"{who['client']} (pid {who['pid']}, started {who['started']})" if who else "Another client"
    return CuctlError(
        "lease_held", f"{name} has the desktop. You can still look; try again later.", holder=who
    )


class LeaseFile:
    """An flock, which the kernel drops when its process dies."""

    def __init__(self, runtime: Runtime, holder: dict[str, Any]) -> None:
        runtime.create()
        self._path = runtime.lease
        self._fd = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o600)
        try:
            fcntl.flock(self._fd, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(self._fd)
            raise held(holder_on_file(runtime)) from None
        os.ftruncate(self._fd, 0)
        os.write(self._fd, json.dumps(holder | {"supervisor": Process.of(os.getpid())}).encode())

    def in_place(self) -> bool:
        """Once the file is moved or removed, someone else can lock a new one."""
        try:
            return os.path.samestat(os.stat(self._path), os.fstat(self._fd))
        except FileNotFoundError:
            return False

    def close(self) -> None:
        os.ftruncate(self._fd, 0)
        os.close(self._fd)


@dataclass(eq=False)
class Tenure:
    """One holding of the lease, from acquire to its end."""

    session: Session
    file: LeaseFile
    pending: bool = True  # until the owner has allowed it
    granted: float = 0  # on CLOCK_MONOTONIC
    owner_window: int | None = None  # where focus was before
    used: float = field(default_factory=time.monotonic)


class Lease:
    def __init__(self, runtime: Runtime) -> None:
        self.tenure: Tenure | None = None
        # Called with the tenure when it is granted, and with None when it ends.
        self.listeners: list[Callable[[Tenure | None], None]] = []
        self._runtime = runtime

    def held_by(self, session: Session) -> Tenure | None:
        tenure = self.tenure
        return tenure if tenure and tenure.session is session and not tenure.pending else None

    def take(self, session: Session) -> Tenure:
        if self.tenure:
            raise held(self.tenure.session.describe())
        self.tenure = Tenure(session, LeaseFile(self._runtime, session.describe()))
        return self.tenure

    def grant(self, tenure: Tenure) -> None:
        tenure.pending = False
        tenure.granted = tenure.used = time.monotonic()
        self._tell(tenure)

    def end(self, session: Session | None = None, why: str = "was released") -> None:
        """With a session, only if the lease is that session's."""
        tenure = self.tenure
        if tenure and session in (None, tenure.session):
            self.tenure = None
            tenure.file.close()
            tenure.session.lease_ended = why
            self._tell(None)

    def review(self, idle_s: float) -> None:
        """End the lease if it should no longer stand."""
        if not (tenure := self.tenure):
            return
        if self._runtime.stopped() or not tenure.file.in_place():
            self.end(why="was taken back by the owner")
        elif not tenure.session.turn.locked() and marker.abandoned(self._runtime):
            self.end(why="ended in a crash")  # `cuctl recover` needs it
        elif not tenure.session.turn.locked() and time.monotonic() - tenure.used > idle_s:
            self.end(why=f"lapsed after {idle_s:g} s unused")

    def status(self, asker: Session | None) -> dict[str, Any]:
        if tenure := self.tenure:
            mine = {"yours": tenure.session is asker} if asker else {}
            return {"held": True, **mine, "pending": tenure.pending or None, **tenure.session.describe()}
        holder = holder_on_file(self._runtime) or {}
        return {"held": bool(holder), **{key: value for key, value in holder.items() if key != "supervisor"}}

    def _tell(self, tenure: Tenure | None) -> None:
        for listener in list(self.listeners):
            listener(tenure)
