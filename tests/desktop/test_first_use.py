"""From a fresh home to an agent's first click, with the real command on a real niri."""

import json
import os

import pytest

from cuctl.protocol.process import Process
from cuctl.supervisor.setup.accessibility import Accessibility
from tests.support.agent import CUCTL
from tests.support.owner import ALT, CTRL, ESC, SHIFT
from tests.support.rig import STILL_NIRI, Rig, wait_until


@pytest.mark.only("niri")
def test_setup_leads_to_a_click_and_a_working_stop_key():
    with Rig("niri", "1280x720", STILL_NIRI, env={"GSETTINGS_BACKEND": "memory", "SHELL": "/bin/sh"}) as rig:
        session, accessibility = rig.host_env(), Accessibility(rig.desk_env)
        owner = rig.owner  # niri misses the first keys of a keyboard that has only just come
        rig.policy_path.unlink()
        (rig.home / ".cursor").mkdir()
        form = rig.form("gtk3")
        rig.desk_env["NO_AT_BRIDGE"] = "1"
        rig.probe("latecomer")
        del rig.desk_env["NO_AT_BRIDGE"]
        accessibility.switch(False)
        assert "warn accessibility off" in rig.cuctl("doctor", env=session, check=False).stdout
        assert not accessibility.flag()

        said = rig.cuctl("setup", "--yes", "--allow", "mousepad", env=session).stdout
        assert accessibility.flag()
        assert "Restart these apps so that agents can read them: latecomer\n" in said
        found = {it["check"]: it for it in json.loads(rig.cuctl("doctor", "--json", env=session).stdout)}
        assert found["stop key"]["found"] == "Mod+Shift+Escape"
        assert "all workers run" in found["supervisor"]["found"]
        assert "pyatspi agrees" in found["accessibility"]["found"]

        entry = json.loads((rig.home / ".cursor/mcp.json").read_text())["mcpServers"]["cuctl"]
        assert (entry["command"], entry["args"]) == (CUCTL, ["serve"])
        agent = rig.host_agent()
        agent.call("acquire_desktop")
        agent.call("click", window=form.app_id, name="Submit")
        form.log.wait("click", "Submit")
        assert agent.call("launch", preset="mousepad")["observed"] == "opened"

        owner.press(ALT, SHIFT, ESC)  # Mod is Alt in a nested niri
        wait_until(rig.runtime.stopped)
        owner.press(ALT, CTRL, SHIFT, ESC)
        wait_until(lambda: not rig.runtime.stopped())

        supervisor = Process.of(agent.call("status")["supervisor"]["pid"])
        rig.cuctl("setup", "--undo", "--yes", env=session)
        wait_until(lambda: not supervisor.alive())
        assert rig.config_path.read_text() == STILL_NIRI
        assert not (accessibility.flag() or os.listdir(rig.home / ".cursor") or rig.policy_path.exists())
