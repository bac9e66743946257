"""launch, focus, close_window and niri_action."""

import json

import pytest

from tests.support.rig import wait_until

EDITOR = """
[[preset]]
name = "editor"
argv = ["mousepad", "--disable-server"]
app_id = "*mousepad"
opens = ["file"]
"""


def test_launch_opens_a_file_and_reuses_a_window(rig, agent):
    rig.set_policy(EDITOR)
    file = rig.home / "a file; $(touch injected).txt"
    file.write_text("Hello from the disk")
    reply = agent.call("launch", preset="editor", open=str(file))
    window = reply["window"]["id"]
    assert (reply["observed"], [it["id"] for it in reply["changes"]["opened"]]) == ("opened", [window])
    assert "File" in json.dumps(reply["changes"]["elements"])
    agent.call("wait_for", until="text", text="Hello from the disk")
    rig.probe()
    again = agent.call("launch", preset="editor", reuse=True)
    assert (again["observed"], again["window"]["id"], rig.focused()) == ("focused", window, window)
    assert len(rig.windows()) == 2 and not (rig.home / "injected").exists()


def test_launch_starts_presets_only(rig, agent):
    touched = rig.home / "touched"
    shell = (
        f'[[preset]]\nname = "shell"\nargv = ["sh", "-c", "touch {touched}; exec foot"]\napp_id = "foot"\n'
    )
    missing = '[[preset]]\nname = "missing"\nargv = ["no-such-app"]\napp_id = "x"\n'
    rig.set_policy(EDITOR + shell + missing)
    assert agent.refused("unknown_preset", "launch", preset="foot")["presets"] == [
        "editor",
        "shell",
        "missing",
    ]
    agent.refused("unrestricted_required", "launch", preset="shell")
    assert "not installed" in agent.refused("upstream_error", "launch", preset="missing")["detail"]
    for target in ("--version", "https://127.0.0.1/", "relative.txt"):
        agent.refused("invalid_argument", "launch", preset="editor", open=target)
    rig.set_policy('deny_app_ids = ["*pad"]' + EDITOR)
    agent.refused("app_denied", "launch", preset="editor")
    assert not touched.exists() and not rig.windows()
    rig.set_policy("unrestricted = true\n" + shell)
    assert agent.call("launch", preset="shell")["observed"] == "opened" and touched.exists()


def test_a_window_is_named_by_id_or_app_id(rig, agent):
    one, two, other = rig.probe("twin"), rig.probe("twin"), rig.probe("other")
    listed = agent.refused("ambiguous_window", "focus", window="twin")
    assert [it["id"] for it in listed["windows"]] == [one.id, two.id]
    assert [it["id"] for it in listed["changes"]["opened"]] == [one.id, two.id, other.id]
    agent.refused("window_not_found", "focus", window=9999)
    reply = agent.call("focus", window=one.id)
    assert (reply["verification"]["state"], reply["changes"]["focus"], rig.focused()) == (
        "verified",
        one.id,
        one.id,
    )
    assert agent.call("focus", window="twin")["accepted"] is False
    reply = agent.call("close_window")
    assert (reply["observed"], reply["changes"]["closed"]) == ("closed", [one.id])
    assert one.log.wait("closed") and not two.log.events("closed")


def test_a_window_that_asks_first_is_pending(rig, agent):
    rig.set_policy(EDITOR)
    window = agent.call("launch", preset="editor")["window"]["id"]
    agent.call("type_text", text="unsaved", expect=window)
    reply = agent.call("close_window")
    assert (reply["observed"], reply["verification"]["state"]) == ("pending", "unverified")
    assert len(reply["changes"]["opened"]) == 1 and "Cancel" in json.dumps(reply["changes"]["elements"])


@pytest.mark.only("niri")
def test_niri_actions_arrange_windows(rig, agent):
    left, right = rig.probe("left"), rig.probe("right")
    action = {"SetWindowWidth": {"id": left.id, "change": {"SetFixed": 500}}}
    reply = agent.call("niri_action", action=json.dumps(action))
    assert reply["observed"] == "changed"
    wait_until(lambda: left.log.events("size")[-1]["value"][0] == 500)
    away = {"MoveWindowToWorkspace": {"window_id": right.id, "reference": {"Index": 2}, "focus": False}}
    changed = agent.call("niri_action", action=away)["changes"]["changed"]
    assert [it["workspace"] for it in changed if it["id"] == right.id] == [2]
    assert agent.call("focus", workspace=2)["changes"]["focus"] == right.id
    assert agent.call("focus", workspace=2)["accepted"] is False
    agent.call("focus", workspace=1)
    agent.refused("invalid_argument", "focus", workspace=9)
    agent.refused("window_not_found", "niri_action", action={"FocusWindow": {"id": 9999}})


@pytest.mark.only("niri")
def test_other_niri_actions_need_unrestricted(rig, agent):
    touched = rig.home / "spawned"
    spawn = {"Spawn": {"command": ["touch", str(touched)]}}
    for action in (spawn, {"SpawnSh": {"command": "true"}}, {"ToggleDebugTint": {}}, {"NewInNiri27": {}}):
        agent.refused("unrestricted_required", "niri_action", action=action)
    agent.refused("invalid_argument", "niri_action", action={"CenterColumn": {}} | spawn)
    assert not touched.exists()
    rig.set_policy("unrestricted = true")
    agent.call("niri_action", action=spawn)
    wait_until(touched.exists)


@pytest.mark.only("sway")
def test_sway_declares_what_it_lacks(rig, agent):
    assert "niri_action" not in agent.call("status")["capabilities"]
    assert "may_have_sent" not in agent.refused("unsupported", "niri_action", action={"CenterColumn": {}})
