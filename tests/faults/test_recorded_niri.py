"""niri's IPC against its recordings, so that it is covered where niri is not installed.

Input and capture connect to the desk's sway. Only the IPC socket is a stand-in.
"""

import os
import signal

import pytest

from cuctl.protocol.process import Process
from tests.support.recorded_niri import RecordedNiri, recorded
from tests.support.rig import wait_until

pytestmark = pytest.mark.only("sway")


@pytest.fixture
def niri(rig):
    run = rig.home / f"n{len(os.listdir(rig.home))}"
    run.mkdir(mode=0o700)
    (run / "wayland-none").symlink_to(rig.directory / "wayland-sway")
    with RecordedNiri(run) as niri:
        agents = []

        def connect():
            agents.append(rig.agent(options=(), env={"XDG_RUNTIME_DIR": str(run)}))
            return agents[-1]

        niri.connect = connect
        yield niri
        Process.of(agents[0].call("status")["supervisor"]["pid"]).kill(signal.SIGTERM)


def titles(agent):
    return {window["id"]: window["title"] for window in agent.call("desktop_state")["windows"]}


def test_state_follows_the_stream_through_unknown_events_and_breaks(niri):
    agent = niri.connect()
    state = agent.call("desktop_state")
    assert [(it["title"], it["focused"], it["floating"]) for it in state["windows"]] == [
        ("alpha", True, False),
        ("beta", False, True),
        ("gamma", False, False),
    ]
    assert state["outputs"] == [{"name": "winit", "x": 0, "y": 0, "width": 1920, "height": 1080, "scale": 1}]
    assert agent.call("status")["compositor"] == {"name": "niri", "version": "26.04 (8ed0da4)"}

    newer = recorded("event-stream")[10]["WindowOpenedOrChanged"]["window"] | {"title": "new", "aura": [1]}
    niri.emit(
        {"HologramsChanged": {"all": []}}, "Tick", {"WindowOpenedOrChanged": {"window": newer, "why": 1}}
    )
    wait_until(lambda: titles(agent)[14] == "new")
    assert len(niri.streams) == 1, "what it does not know must not break the stream"

    niri.events.append({"WindowClosed": {"id": 15}})
    niri.drop_stream()
    wait_until(lambda: titles(agent) == {13: "alpha", 14: "beta"})

    agent.call("acquire_desktop")
    # niri says Handled, but focus stays where it was.
    reply = agent.call("focus", window="demo.beta")
    assert niri.actions == [{"FocusWindow": {"id": 14}}]
    assert (reply["observed"], reply["verification"]["state"]) == ("timeout", "mismatch")
    agent.refused("invalid_argument", "niri_action", action={"FocusWindow": {}})

    niri.refuse_stream = True
    niri.drop_stream()
    wait_until(lambda: agent.attempt("focus", window="13").get("error") == "read_only")
    assert titles(agent) == {13: "alpha", 14: "beta", 15: "gamma"}, "looking goes on without the stream"


def test_an_old_niri_is_only_looked_at(niri):
    niri.answer("Version", "25.05.1 (abcdef0)")
    agent = niri.connect()
    assert "older than 25.08" in agent.refused("read_only", "acquire_desktop")["detail"]
    assert titles(agent)[13] == "alpha"
