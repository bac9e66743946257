"""A worker's death costs its own calls, and nothing else."""

import signal
import subprocess

import pytest

from cuctl.protocol.process import Process
from tests.support.holding import HOLDS
from tests.support.rig import DESK, wait_until

# A call that needs each worker.
CALLS = {
    "compositor": ("desktop_state", {}),
    "input": ("key", {"keys": ["a"], "expect": "probe"}),
    "atspi": ("elements", {}),
    "capture": ("screenshot", {}),
}


def has_unread_request(pid):
    """The columns of `ss` are: kind, state, unread bytes, unsent bytes, path, inode, peer's path, peer's inode."""
    listed = subprocess.run(["ss", "-xpH"], capture_output=True, text=True, check=True).stdout
    rows = [line.split() for line in listed.splitlines()]
    channels = {row[7] for row in rows if row[4].endswith("/workers")}
    return any(row[5] in channels and f"pid={pid}," in row[-1] and int(row[2]) for row in rows)


@pytest.mark.parametrize("name", CALLS)
def test_a_killed_worker_fails_its_own_call_and_the_next_works(rig, agent, name):
    rig.probe()
    tool, arguments = CALLS[name]
    before, bystander = rig.status()["workers"], rig.agent()
    worker = rig.freeze(before[name]["pid"])
    call = agent.start(tool, **arguments)
    wait_until(lambda: has_unread_request(worker.pid))
    if name != "compositor":
        bystander.call("desktop_state")
    worker.kill()
    assert call.result()["error"] == "worker_lost"
    agent.call(tool, **arguments)
    after = rig.status()
    assert {each for each in before if after["workers"][each] != before[each]} == {name}
    assert after["workers"][name]["restarts"] == before[name]["restarts"] + 1
    assert (after["input_dirty"], after["lease"]["held"]) == (False, True)


@pytest.mark.parametrize("name", ["audit", "guardian"])
def test_no_call_and_no_audit_line_is_lost_with(rig, agent, name):
    probe, lines = rig.probe(), len([it for it in rig.audit() if it["tool"] == "key"])
    for key in "abc":
        worker = Process.of(rig.worker(name))
        worker.kill()
        wait_until(lambda worker=worker: name == "audit" or not worker.alive())
        agent.call("key", keys=[key], expect="probe")
        probe.log.wait("key_up", key)
    assert len([it for it in rig.audit() if it["tool"] == "key"]) == lines + 3


@pytest.mark.only("sway")
@pytest.mark.parametrize("name", ["compositor", "audit", "guardian"])
def test_a_frozen_worker_is_replaced(rig, agent, name):
    worker = rig.freeze(rig.worker(name))
    reply = agent.attempt("desktop_state")
    assert reply.get("error") == ("worker_lost" if name == "compositor" else None)
    wait_until(lambda: not worker.alive())
    agent.call("desktop_state")
    wait_until(lambda: [it["tool"] for it in rig.audit()[-2:]] == ["desktop_state"] * 2)


@pytest.mark.only("sway")
def test_a_supervisor_that_is_told_to_end_lets_go_first(rig, agent):
    probe, supervisor = rig.probe(), Process.of(rig.supervisor())
    _, up = HOLDS["key"](agent, probe)
    supervisor.kill(signal.SIGTERM)
    wait_until(lambda: not supervisor.alive())
    assert "may act" in rig.cuctl("status", "--desk", DESK).stdout
    probe.log.wait(*up)
