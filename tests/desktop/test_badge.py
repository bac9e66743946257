"""The badge, in a niri that cuctl takes for the owner's own."""

import io
import signal
import subprocess

import numpy as np
import pytest
from PIL import Image

from cuctl.protocol.badge import NAMESPACE
from cuctl.protocol.process import Process
from tests.support.noctalia import Noctalia
from tests.support.rig import STILL_NIRI, Rig, wait_until

pytestmark = pytest.mark.only("niri")
CONFIG = STILL_NIRI + 'layout { background-color "black"; }\nbinds { Mod+Pause { spawn "cuctl" "stop"; }; }\n'


def badges(rig):
    return [layer for layer in rig.niri("Layers")["Layers"] if layer["namespace"] == NAMESPACE]


def wording(rig):
    """As the owner reads it, on black."""
    frame = subprocess.check_output(["grim", "-t", "ppm", "-g", "340,2 600x15", "-"], env=rig.desk_env)
    picture = io.BytesIO()
    darkest = Image.fromarray(255 - np.asarray(Image.open(io.BytesIO(frame))).min(axis=2))
    darkest.resize((2400, 60), Image.Resampling.LANCZOS).save(picture, "png")
    command, env = ["tesseract", "-", "-", "--psm", "7"], rig.env | {"OMP_THREAD_LIMIT": "1"}
    return subprocess.run(command, input=picture.getvalue(), env=env, capture_output=True).stdout.decode()


@pytest.fixture
def bound():
    with Rig("niri", "1280x720", CONFIG) as rig:
        Noctalia(rig)  # with no window, it must vouch that the screen is unlocked
        yield rig


def test_it_names_the_agent_and_the_stop_key_and_tells_of_a_stop(bound):
    rig = bound
    on_desk = rig.agent()
    on_desk.call("acquire_desktop")
    assert "badge" not in on_desk.call("status")["workers"]
    agent = rig.host_agent("Robot")
    assert not badges(rig)
    agent.call("acquire_desktop")
    wait_until(lambda: "Robot has the desktop. Stop: Mod+Pause" in wording(rig))
    agent.call("release_desktop")
    wait_until(lambda: not badges(rig))

    agent.call("acquire_desktop")
    status = agent.call("status")
    worker = Process.of(status["workers"]["badge"]["pid"])
    worker.kill()
    wait_until(lambda: agent.call("status")["workers"]["badge"]["restarts"] and "Robot" in wording(rig))

    hung = rig.freeze(status["supervisor"]["pid"])
    rig.cuctl("stop", env=rig.host_env())
    wait_until(lambda: "Stopped" in wording(rig))
    hung.kill(signal.SIGCONT)
    agent.refused("stopped", "acquire_desktop")
    assert "Stopped" in wording(rig)
    rig.cuctl("resume", env=rig.host_env())
    wait_until(lambda: not badges(rig))


def test_it_disturbs_neither_placing_nor_settling_nor_clicks(rig):
    probe, agent = rig.probe("probe", "black"), rig.host_agent()
    rig.probe("other", "navy")
    rig.focus(probe.id)
    rig.niri({"Action": {"CenterColumn": {}}})
    agent.call("wait_for", until="screen_stable")
    windows, bare = (
        agent.call("desktop_state")["windows"],
        agent.call("screenshot", window="probe", format="png"),
    )
    agent.call("acquire_desktop")

    def covered():
        shot = agent.call("screenshot", window="probe", format="png")
        assert shot.image.size == bare.image.size
        return (changed := np.argwhere(np.asarray(shot.image) != np.asarray(bare.image))).size and [changed]

    rows, columns, _ = wait_until(covered)[0].T
    assert rows.max() < 6, "only the badge differs, so the window is placed as before"
    state = agent.call("desktop_state")
    assert state["windows"] == windows and "layers" not in state
    agent.call("wait_for", until="screen_stable", timeout_ms=3000)
    x, y = int(columns.mean()), int(rows.mean())
    agent.call("click", x=x, y=y)
    assert probe.log.wait("press", 1)["value"] == pytest.approx([x + 0.5, y + 0.5], abs=1)
    agent.call("key", keys=["x"], expect="probe")
    probe.log.wait("key_up", "x")
