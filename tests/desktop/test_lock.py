"""The lock gate, on a niri that cuctl takes for the owner's own. logind and Noctalia are stand-ins."""

import signal
import subprocess

import pytest

from tests.support.noctalia import Noctalia
from tests.support.rig import wait_until
from tests.support.toolkits import SYSTEM_PYTHON

pytestmark = pytest.mark.only("niri")
LOGIND = "org.freedesktop.login1"
SESSION = "/org/freedesktop/login1/session/c1"


class Logind:
    """python-dbusmock's, on a private bus at the address that the rig gives out as the system bus."""

    def __init__(self, rig):
        self._address = rig.env["DBUS_SYSTEM_BUS_ADDRESS"]
        rig.spawn(["dbus-daemon", "--session", "--nofork", f"--address={self._address}"])
        wait_until(
            lambda: not self._send("org.freedesktop.DBus", "/", "org.freedesktop.DBus.GetId", check=False)
        )
        self.process = rig.spawn([SYSTEM_PYTHON, "-m", "dbusmock", "--system", "--template", "logind"])
        manager, mock = (LOGIND, "/org/freedesktop/login1"), "org.freedesktop.DBus.Mock"
        session = ["string:c1", "string:seat0", "uint32:1000", "string:owner", "boolean:true"]
        wait_until(lambda: not self._send(*manager, f"{mock}.AddSession", *session, check=False))
        method = [f"{LOGIND}.Manager", "GetSessionByPID", "u", "o", f"ret = '{SESSION}'"]
        self._send(*manager, f"{mock}.AddMethod", *(f"string:{each}" for each in method))

    def _send(self, name, *words, check=True):
        command = ["dbus-send", f"--bus={self._address}", "--print-reply", f"--dest={name}", *words]
        return subprocess.run(command, capture_output=True, check=check).returncode

    def set_locked(self, locked):
        self._send(LOGIND, SESSION, f"{LOGIND}.Session.SetLockedHint", f"boolean:{str(locked).lower()}")


def assert_nothing_gets_in_or_out(agent, probe):
    probe.log.clear()
    for tool, arguments in [
        ("acquire_desktop", {}),
        ("key", {"keys": ["x"], "expect": "probe"}),
        ("screenshot", {}),
        ("elements", {"window": "probe"}),
        ("read_text", {"window": "probe"}),
        ("clipboard_read", {}),
        ("wait_for", {"until": "title", "window": "probe", "text": "Secret"}),
    ]:
        reply = agent.refused("screen_locked", tool, **arguments)
        assert not reply.blobs and "Secret" not in reply.text
    batch = agent.attempt(
        "batch", steps=[{"tool": "desktop_state"}, {"tool": "focus", "window": "probe"}], screenshot=True
    )
    assert batch.is_error and not batch.blobs and "Secret" not in batch.text
    state = agent.call("desktop_state")
    assert state["locked"] and "Secret" not in state.text
    assert not probe.log.events("key_down", "x")


@pytest.fixture
def probe(rig):
    return rig.probe("probe", "navy", "Secret plans")


def test_logind_locks_it(rig, probe):
    logind, agent = Logind(rig), rig.host_agent()
    agent.call("acquire_desktop")
    logind.set_locked(True)
    assert agent.call("status")["lock"] == "locked"
    assert_nothing_gets_in_or_out(agent, probe)
    assert rig.agent().call("screenshot").blobs, "a desk goes on while the host is locked"

    # A logind that hangs vouches for nothing, and is too slow for a fresh reading.
    logind.set_locked(False)
    hung = rig.freeze(logind.process.pid)
    agent.refused("lock_stale", "key", keys=["x"], expect="probe")
    hung.kill(signal.SIGCONT)
    agent.call("key", keys=["y"], expect="probe")
    probe.log.wait("key_up", "y")
    assert not probe.log.events("key_down", "x")


def test_with_no_window_focused_something_must_vouch(rig):
    Logind(rig)  # which cannot: this niri was not started with --session
    agent = rig.host_agent()
    assert "may be locked" in agent.refused("screen_locked", "acquire_desktop")["detail"]
    shell = Noctalia(rig)
    agent.call("acquire_desktop")
    shell.locked = True
    assert_nothing_gets_in_or_out(agent, rig.probe("probe", "navy", "Secret plans"))


def test_a_lock_that_comes_while_a_target_is_awaited_is_seen(rig):
    shell, agent = Noctalia(rig), rig.host_agent()
    agent.call("acquire_desktop")
    app = rig.form("gtk3")
    waiting = agent.start("activate_element", name="OK", timeout_ms=30_000)
    agent.call("elements")  # by now it has passed the gate once
    shell.locked = True
    desk = rig.agent()
    desk.call("acquire_desktop")
    desk.call("activate_element", name="Open dialog")
    assert waiting.result()["error"] == "screen_locked"
    assert app.log.clicks() == ["Open dialog"]


def test_a_lock_keeps_back_what_an_action_saw(rig):
    shell, agent = Noctalia(rig), rig.host_agent()
    rig.form("gtk3")
    agent.call("acquire_desktop")
    assert "Submit" in agent.refused("element_not_found", "click", name="Sumbit", timeout_ms=0).text
    waiting = agent.start("click", name="Sumbit", timeout_ms=2000)
    agent.call("elements")
    shell.locked = True
    assert waiting.result()["error"] == "screen_locked" and "Submit" not in waiting.result().text


def test_a_real_lock_screen_stops_the_keys(rig, probe):
    """Here nothing but niri's focus tells of the lock."""
    agent = rig.host_agent()
    agent.call("acquire_desktop")
    typing = agent.start("type_text", text="a" * 4000, expect="probe", via="keys", submit=True)
    probe.log.wait("key_up", "a")
    trace = rig.home / "swaylock.trace"
    lock = rig.spawn(
        ["swaylock", "--config", "/dev/null"], {"WAYLAND_DEBUG": "1"}, stderr=rig.enter(trace.open("w"))
    )
    try:
        reply = typing.result()
        wait_until(lambda: ".locked()" in trace.read_text())
        assert reply["error"] in ("focus_mismatch", "screen_locked") and reply["may_have_sent"]
        assert 0 < reply["typed"] < 4000 and not reply.blobs and "Secret" not in reply.text
        assert_nothing_gets_in_or_out(agent, probe)
    finally:
        lock.send_signal(signal.SIGUSR1)  # unlocks
        lock.wait()
    presses = [line for line in trace.read_text().splitlines() if ".key(" in line and line.endswith(" 1)")]
    assert len(presses) <= 32, "only the burst that was in flight"
    assert not any(", 28, " in line for line in presses), "never Enter"
