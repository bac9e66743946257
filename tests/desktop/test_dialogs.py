"""A GTK 3 handler that runs a dialog to its end, as Mousepad's for Save As does, must not hang its app."""

import os
import signal

import pytest

from tests.support.rig import wait_until


@pytest.mark.parametrize("case", ["worker killed", "no socket of its own"])
def test_a_dialog_that_a_menu_item_runs_is_read_and_takes_keys(rig, agent, case):
    # As in a sandbox, where only the bus reaches it.
    display = str(rig.directory / rig.desk_env["WAYLAND_DISPLAY"])
    env = {"XDG_RUNTIME_DIR": "/proc", "WAYLAND_DISPLAY": display} if case == "no socket of its own" else {}
    editor = rig.open(["mousepad", "--disable-server"], "mousepad", env)
    for tool, file in (("click", rig.home / f"{case} 1"), ("activate_element", rig.home / f"{case} 2")):
        agent.call("type_text", role="text", window=editor.id, text=file.name, replace=True)
        agent.call(tool, name="File", role="menu")
        agent.call(tool, name="Save As")
        agent.call("wait_for", until="element", name="Cancel")
        if case == "worker killed":
            os.kill(worker := rig.worker("atspi"), signal.SIGKILL)
            wait_until(lambda worker=worker: rig.status()["workers"]["atspi"].get("pid", worker) != worker)
        agent.call("type_text", name="Name", role="entry", text=str(file), replace=True, submit=True)
        wait_until(lambda file=file: file.exists() and file.read_text() == file.name)
        wait_until(lambda: len(rig.windows()) == 1)
