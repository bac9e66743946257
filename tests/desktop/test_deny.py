"""Denied apps, the agent's own window and launchers."""

import subprocess

import pytest
from PIL import Image

from tests.support.rig import ANIMATED_NIRI, Rig, wait_until

SECRET = "My vault"


def magenta(image):
    """How many pixels are like the denied window's."""
    return sum(count for count, (r, g, b) in image.getcolors(1 << 24) if min(r, b) - g > 60)


def vault(rig):
    return rig.probe("org.keepassxc.KeePassXC", "#f0f", SECRET)


def test_a_denied_window_takes_no_input_even_unfocused_under_the_pointer(rig, agent):
    denied, allowed = vault(rig), rig.probe()
    agent.call("wait_for", until="screen_stable")
    agent.call("screenshot")
    left, right = {"x": 300, "y": 400}, {"x": 1100, "y": 400}
    for tool, arguments in [
        ("click", left),
        ("scroll", left | {"notches_y": 1}),
        ("drag", {"from": right, "to": left}),
        ("drag", {"from": left, "to": right}),
        ("close_window", {"window": denied.id}),
        ("click", {"name": "Unlock", "window": denied.id}),
        ("activate_element", {"name": "Unlock", "window": denied.id}),
        *[("niri_action", {"action": {"CloseWindow": {"id": denied.id}}})] * (rig.compositor == "niri"),
    ]:
        assert "may_have_sent" not in agent.refused("app_denied", tool, **arguments)
    agent.call("click", **right)
    allowed.log.wait("press")
    agent.call("focus", window=denied.id)
    agent.refused("app_denied", "key", keys=["a"], expect=denied.id)
    agent.refused("app_denied", "type_text", text="a", expect=denied.id)
    assert {it["event"] for it in denied.log.events()} <= {"ready", "size", "motion"}


def test_a_denied_window_gives_nothing_away(rig, agent):
    denied = vault(rig)
    rig.probe("probe", "#0f0")
    agent.call("wait_for", until="screen_stable")
    replies = [
        agent.call("focus", window="probe", screenshot=True),
        agent.call("acquire_desktop", screenshot=True),
        agent.call("screenshot", marks=True, save_path=f"{denied.id}-{rig.compositor}.png"),
        agent.call("screenshot", region={"x": 500, "y": 0, "width": 500, "height": 819}),
        agent.call("batch", steps=[{"tool": "focus", "window": denied.id}], screenshot=True),
    ]
    for reply in replies:
        assert magenta(reply.image) == 0
        assert reply.image.getpixel((reply.image.width - 60, 300))[1] > 200, (
            "the window beside it still shows"
        )
    with Image.open(replies[2]["saved"]) as saved:
        assert magenta(saved) == 0
    replies.append(agent.call("desktop_state"))
    for tool, arguments in [
        ("screenshot", {}),
        ("elements", {}),
        ("read_text", {}),
        ("wait_for", {"until": "title", "text": "My"}),
    ]:
        replies.append(agent.refused("app_denied", tool, window=denied.id, **arguments))
    replies.append(agent.call("wait_for", until="window", text="vault", timeout_ms=0))
    assert replies[-1]["met"] is False
    vault(rig), rig.probe()
    replies.append(agent.refused("ambiguous_window", "focus", window=denied.app_id))
    assert not any(SECRET in reply.text for reply in replies)

    rig.focus(denied.id)
    rig.set_policy('allow_app_ids = ["org.keepassxc.*"]')
    assert SECRET in agent.call("desktop_state").text
    wait_until(lambda: magenta(agent.call("screenshot").image) > 10_000)


@pytest.mark.only("niri")
def test_it_stays_hidden_through_animations_the_overview_and_half_shown_columns():
    with Rig("niri", "1280x720", ANIMATED_NIRI) as rig:
        agent, denied = rig.agent(), vault(rig)
        rig.probe("probe", "#0f0")
        for action in [
            {"CenterColumn": {}},
            {"OpenOverview": {}},
            {"CloseOverview": {}},
            {"FocusWorkspaceDown": {}},
            {"FocusWorkspaceUp": {}},
            {"MoveColumnToFirst": {}},
            {"ToggleWindowFloating": {"id": denied.id}},
            {"CloseWindow": {"id": denied.id}},
        ]:
            rig.niri({"Action": action})
            assert magenta(agent.call("screenshot", format="png").image) == 0, action


def test_the_window_that_hosts_an_agent_takes_no_input(rig, agent):
    typed = rig.home / "typed"
    terminal = rig.agents_terminal(typed)
    agent.call("wait_for", until="screen_stable")
    assert "blacked_out" not in agent.call("screenshot")
    agent.refused("app_denied", "key", keys=["y", "Enter"], expect=terminal.id)
    agent.refused("app_denied", "type_text", text="yes", expect=terminal.id, submit=True)
    agent.refused("app_denied", "click", x=300, y=300)
    agent.refused("app_denied", "close_window")
    rig.set_policy('allow_app_ids = ["foot"]')
    agent.call("type_text", text="allowed", expect=terminal.id, submit=True)
    assert wait_until(typed.read_text) == "allowed\n"


@pytest.mark.only("niri")
def test_a_launcher_takes_no_input(rig, agent):
    probe = rig.probe()
    launcher = rig.spawn(["fuzzel", "--dmenu"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    launcher.stdin.write(b"first\nsecond\n")
    launcher.stdin.close()
    wait_until(lambda: "layers" in agent.call("desktop_state") and rig.focused() is None)
    agent.call("screenshot")
    agent.refused("app_denied", "key", keys=["Enter"], expect="none")
    agent.refused("app_denied", "type_text", text="second", expect="none", submit=True)
    agent.refused("app_denied", "click", x=600, y=400)
    assert launcher.poll() is None and not probe.log.events("press")
