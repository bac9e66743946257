"""`cuctl watch`."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.support.agent import CUCTL
from tests.support.rig import DESK, wait_until

pytestmark = pytest.mark.only("sway")


def test_each_form_follows_the_lease_the_calls_and_a_stop(rig):
    paths = {form: rig.home / f"watch{form}" for form in ("", "--json", "--waybar")}
    for form, path in paths.items():
        rig.spawn([CUCTL, "watch", *form.split()], rig.env, stdout=rig.enter(path.open("w")))

    def lines(form):
        return paths[form].read_text().split("\n")[:-1]

    def comes(state, sentence):
        """Gives the bar's line."""
        wait_until(lambda: any(sentence in line for line in lines("")))
        wait_until(lambda: any(json.loads(line).get("state") == state for line in lines("--json")))
        return wait_until(lambda: [it for it in map(json.loads, lines("--waybar")) if it["class"] == state])[
            -1
        ]

    assert comes("idle", "Desk t: no agent has it")["text"] == ""
    agent = rig.agent("<b>\x1b[2JR&D")
    agent.call("acquire_desktop")
    assert comes("active", "Desk t: _b___2JR_D (pid")["text"] == "_b___2JR_D [t]"
    agent.call("clipboard_write", text="a secret")
    wait_until(lambda: any("clipboard_write text=<8>  -> " in line for line in lines("")))
    call = wait_until(lambda: [json.loads(line) for line in lines("--json") if "clipboard_write" in line])
    assert call == [rig.audit()[-1] | {"event": "call"}]
    rig.cuctl("stop")
    assert "cuctl resume --desk t" in comes("stopped", "Desk t: stopped")["tooltip"]
    Path(rig.runtime.marker).write_text("unreadable")
    assert comes("recovery_required", "cuctl recover --desk t")["text"] == "recover [t]"
    assert not any(word in path.read_text() for path in paths.values() for word in ("\x1b", "<b>", "secret"))


def test_it_ends_with_its_bar(rig):
    watch = rig.spawn([CUCTL, "watch", "--waybar", "--desk", DESK], stdout=subprocess.PIPE)
    assert json.loads(watch.stdout.readline())["class"] == "idle"
    watch.stdout.close()
    assert watch.wait(30) == 0
