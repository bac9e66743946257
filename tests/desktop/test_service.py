"""cuctl.service, under a stand-in for systemd's manager."""

import os
import shutil
from pathlib import Path

import psutil
import pytest

from cuctl import supervisor
from cuctl.protocol.process import Process, environment_of
from tests.support.holding import HOLDS
from tests.support.manager import Manager
from tests.support.rig import wait_until

pytestmark = pytest.mark.only("niri")


def serving(agent):
    return agent.call("status")["supervisor"]["pid"]


def test_the_bridge_starts_the_service_which_feeds_its_watchdog(rig):
    manager = Manager(rig, watchdog_s=0.15)
    agent = rig.host_agent(env=manager.client_env)
    assert serving(agent) == serving(rig.host_agent(env=manager.client_env)) == manager.process.pid
    assert len(manager.asked) == 1, "a bridge that finds a supervisor runs nothing"
    assert "NOTIFY_SOCKET" not in environment_of(agent.call("status")["workers"]["input"]["pid"])
    manager.heard.clear()
    wait_until(lambda: manager.heard.count("WATCHDOG=1") >= 3)
    assert "already serves" in rig.cuctl("supervise", env=rig.host_env(), check=False).stderr

    manager.process.terminate()
    assert manager.process.wait() == 0
    wait_until(lambda: "STOPPING=1" in manager.heard)
    manager.run_stop_hook()


@pytest.mark.parametrize("survivor", [None, "input"], ids=["all killed", "a frozen worker is left"])
def test_the_stop_hook_releases_and_launched_apps_live_on(rig, survivor):
    rig.set_policy('[[preset]]\nname = "editor"\nargv = ["mousepad"]\napp_id = "*mousepad"')
    manager = Manager(rig)
    probe, agent = rig.probe(), rig.host_agent(env=manager.client_env)
    agent.call("acquire_desktop")
    editor = agent.call("launch", preset="editor")["window"]["id"]
    agent.call("focus", window="probe")
    spared = agent.call("status")["workers"].get(survivor, {}).get("pid")
    call, up = HOLDS["key"](agent, probe)
    # What the service's control group would hold.
    main = psutil.Process(manager.process.pid)
    group = [rig.freeze(each.pid) for each in (main, *main.children(recursive=True))]
    for each in group:
        if each.pid != spared:
            each.kill()
    assert call.result()["error"] == "supervisor_lost" and not probe.log.events(*up)

    manager.run_stop_hook()
    probe.log.wait(*up, timeout=8)
    assert not any(each.alive() for each in group)
    agent.refused("recovery_required", "acquire_desktop")
    assert serving(agent) == manager.process.pid != main.pid
    assert editor in [window["id"] for window in agent.call("desktop_state")["windows"]]


def test_without_the_service_a_bridge_serves_itself_until_the_service_comes(rig):
    manager = Manager(rig, watchdog_s=0.15)
    manager.installed = False
    probe, agent = rig.probe(), rig.host_agent(env=manager.client_env)
    own = Process.of(serving(agent))
    agent.call("acquire_desktop")
    call, up = HOLDS["key"](agent, probe)

    manager.start()
    wait_until(lambda: manager.heard.count("WATCHDOG=1") >= 3)
    manager.run_stop_hook()
    assert not probe.log.events(*up), "the hook leaves another supervisor's input alone"
    call.cancel()
    assert agent.call("status")["lease"]["yours"]
    agent.close()
    wait_until(lambda: not own.alive())
    assert serving(rig.host_agent(env=manager.client_env)) == manager.process.pid


def test_after_an_upgrade_the_supervisor_is_replaced_once_idle(rig, tmp_path):
    for folder in ("supervisor", "protocol", "workers"):
        shutil.copytree(Path(supervisor.__file__).parents[1] / folder, tmp_path / "cuctl" / folder)
    manager = Manager(rig, env={"PYTHONPATH": str(tmp_path)})
    rig.probe()
    busy, silent = (rig.host_agent(env=manager.client_env) for _ in range(2))
    busy.call("acquire_desktop")
    old = manager.process

    installed = tmp_path / "cuctl" / "supervisor"
    (installed / "instructions.py").write_text('INSTRUCTIONS = "upgraded"')
    os.utime(installed / "__init__.py")
    for _ in ("with the lease", "with refs that it may still use"):
        newcomer = rig.host_agent(env=manager.client_env)
        assert newcomer.client.instructions != "upgraded" and serving(busy) == old.pid
        busy.call("release_desktop")
    busy.close()
    wait_until(lambda: '"clients": 3' in rig.cuctl("status", "--json", env=rig.host_env()).stdout)

    assert rig.host_agent(env=manager.client_env).client.instructions == "upgraded"
    assert str(old.wait()) == manager.unit["RestartForceExitStatus"]
    assert serving(silent) != old.pid
