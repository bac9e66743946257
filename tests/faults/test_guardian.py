"""Whatever dies while input is held, the app sees it come up."""

import os
import signal
from pathlib import Path

import pytest

from cuctl.protocol.process import Process
from tests.support.holding import HOLDS
from tests.support.rig import DESK, wait_until


def recover(rig, answer="yes\n"):
    return rig.cuctl("recover", "--desk", DESK, input=answer, check=False)


@pytest.mark.parametrize("what", HOLDS)
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "frozen"])
def test_the_input_worker_fails(rig, agent, what, number):
    probe, worker = rig.probe(), Process.of(rig.worker("input"))
    call, up = HOLDS[what](agent, probe)
    worker.kill(number)
    probe.log.wait(*up, timeout=8)
    reply = call.result()
    assert (reply["error"], reply["may_have_sent"]) == ("worker_lost", True)
    assert not worker.alive()
    assert "recover" in agent.refused("recovery_required", "key", keys=["x"], expect="probe")["detail"]


def test_only_a_typed_yes_recovers(rig, agent):
    probe = rig.probe()
    call, up = HOLDS["key"](agent, probe)
    os.kill(rig.worker("input"), signal.SIGKILL)
    probe.log.wait(*up)
    call.result()
    assert rig.cuctl("resume", check=False).returncode == 1
    for answer in ("", "y\n"):
        assert recover(rig, answer).returncode == 1
        agent.refused("recovery_required", "acquire_desktop")
    assert recover(rig).returncode == 0
    agent.call("acquire_desktop")
    agent.call("key", keys=["y"], expect="probe")
    assert probe.log.wait("key_down", "y")["held"] == []


@pytest.mark.parametrize("what", HOLDS)
def test_the_supervisor_is_killed(rig, agent, what):
    """No client asks for another until the release has come, so it is the old guardian's."""
    probe, status = rig.probe(), rig.status()
    workers = [Process.of(each["pid"]) for name, each in status["workers"].items() if name != "clipboard"]
    call, up = HOLDS[what](agent, probe)
    os.kill(status["supervisor"]["pid"], signal.SIGKILL)
    probe.log.wait(*up, timeout=8)
    assert call.result()["error"] == "supervisor_lost"
    wait_until(lambda: not any(each.alive() for each in workers))
    agent.refused("recovery_required", "acquire_desktop")


@pytest.mark.only("niri")
@pytest.mark.parametrize("rescuer", ["the next supervisor", "recover"])
def test_all_die_together(rig, agent, rescuer):
    probe, status = rig.probe(), rig.status()
    call, up = HOLDS["key"](agent, probe)
    doomed = [
        Process.of(each["pid"])
        for each in (status["workers"]["guardian"], status["workers"]["input"], status["supervisor"])
    ]
    for number in (signal.SIGSTOP, signal.SIGKILL):
        for each in reversed(doomed):
            each.kill(number)
    call.result()
    assert not probe.log.events(*up), "niri itself releases nothing"
    if rescuer == "recover":
        recover(rig, "no\n")
    else:
        agent.refused("recovery_required", "acquire_desktop")
    probe.log.wait(*up, timeout=8)
    assert os.path.exists(rig.runtime.marker)


@pytest.mark.only("sway")
def test_recover_offers_to_end_a_holder_that_hangs(rig, agent):
    supervisor = rig.freeze(rig.supervisor())
    Path(rig.runtime.marker).write_text("unreadable")
    assert "End it?" in recover(rig, "yes\nyes\n").stdout
    assert not supervisor.alive() and not os.path.exists(rig.runtime.marker)


@pytest.mark.only("niri")
def test_another_supervisor_leaves_a_live_writers_marker_alone(rig, agent):
    probe = rig.probe()
    call, up = HOLDS["key"](agent, probe)
    other = rig.agent(env={"CUCTL_SHARED": "0"})
    assert other.call("status")["input_dirty"] is False
    other.refused("lease_held", "acquire_desktop")
    other.close()
    assert call.done() or not probe.log.events(*up)
    call.cancel()
    probe.log.wait(*up)
