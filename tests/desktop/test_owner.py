"""The owner comes first. Their input goes into the sway around a nested niri, which takes it as physical."""

import os
import shlex
import threading
import time

import pytest

from tests.support.agent import CUCTL
from tests.support.holding import HOLDS
from tests.support.owner import ENTER, F9, F10, Z
from tests.support.rig import DESK, STILL_NIRI, Rig, wait_until

pytestmark = pytest.mark.only("niri")


@pytest.fixture
def owner(rig, agent):
    owner = rig.owner
    owner.move(0.9, 0.9)
    return owner


@pytest.mark.parametrize("gesture", ["key", "pointer"])
def test_the_owner_interrupts_an_action(rig, agent, owner, gesture):
    probe = rig.probe()
    call, up = HOLDS["key"](agent, probe)
    owner.press(Z) if gesture == "key" else owner.move(0.8, 0.7)
    reply = call.result()
    assert (reply["observed"], reply["may_have_sent"]) == ("interrupted", True) and reply.blobs
    probe.log.wait(*up, timeout=8)


def test_our_own_pointer_is_not_taken_for_the_owners(rig, agent, owner):
    probe = rig.probe()
    agent.call("screenshot")
    steps = [
        {"tool": "click", "x": 100, "y": 100},
        {"tool": "key", "keys": ["a"], "expect": "probe", "hold_ms": 500},
    ]
    assert agent.call("batch", steps=steps * 2)["completed"] == 4
    assert len(probe.log.events("release")) == 2


def test_an_action_waits_until_the_owner_is_still(rig, agent, owner):
    probe, done = rig.probe(), threading.Event()

    def fidget():
        while not done.wait(0.02):
            owner.move(0.7 + time.monotonic() % 0.1, 0.9)

    owner.press(Z)
    probe.log.wait("key_up", "z")
    thread = threading.Thread(target=fidget)
    thread.start()
    try:
        agent.refused("user_active", "key", keys=["x"], expect="probe")
        waiting = agent.start("key", keys=["y"], expect="probe")
    finally:
        done.set()
        thread.join()
    assert waiting.result()["observed"] == "sent"
    probe.log.wait("key_up", "y")
    assert not probe.log.events("key_down", "x")


def test_an_owner_who_approves_each_call_in_the_agents_terminal_derails_nothing(rig, agent, owner):
    app, approvals = rig.form("gtk3"), rig.home / "approvals"
    terminal = rig.agents_terminal(approvals)
    calls = [
        ("click", {"name": "Name", "window": app.app_id}),
        ("type_text", {"text": "Ada", "expect": app.app_id}),
        ("key", {"keys": ["Tab"], "expect": app.app_id}),
        ("type_text", {"text": "ada@example.org", "expect": app.app_id}),
        ("click", {"name": "Submit"}),
    ]
    for tool, arguments in calls:
        rig.focus(terminal.id)
        owner.press(ENTER)
        assert agent.call(tool, **arguments)["observed"] not in ("interrupted", "uncertain")
    app.log.wait("click", "Submit")
    assert app.log.state() == {"Name": "Ada", "Email": "ada@example.org"}
    assert approvals.read_text() == "\n" * len(calls)


def test_the_bound_stop_key_is_the_owners_alone():
    config = f"""
    {STILL_NIRI}
    binds {{
        F9 allow-inhibiting=false {{ spawn-sh "{shlex.quote(CUCTL)} stop --desk {DESK}"; }}
        F10 allow-inhibiting=false {{ spawn-sh "{shlex.quote(CUCTL)} resume --desk {DESK}; touch ~/resumed"; }}
    }}
    """
    with Rig("niri", "1280x720", config, "yield_to_user = false") as rig:
        probe, agent, owner, resumed = rig.probe(), rig.agent(), rig.owner, rig.home / "resumed"
        agent.call("acquire_desktop")
        agent.call("key", keys=["F9", "F10"], expect="probe")
        probe.log.wait("key_up", "F10")  # niri keeps a key that fires a bind from the app
        assert probe.log.events("key_down", "F9") and not rig.runtime.stopped() and not resumed.exists()

        def typing(agent, probe):
            call = agent.start("type_text", text="a" * 4000, expect="probe", via="keys")
            probe.log.wait("key_up", "a")
            return call, ("key_up", "a")

        for begin in (typing, HOLDS["button"]):
            call, up = begin(agent, probe)
            owner.press(F9)
            assert call.result()["observed"] == "uncertain"
            probe.log.wait(*up)
            assert len(probe.log.events("key_up", "a")) < 4000
            agent.refused("stopped", "key", keys=["F10"], expect="probe")
            wait_until(lambda: not os.path.exists(rig.runtime.marker))
            owner.press(F10)
            wait_until(lambda: not rig.runtime.stopped())
            agent.call("acquire_desktop")
