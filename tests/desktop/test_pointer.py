import math

import pytest

from tests.support.rig import STILL_NIRI, Rig, wait_until

SCALES = (1, 1.25, 1.5, 2)
NIRI = STILL_NIRI + 'output "winit" { scale 1; }\nwindow-rule { open-fullscreen true; }\n'


def click_and_see(agent, probe, shot, x, y):
    """Click the pixel that shows that point of a fullscreen probe. Gives the miss, in pixels of the image."""
    probe.log.clear()
    pixel = {"x": int(x * shot["scale"]), "y": int(y * shot["scale"])}
    agent.call("click", **pixel, screenshot_ref=shot["screenshot_ref"])
    got = probe.log.wait("press", 1)["value"]
    assert max(abs(got[0] - x), abs(got[1] - y)) < 5, "a 10 px target"
    return math.dist([edge * shot["scale"] for edge in got], [edge + 0.5 for edge in pixel.values()])


def hit_all_corners(agent, probe, output):
    width, height = output["width"], output["height"]
    wait_until(lambda: math.dist(probe.log.events("size")[-1]["value"], (width, height)) < 1.5)
    size = probe.log.events("size")[-1]
    agent.call("wait_for", until="screen_stable")
    shot = agent.call("screenshot", output=output["name"])
    for x, y in ((5, 5), (width - 5, 5), (5, height - 5), (width - 5, height - 5)):
        assert click_and_see(agent, probe, shot, x, y) < 0.5, (output, size)
    return shot


def test_corners_at_each_scale(compositor):
    with Rig(compositor, "1366x768", NIRI if compositor == "niri" else "") as rig:
        agent, old = rig.agent(), None
        agent.call("acquire_desktop")
        for scale in SCALES:
            if compositor == "niri":
                rig.niri({"Output": {"output": "winit", "action": {"Scale": {"scale": {"Specific": scale}}}}})
            else:
                rig.sway(f"output * scale {scale}")
            wait_until(lambda scale=scale: agent.call("desktop_state")["outputs"][0]["scale"] == scale)
            if old:
                agent.refused("ref_invalid", "click", x=50, y=50, screenshot_ref=old["screenshot_ref"])
            with rig.scope(free_lease=False):
                old = hit_all_corners(agent, rig.probe(), agent.call("desktop_state")["outputs"][0])


@pytest.mark.only("sway")
def test_three_outputs_with_mixed_scales_and_all_transforms():
    with Rig("sway", "1024x768") as rig:
        agent = rig.agent()
        agent.call("acquire_desktop")
        rig.sway("create_output; create_output")
        names = [it["name"] for it in rig.sway("-t", "get_outputs")]
        turns = [
            "normal",
            "90",
            "180",
            "270",
            "flipped",
            "flipped-90",
            "flipped-180",
            "flipped-270",
            "normal",
        ]
        for start in (0, 3, 6):
            with rig.scope(free_lease=False):
                probes = []
                for n, (name, scale) in enumerate(zip(names, (1, 1.5, 2), strict=True)):
                    rig.sway(
                        f"output {name} mode --custom 1024x768 scale {scale} transform {turns[start + n]}"
                    )
                    rig.sway(f"output {name} position {1100 * n} {40 * n}; focus output {name}")
                    probes.append(rig.probe())
                outputs = {it["name"]: it for it in agent.call("desktop_state")["outputs"]}
                shots = [
                    hit_all_corners(agent, probe, outputs[name])
                    for name, probe in zip(names, probes, strict=True)
                ]
                assert [shot["width"] > shot["height"] for shot in shots] == [
                    not turn.endswith(("90", "270")) for turn in turns[start : start + 3]
                ]


@pytest.fixture
def probe(rig, agent):
    probe = rig.probe()
    agent.call("wait_for", until="screen_stable")
    agent.call("screenshot", window="probe", max_width=2000)  # so a pixel is a point of the probe
    return probe


