"""Desks from start to end. However one ends, no process or file of it is left."""

import os
import pwd
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from anyio.from_thread import start_blocking_portal

from cuctl.protocol.process import Process
from cuctl.supervisor import service
from tests.support import manager
from tests.support.agent import CUCTL, Agent
from tests.support.rig import DESK, Rig, processes_in, scratch_environment, scratch_home, wait_until


class Home:
    """A user with no desk yet."""

    def __init__(self, user=None):
        self.path = scratch_home()
        self.run = self.path / "run"
        self.env = scratch_environment(self.path) | {"TMPDIR": str(self.run)}
        self._as = {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []} if user else {}
        for path in (self.path, self.run) if user else ():
            os.chown(path, user.pw_uid, user.pw_gid)

    def cuctl(self, *words, **options):
        options = {"env": self.env, "cwd": "/", "capture_output": True, "text": True} | self._as | options
        return subprocess.run([CUCTL, *words], timeout=90, **options)

    def start(self, *options):
        done = self.cuctl("desk", "start", "a", "--size", "800x600", *options)
        assert not done.returncode, done.stderr

    def left(self):
        return [*processes_in(self.path), *self.run.iterdir()]

    def keeper(self, name="a"):
        return Process.of(int((self.run / "cuctl-desks" / name / "keeper.pid").read_text()))


@pytest.fixture
def home(request):
    user = None
    if getattr(request, "param", None) == "an ordinary user":
        if os.getuid():
            pytest.skip("we are one already")
        user = pwd.getpwnam("nobody")
        trial = subprocess.run(
            ["/bin/sh", "-c", '"$0" --version', CUCTL], user=user.pw_uid, capture_output=True
        )
        if trial.returncode:
            pytest.skip("only root can run this installation")
    home = Home(user)
    yield home
    for each in processes_in(home.path):
        Process.of(each.pid).kill()
    shutil.rmtree(home.path, ignore_errors=True)


def one_line(done):
    assert done.returncode == 1 and done.stderr.startswith("cuctl: ") and done.stderr.count("\n") == 1
    return done.stderr


@pytest.mark.parametrize("home", ["ourselves", "an ordinary user"], indirect=True)
def test_start_run_list_stop(home, compositor):
    home.start("--compositor", compositor)
    assert home.cuctl("desk", "list").stdout == f"a\t{compositor}\t800x600\n"
    assert "runs already" in one_line(home.cuctl("desk", "start", "a"))
    # It leaves behind a program that has cut its ties and ignores the first signal.
    script = 'cat; grim -t ppm - | head -2; trap "" TERM; setsid sleep 600 >&- 2>&- <&- & exit 7'
    ran = home.cuctl("desk", "run", "a", "--", "sh", "-c", script, input="in\n")
    assert (ran.returncode, ran.stdout) == (7, "in\nP6\n800 600\n")
    sway_home = (home.run / "cuctl-desks" / "a" / "sway").resolve()
    assert home.cuctl("desk", "stop", "a").returncode == 0
    assert not home.left() and not sway_home.exists()


def test_a_start_that_fails_says_why(home, compositor):
    programs = home.path / "bin"
    programs.mkdir()
    (programs / compositor).write_text(
        '#!/bin/sh\ncd "$XDG_RUNTIME_DIR"; cd -P sway 2>&-; echo "no luck in $PWD" >&2; exit 1'
    )
    for path in (home.path, programs, programs / compositor):
        path.chmod(0o755)
    broken = home.env | {"PATH": f"{programs}:{home.env['PATH']}"}
    said = one_line(home.cuctl("desk", "start", "a", "--compositor", compositor, env=broken))
    sway_home = said.partition("no luck in ")[2].strip()
    assert sway_home and not os.path.exists(sway_home) and not home.left()


@pytest.mark.only("niri")
def test_a_mistake_in_a_config_is_named(home):
    (config := home.path / "niri.kdl").write_text("layout { gapz 3; }")
    assert "gapz" in one_line(home.cuctl("desk", "start", "a", "--config", str(config)))
    assert not home.left()


def test_wrong_words_start_nothing(home):
    for words, hint in [
        (("start", "../a"), "cannot name"),
        (("start", "auto"), "another name"),
        (("start", "a", "--size", "10x10"), "1920x1080"),
        (("stop", "a"), "desk list"),
        (("view", "a"), "desk start"),
    ]:
        assert hint in one_line(home.cuctl("desk", *words))
    assert not home.left()


def test_the_unit_starts_a_desk_and_even_a_killed_keeper_is_cleared_up_after(home):
    unit = manager.settings(service.DESK_UNIT)
    subprocess.run(manager.command(unit["ExecStart"], "a"), env=home.env, check=True, capture_output=True)
    pid_file = Path(unit["PIDFile"].replace("%t", str(home.run)).replace("%i", "a"))
    keeper = Process.of(int(pid_file.read_text()))
    keeper.kill()
    wait_until(lambda: not keeper.alive())
    assert "(crashed)" in home.cuctl("desk", "list").stdout
    assert home.cuctl("desk", "stop", "a").returncode == 0 and not home.left()


def test_each_agent_gets_a_desk_that_ends_with_it(home):
    with start_blocking_portal() as portal:
        agents = [Agent(portal, home.env, ("--desk", "auto")) for _ in range(2)]
        try:
            for number, agent in enumerate(agents):
                agent.call("acquire_desktop")
                agent.call("clipboard_write", text=f"of {number}")
            assert [agent.call("clipboard_read")["text"] for agent in agents] == ["of 0", "of 1"]
            first, second = (agent.call("status") for agent in agents)
            keeper = home.keeper(first["desk"])
            os.kill(first["lease"]["pid"], signal.SIGKILL)
            wait_until(lambda: not keeper.alive())
            assert os.listdir(home.run / "cuctl-desks") == [second["desk"]]
            assert agents[1].call("status")["lease"]["yours"]
        finally:
            for agent in agents:
                agent.close()
    wait_until(lambda: not home.left())


def test_a_desk_is_seen_live_in_a_window(rig):
    rig.set_policy('allow_app_ids = ["cuctl-desk-view"]')
    with Rig("sway", "800x600") as far:
        # The desks are the other rig's, and the screen is this one's.
        display = str(rig.directory / rig.desk_env["WAYLAND_DISPLAY"])
        env = {"XDG_RUNTIME_DIR": far.env["XDG_RUNTIME_DIR"], "WAYLAND_DISPLAY": display}
        view, agent = rig.open([CUCTL, "desk", "view", DESK], "cuctl-desk-view", env), rig.agent()

        def shown(colour):
            image = agent.call("screenshot", format="png").image
            mask = np.argwhere((np.asarray(image) == colour).all(axis=2))
            return len(mask) > 50_000 and (mask.min(axis=0), mask.max(axis=0))

        far.probe("left", "#c81e0a")
        (top, left), (bottom, right) = wait_until(lambda: shown((200, 30, 10)))
        assert (right - left) / (bottom - top) == pytest.approx(4 / 3, abs=0.02)
        far.probe("right", "#0a1ec8")
        assert wait_until(lambda: shown((10, 30, 200)))[0][1] > left + 100
        rig.set_policy("")
        assert not shown((10, 30, 200)), "agents on the host do not see into desks"
    assert view.process.wait(30) == 0
