import os
import random
import shutil

import psutil
import pytest
from PIL import Image

from tests.support.rig import wait_until

RED, GREEN = (255, 0, 0), (0, 255, 0)


@pytest.fixture
def windows(rig, agent):
    opened = rig.probe("red", "#f00"), rig.probe("green", "#0f0")
    agent.call("wait_for", until="screen_stable", screenshot=True)
    agent.call("pointer_move", x=1450, y=815)  # a headless sway draws the pointer into its frames
    return opened


def test_an_output_a_window_and_a_zoom(agent, windows):
    whole = agent.call("screenshot", format="png")
    assert whole.blobs[0].startswith(b"\x89PNG") and whole.image.size == (
        whole["width"],
        whole["height"],
    ) == (1456, 819)
    assert (whole.image.getpixel((300, 400)), whole.image.getpixel((1100, 400))) == (RED, GREEN)

    zoom = agent.call("screenshot", region={"x": 1000, "y": 300, "width": 91, "height": 91}, format="png")
    assert (zoom["width"], zoom["scale"]) == (121, 1) and zoom.image.getcolors() == [
        (121 * zoom["height"], GREEN)
    ]
    agent.call("click", x=300, y=400)  # still a pixel of the whole screen
    windows[0].log.wait("press")
    agent.call("click", x=10, y=10, screenshot_ref=zoom["screenshot_ref"])
    windows[1].log.wait("press")

    window = agent.call("screenshot", window="red", format="png")
    assert list(window.image.size) == windows[0].log.events("size")[-1]["value"]
    assert [colour for _, colour in window.image.getcolors()] == [RED]
    assert agent.call("screenshot", max_width=400).blobs[0].startswith(b"\xff\xd8")
    agent.refused("invalid_argument", "screenshot", output="HDMI-A-9")


@pytest.mark.only("sway")
def test_a_screen_of_noise_stays_under_a_megabyte(rig, agent):
    Image.frombytes("RGB", (1920, 1080), random.Random(1).randbytes(1920 * 1080 * 3)).save(
        rig.home / "noise.png"
    )
    rig.spawn(["swaybg", "--image", str(rig.home / "noise.png")])
    wait_until(lambda: agent.call("screenshot", max_width=64).image.getpixel((30, 20)) > (90, 0, 0))
    for kind in ("jpeg", "png"):
        reply = agent.call("screenshot", format=kind, max_width=5000)
        assert 300_000 < len(reply.blobs[0]) * 4 / 3 <= 1_000_000 and reply.image.width == reply["width"]


@pytest.mark.only("sway")
def test_save_path_writes_only_new_pngs_inside_the_capture_dir(rig, agent, windows):
    rig.set_policy('capture_dir = "~/My shots"')
    folder = rig.home / "My shots"
    saved = agent.call("screenshot", save_path="a/first.png")["saved"]
    assert saved == str(folder / "a" / "first.png")
    with Image.open(saved) as image:
        assert (image.format, image.size, image.getpixel((400, 500))) == ("PNG", (1920, 1080), RED)
    (folder / "out").symlink_to(rig.home)
    (folder / "dangling.png").symlink_to(folder / "target.png")
    for path in (
        "a/first.png",
        "../up.png",
        str(rig.home / "up.png"),
        "out/up.png",
        "dangling.png",
        "notes.txt",
        "",
    ):
        agent.refused("invalid_argument", "screenshot", save_path=path)
    assert sorted(os.listdir(folder)) == ["a", "dangling.png", "out"] and not list(rig.home.glob("**/up.png"))


@pytest.mark.only("sway")
def test_a_hung_or_failing_grim_is_a_timely_error_that_spoils_nothing(rig):
    folder = rig.home / "bin"
    folder.mkdir(exist_ok=True)
    (folder / "grim").write_text(f'#!/bin/sh\nrm "$0"\nexec {shutil.which("sleep")} 600\n')
    (folder / "grim").chmod(0o755)
    agent = rig.agent(env={"CUCTL_SHARED": "0", "PATH": f"{folder}:{rig.env['PATH']}"})
    before = agent.call("status")["workers"]["capture"]
    hung = agent.start("screenshot")
    wait_until(lambda: not (folder / "grim").exists())
    assert agent.call("screenshot").blobs and not hung.done()
    assert hung.result()["error"] == "deadline_exceeded"
    wait_until(lambda: not psutil.Process(before["pid"]).children())

    # What grim does when an output sleeps. Headless outputs never do.
    (folder / "grim").write_text('#!/bin/sh\nrm "$0"\necho failed to copy output >&2\nexit 1\n')
    (folder / "grim").chmod(0o755)
    assert "asleep" in agent.refused("upstream_error", "screenshot")["detail"]
    assert agent.call("screenshot").blobs and agent.call("status")["workers"]["capture"] == before


def test_marks_draw_and_list_the_refs(rig, agent):
    rig.form("gtk3")
    agent.call("wait_for", until="screen_stable")
    plain, marked = (agent.call("screenshot", format="png", marks=marks) for marks in (False, True))
    ref = next(line.split()[0] for line in marked["marks"] if '"Submit"' in line)
    assert f'{ref} button "Submit"' in agent.call("elements").text

    def ink(reply):
        return sum(count for count, colour in reply.image.getcolors(1 << 24) if colour == (0xE0, 0, 0x5A))

    assert ink(plain) == 0 and ink(marked) > 1000