def near(event, x, y):
    return math.dist(event["value"], (x + 0.5, y + 0.5)) <= 1


def test_buttons_counts_and_modifiers(agent, probe):
    reply = agent.call("click", x=40, y=50, button="right", keys=["Control", "shift"])
    assert (reply["observed"], reply["verification"]) == (
        "sent",
        {"state": "unverified", "reason": "synthetic_input"},
    )
    press = probe.log.wait("press", 3)
    assert near(press, 40, 50) and press["held"] == ["shift", "ctrl"]
    agent.call("click", x="200", y=90.4, count=3)
    probe.log.wait("multiple", 1, 3)
    assert [it["held"] for it in probe.log.events("press", 1)] == [[]] * 3
    wait_until(lambda: len(probe.log.events("release")) == 4)


def test_move_and_scroll(agent, probe):
    agent.call("pointer_move", x=70, y=80)
    wait_until(lambda: any(near(it, 70, 80) for it in probe.log.events("motion")))
    agent.call("scroll", x=100, y=110, notches_y=3, notches_x=-2, keys=["ctrl"])
    agent.call("scroll", x=100, y=110, notches_y=-1)
    probe.log.wait("scroll", "up")
    scrolls = probe.log.events("scroll")
    assert [(it["name"], it["held"]) for it in scrolls] == [
        *[("left", ["ctrl"])] * 2,
        *[("down", ["ctrl"])] * 3,
        ("up", []),
    ]
    assert all(near(it, 100, 110) for it in scrolls) and not probe.log.events("press")


def test_a_drag_follows_its_path(agent, probe):
    ends = {"from": {"x": 20, "y": 20}, "to": {"x": 300, "y": 20}}
    agent.call("drag", **ends, path=[{"x": 150, "y": 250}], duration_ms=200, button="middle", keys=["alt"])
    release = probe.log.wait("release", 2)
    assert near(probe.log.wait("press", 2), 20, 20) and near(release, 300, 20) and release["held"] == ["alt"]
    assert max(it["value"][1] for it in probe.log.events("motion")) > 200


def test_drag_and_drop_between_windows(rig, agent):
    source, target = (
        rig.probe("source", "red", "Source", "drag"),
        rig.probe("target", "green", "Target", "drop"),
    )
    agent.call("wait_for", until="screen_stable")
    agent.call("screenshot")
    agent.call("drag", **{"from": {"x": 300, "y": 300}, "to": {"x": 1100, "y": 400}})
    assert target.log.wait("dropped")["value"] == "Source" and not source.log.events("dropped")


def test_a_pixel_needs_a_screenshot_of_this_session_and_lease(rig):
    probe, agent = rig.probe(), rig.agent()
    agent.call("screenshot")
    agent.call("acquire_desktop")
    assert "lease" in agent.refused("ref_invalid", "click", x=100, y=100)["detail"]
    agent.refused("ref_invalid", "click", x=100, y=100, screenshot_ref="s9")
    agent.call("screenshot")
    for wrong in ({"x": 1456, "y": 5}, {"x": -1, "y": 5}, {"x": 5}, {"x": 5, "y": 5, "name": "OK"}, {}):
        agent.refused("invalid_argument", "click", **wrong)
    assert not probe.log.events("press")


def test_a_pixel_is_refused_once_another_window_lies_under_it(rig, agent):
    first = rig.probe("first")
    agent.call("screenshot")
    second = rig.probe("second")
    agent.refused("ref_invalid", "click", x=1100, y=400)
    assert not first.log.events("press") and not second.log.events("press")


@pytest.mark.only("niri")
def test_a_pixel_is_refused_once_the_view_has_scrolled_with_no_event(rig, agent):
    probe = rig.probe()
    agent.call("screenshot")
    rig.niri({"Action": {"CenterColumn": {}}})
    agent.refused("ref_invalid", "click", x=600, y=400)
    assert not probe.log.events("press")
