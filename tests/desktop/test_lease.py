import asyncio
import os
import signal
import subprocess
from pathlib import Path

import pytest

from cuctl.protocol.errors import CuctlError
from cuctl.protocol.process import Process
from cuctl.supervisor import confirm
from cuctl.supervisor.session import Session
from tests.support.rig import wait_until


class Mako:
    def __init__(self, rig):
        self._env = rig.desk_env
        rig.spawn(["mako", "--config", os.devnull])
        wait_until(lambda: self.control("list").returncode == 0)

    def control(self, *words):
        return subprocess.run(["makoctl", *words], env=self._env, capture_output=True, text=True)

    def shown(self):
        return self.control("list").stdout


def test_looking_is_free_and_acting_needs_the_lease(rig):
    probe, agent = rig.probe(), rig.agent()
    assert agent.call("screenshot")["width"] == 1456
    assert not rig.status()["lease"]["held"]
    agent.refused("lease_required", "key", keys=["a"], expect="probe")
    assert agent.call("acquire_desktop")["focused_window"] == probe.id
    agent.call("key", keys=["b"], expect="probe")
    probe.log.wait("key_up", "b")
    assert [it["name"] for it in probe.log.events("key_down")] == ["b"]


@pytest.mark.parametrize("env", [{}, {"CUCTL_SHARED": "0"}], ids=["one supervisor", "two supervisors"])
def test_there_is_one_holder(rig, env):
    first, second = rig.agent("first <b>é\n"), rig.agent("second", env=env)
    supervisors = {agent.call("status")["supervisor"]["pid"] for agent in (first, second)}
    assert len(supervisors) == 1 + len(env)
    first.call("acquire_desktop")
    holder = second.refused("lease_held", "acquire_desktop")["holder"]
    assert holder["client"] == "first _b___"
    assert b"serve" in Path(f"/proc/{holder['pid']}/cmdline").read_bytes() and holder["started"]
    second.refused("lease_required", "focus", workspace="1")
    first.call("release_desktop")
    second.call("acquire_desktop")
    assert first.refused("lease_held", "acquire_desktop")["holder"]["client"] == "second"
    second.close()
    wait_until(lambda: not first.attempt("acquire_desktop").is_error)


@pytest.mark.only("sway")
def test_the_policy_can_give_each_bridge_a_supervisor_that_ends_with_it(rig):
    rig.set_policy("shared = false")
    agent = rig.agent()
    own = agent.call("status")
    assert own["supervisor"]["pid"] != rig.supervisor()
    processes = [Process.of(each["pid"]) for each in (own["supervisor"], *own["workers"].values())]
    agent.close()
    wait_until(lambda: not any(each.alive() for each in processes))


def test_it_ends_when_the_client_dies(rig, agent):
    os.kill(rig.status()["lease"]["pid"], signal.SIGKILL)
    wait_until(lambda: not rig.status()["lease"]["held"])
    assert rig.agent().call("acquire_desktop")["lease"] == "acquired"


def test_it_ends_when_its_file_is_moved(rig, agent):
    os.replace(rig.runtime.lease, f"{rig.runtime.lease}.old")
    assert "taken back" in agent.refused("lease_required", "focus", workspace="1")["detail"]


def test_it_lapses_when_unused_but_not_during_a_long_action(rig):
    rig.probe()
    agent = rig.agent()
    agent.call("acquire_desktop")
    held = agent.start("key", keys=["a"], expect="probe", hold_ms=1500)
    wait_until(lambda: os.path.exists(rig.runtime.marker))
    rig.set_policy("lease_idle_s = 0.3")
    assert held.result()["observed"] == "sent"
    wait_until(lambda: not Path(rig.runtime.lease).read_text())  # with no call to prompt it
    assert "lapsed" in agent.refused("lease_required", "focus", workspace="1")["detail"]


@pytest.mark.parametrize("restore", [True, False])
def test_release_returns_focus_to_the_owners_window(rig, restore):
    other, owners = rig.probe("other"), rig.probe("owners")
    agent = rig.agent()
    agent.call("acquire_desktop")
    agent.call("focus", window="other")
    agent.call("release_desktop", **({} if restore else {"restore_focus": False}))
    assert rig.focused() == (owners if restore else other).id


@pytest.mark.only("sway")
def test_silence_is_no_consent(rig, monkeypatch):
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", rig.desk_env["DBUS_SESSION_BUS_ADDRESS"])
    monkeypatch.setattr(confirm, "PATIENCE_S", 0.2)
    notifications = Mako(rig)
    with pytest.raises(CuctlError, match="did not answer"):
        asyncio.run(confirm.confirm(Session(os.getpid())))
    wait_until(lambda: "wants to control" not in notifications.shown())


@pytest.mark.only("niri")
def test_the_owner_confirms_in_a_notification(rig):
    rig.probe()
    rig.set_policy("confirm_lease = true")
    agent = rig.host_agent("<b>Bold</b>")
    assert "no notification server" in agent.refused("lease_declined", "acquire_desktop")["detail"]

    mako = Mako(rig)

    def ask():
        wait_until(lambda: "wants to control" not in mako.shown())
        pending = agent.start("acquire_desktop")
        wait_until(lambda: "_b_Bold__b_ wants to control" in mako.shown())
        assert not pending.done()
        return pending

    for answer in (["invoke", "deny"], ["dismiss"]):
        pending = ask()
        mako.control(*answer)
        assert pending.result()["error"] == "lease_declined"
        agent.refused("lease_required", "focus", workspace="1")

    ask().cancel()
    wait_until(lambda: not agent.call("status")["lease"]["held"])

    pending = ask()
    rig.host_agent("rival").refused("lease_held", "acquire_desktop")
    mako.control("invoke", "allow")
    assert pending.result()["lease"] == "acquired"
    agent.call("focus", window="probe")
