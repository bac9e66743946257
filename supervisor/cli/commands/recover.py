"""After a crash with input held: `cuctl recover`, and the service's stop hook."""

import contextlib
import os
import subprocess
import sys
import time
from typing import TYPE_CHECKING

from ....protocol.errors import CuctlError
from ....protocol.process import Process, environment_of
from ... import instances
from ..app import Desk, app

if TYPE_CHECKING:
    from ...lease import LeaseFile

HANDOVER_S = 3.0
RELEASE_S = 15.0


def _release(instance: instances.Instance) -> None:
    """Let go of whatever an abandoned marker names. The marker stays."""
    command = [sys.executable, "-P", "-m", "cuctl.workers.guardian", instance.runtime.path]
    with contextlib.suppress(subprocess.TimeoutExpired):
        if not subprocess.run(
            command, env=instance.environment(), capture_output=True, timeout=RELEASE_S
        ).returncode:
            return
    raise CuctlError(
        "niri_unavailable", "The compositor did not take the release. Try again once it answers."
    )


def _end(writer: Process) -> None:
    writer.kill()
    while writer.alive():
        time.sleep(0.01)


def _agrees(question: str) -> bool:
    print(f"{question} Type yes: ", end="", flush=True)
    answer = sys.stdin.readline()
    if not sys.stdin.isatty():
        print()
    return answer.strip().lower() == "yes"


def _take_lease(instance: instances.Instance) -> "LeaseFile":
    """A supervisor gives the lease up when it sees an abandoned marker. One that does not has hung."""
    from ....protocol import marker
    from ...lease import LeaseFile, holder_on_file
    from ...session import Session

    me = Session(os.getpid())
    me.client = "cuctl recover"
    deadline = time.monotonic() + HANDOVER_S
    while True:
        try:
            return LeaseFile(instance.runtime, me.describe())
        except CuctlError:
            if time.monotonic() < deadline:
                time.sleep(0.02)
                continue
            holder = holder_on_file(instance.runtime)
            if not holder or not _agrees(
                f"Process {holder['supervisor'][0]} keeps the lease for {holder['client']}. End it?"
            ):
                raise
        Process(*holder["supervisor"]).kill()
        if (found := marker.read(instance.runtime)) and found.writer:
            found.writer.kill()
        deadline = time.monotonic() + HANDOVER_S


@app.command
def recover(*, desk: Desk = None) -> None:
    """Release what a crash left held, and let agents act again once you confirm."""
    from ....protocol import marker

    instance = instances.find(desk)
    if marker.read(instance.runtime) is None:
        print("Nothing to recover.")
        return
    with contextlib.closing(_take_lease(instance)):
        if (found := marker.read(instance.runtime)) and found.writer:
            _end(found.writer)  # with the lease ours, a writer that still lives has hung
        _release(instance)
        if not _agrees(
            "Every key and button is released. Check what the agent was doing. Is the desktop in order?"
        ):
            raise CuctlError("recovery_required", "Not recovered: agents stay blocked until you answer yes.")
        marker.clear(instance.runtime)
    print(
        "Recovered."
        + (" Agents are still stopped; run `cuctl resume`." if instance.runtime.stopped() else "")
    )


@app.command(show=False)
def release_held(*, desk: Desk = None) -> None:
    """The service's stop hook: let go of what its processes held when they were killed."""
    from ....protocol import marker

    invocation = os.environ.get("INVOCATION_ID")
    for instance in instances.sessions() if desk is None else [instances.find(desk)]:
        found = marker.read(instance.runtime)
        # A writer of this run of the service has lost its supervisor. Any other is none of our business.
        writer = found and found.writer
        if writer and invocation and environment_of(writer.pid).get("INVOCATION_ID") == invocation:
            _end(writer)
        if found:
            _release(instance)
