"""The Noctalia tools, against a stand-in."""

import pytest

from tests.support.noctalia import Noctalia

pytestmark = pytest.mark.only("sway")


@pytest.fixture
def shell(rig):
    return Noctalia(rig, on_desk=True)


def test_the_tools_are_listed_only_where_they_work(rig, agent):
    def listed():
        return agent.tools().keys() & {"shell_panel", "noctalia"}

    rig.set_policy("unrestricted = true")
    assert not listed() and "noctalia" not in agent.call("desktop_state")
    shell = Noctalia(rig, on_desk=True)
    assert listed() == {"shell_panel", "noctalia"}
    rig.set_policy("")
    assert listed() == {"shell_panel"}
    agent.refused("unsupported", "noctalia", args=["panel-open", "launcher"])
    agent.refused("unsupported", "batch", steps=[{"tool": "noctalia", "args": ["panel-open", "launcher"]}])
    rig.agent().refused("lease_required", "shell_panel", panel="wallpaper")
    assert not shell.commands


def test_a_panel_is_opened_and_read_back(rig, agent, shell):
    opened = agent.call("shell_panel", panel="control-center")
    assert opened["observed"] == "opened"
    assert opened["verification"] == {
        "state": "verified",
        "property": "active_panel",
        "actual": "control-center",
    }
    state = agent.call("desktop_state")["noctalia"]
    assert state == {"barVisible": True, "panelOpen": True, "activePanelId": "control-center"}
    assert agent.call("shell_panel", panel="control-center")["accepted"] is False
    assert agent.call("shell_panel", panel="wallpaper", open=False)["accepted"] is False
    assert agent.call("shell_panel", panel="control-center", open=False)["observed"] == "closed"
    assert shell.commands == ["panel-open control-center", "panel-close control-center"]
    assert rig.audit()[-1]["arguments"] == {"panel": "control-center", "open": False}


def test_other_panels_are_not_opened_and_take_no_input(rig, agent, shell):
    probe = rig.probe()
    for panel in ("launcher", "session", "clipboard"):
        agent.refused("panel_not_allowed", "shell_panel", panel=panel)
    agent.refused("invalid_argument", "shell_panel", panel="wallpaper\n", open=False)
    shell.panel = "polkit"
    agent.refused("app_denied", "shell_panel", panel="polkit", open=False)
    agent.refused("app_denied", "shell_panel", panel="wallpaper")
    assert not shell.commands

    shell.panel = "launcher"  # as after a click on the bar
    agent.refused("app_denied", "key", keys=["x"], expect="probe")
    agent.call("screenshot")
    agent.refused("app_denied", "click", x=100, y=100)
    agent.call("shell_panel", panel="launcher", open=False)
    agent.call("key", keys=["y"], expect="probe")
    probe.log.wait("key_up", "y")
    assert not probe.log.events("key_down", "x") and not probe.log.events("press")


def test_a_shell_that_fails_is_never_taken_for_done(agent, shell):
    shell.replies = {"panel-open wallpaper": "ok\n", "panel-open tray-drawer": ""}
    ignored = agent.call("shell_panel", panel="wallpaper")
    assert (ignored["observed"], ignored["verification"]["state"]) == ("timeout", "mismatch")
    assert agent.refused("noctalia_unavailable", "shell_panel", panel="tray-drawer")["may_have_sent"]
    shell.crash()
    assert "may_have_sent" not in agent.refused("noctalia_unavailable", "shell_panel", panel="wallpaper")
    assert "noctalia" not in agent.call("desktop_state")


def test_any_command_goes_through_when_unrestricted(rig, agent, shell):
    rig.set_policy("unrestricted = true")
    shell.replies = {"say two words": '"é"\x1b[2J\n'}
    reply = agent.call("noctalia", args=["say", "two words"])
    assert reply["reply"] == '"é"\x1b[2J' and "\x1b" not in reply.text
    assert reply["verification"]["state"] == "unverified"
    assert rig.audit()[-1]["arguments"] == {"args": [{"length": 3}, {"length": 9}]}
    assert "no such command" in agent.refused("upstream_error", "noctalia", args=["nonsense"])["detail"]
    for args in ([], [" "], ["x" * 70_000]):
        assert "may_have_sent" not in agent.refused("invalid_argument", "noctalia", args=args)
    assert shell.commands == ["say two words", "nonsense"]
