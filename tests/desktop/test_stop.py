"""Stop, resume, cancellation, and the order of the gate."""

import json
import os
import signal
from pathlib import Path

import pytest

from cuctl.protocol.process import Process
from tests.support.holding import HOLDS
from tests.support.owner import F5, SHIFT
from tests.support.rig import DESK, wait_until


def test_stop_ends_the_action_and_refuses_more_until_resume(rig, agent):
    probe = rig.probe()
    held, _ = HOLDS["key"](agent, probe)
    queued = agent.start("key", keys=["x"], expect="probe")
    rig.cuctl("stop")
    reply = held.result()
    assert (reply["observed"], reply["accepted"], reply.blobs) == ("uncertain", None, [])
    assert "changes" not in reply
    assert queued.result()["error"] == "stopped"
    probe.log.wait("key_up", "F5")
    probe.log.wait("key_up", "Shift_L")

    status = agent.call("status")
    assert (status["stop"], status["lease"]["held"], status["input_dirty"]) == (True, False, False)
    detail = agent.refused("stopped", "acquire_desktop")["detail"]
    assert "owner" in detail.lower() and "resume" not in detail
    agent.call("screenshot")
    agent.call("release_desktop")

    wait_until(lambda: not os.path.exists(rig.runtime.marker))
    rig.cuctl("resume")
    agent.refused("lease_required", "key", keys=["x"], expect="probe")
    agent.call("acquire_desktop")
    agent.call("key", keys=["y"], expect="probe")
    assert probe.log.wait("key_down", "y")["held"] == []
    assert not probe.log.events("key_down", "x")


def test_stop_works_while_the_supervisor_hangs(rig, agent):
    """The input worker reads the flag itself."""
    probe = rig.probe()
    held, _ = HOLDS["key"](agent, probe)
    supervisor = rig.freeze(rig.supervisor())
    rig.cuctl("stop", "--desk", DESK)
    probe.log.wait("key_up", "F5", timeout=8)  # the hold itself would last longer
    supervisor.kill(signal.SIGCONT)
    assert held.result()["observed"] == "uncertain"


@pytest.mark.only("niri")
def test_held_input_comes_up_when_a_hung_compositor_answers_again(rig, agent):
    probe = rig.probe()
    held, _ = HOLDS["key"](agent, probe)
    niri = rig.freeze(int(rig.instance.socket.split(".")[-2]))
    rig.cuctl("stop")
    assert held.result()["observed"] == "uncertain"
    assert os.path.exists(rig.runtime.marker), "the release has not been taken yet"
    assert "cuctl recover" in rig.cuctl("resume", check=False).stderr
    niri.kill(signal.SIGCONT)
    probe.log.wait("key_up", "F5")
    wait_until(lambda: not os.path.exists(rig.runtime.marker))


@pytest.mark.only("sway")
def test_the_flag_survives_a_restart(rig, agent):
    rig.cuctl("stop")
    old = Process.of(rig.supervisor())
    old.kill()
    wait_until(lambda: rig.supervisor() != old.pid)
    agent.refused("stopped", "acquire_desktop")


def test_cancelling_releases_and_the_next_call_follows_the_release(rig, agent):
    probe = rig.probe()
    held, _ = HOLDS["key"](agent, probe)
    marker = json.loads(Path(rig.runtime.marker).read_text())
    assert {SHIFT, F5} <= set(marker["keys"]) and marker["modifiers"]
    assert marker["writer"] == list(Process.of(rig.worker("input")))
    held.cancel()
    following = agent.start("key", keys=["y"], expect="probe")
    assert probe.log.wait("key_down", "y", timeout=8)["held"] == []  # the hold itself would last longer
    assert not following.result().is_error
    events = [(it["event"], it["name"]) for it in probe.log.events()]
    assert events.index(("key_up", "F5")) < events.index(("key_down", "y"))
    assert not os.path.exists(rig.runtime.marker)
    first, second = [it for it in rig.audit() if it["tool"] == "key"][-2:]
    assert (first["outcome"], first["may_have_sent"], second["outcome"]) == ("cancelled", True, "sent")


@pytest.mark.only("sway")
def test_a_call_ends_by_its_own_deadline(rig, agent):
    """Unhindered, the third would be answered after more than 55 s."""
    probe = rig.probe()
    agent.call("screenshot")
    ends = {"from": {"x": 200, "y": 200}, "to": {"x": 300, "y": 300}}
    calls = [agent.start("drag", **ends, duration_ms=ms) for ms in (20_000, 15_000, 20_000)]
    assert [call.result().get("error") for call in calls] == [None, None, "deadline_exceeded"]
    assert calls[2].result()["may_have_sent"]
    wait_until(lambda: len(probe.log.events("release")) == 3)


def test_parallel_actions_run_one_at_a_time_in_arrival_order(rig):
    probe, agent = rig.probe(), rig.agent()
    calls = [agent.start("acquire_desktop")]
    calls += [
        agent.start("key", keys=[name], expect="probe", hold_ms=60 - 10 * n) for n, name in enumerate("abcde")
    ]
    assert not any(call.result().is_error for call in calls)
    probe.log.wait("key_up", "e")
    keys = [(it["event"], it["name"]) for it in probe.log.events() if it["event"].startswith("key")]
    assert keys == [(event, name) for name in "abcde" for event in ("key_down", "key_up")]


def test_the_gate_refuses_in_its_order(rig):
    probe, agent = rig.probe(), rig.agent()

    def refused(code):
        return agent.refused(code, "key", keys=["x"], expect="nowhere")

    agent.call("acquire_desktop")
    refused("focus_mismatch")
    rig.set_policy("\n\nlease_idle = 3")
    assert "line 3" in refused("read_only")["detail"]
    assert "did you mean lease_idle_s" in agent.call("status")["policy"]["error"]
    agent.call("release_desktop")
    refused("lease_required")
    agent.refused("read_only", "acquire_desktop")
    Path(rig.runtime.marker).write_text("unreadable")
    refused("recovery_required")
    rig.cuctl("stop")
    refused("stopped")
    agent.refused("invalid_argument", "key", key="x")
    assert not probe.log.events("key_down")


def test_a_stop_while_the_target_is_awaited_sends_nothing(rig, agent):
    rig.probe()
    waiting = agent.start("click", name="Never there", timeout_ms=30_000)
    agent.call("status")
    rig.cuctl("stop")
    reply = waiting.result(timeout=20)
    assert reply["error"] == "stopped" and "may_have_sent" not in reply
