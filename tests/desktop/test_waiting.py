"""`wait_for`."""

import pytest

from tests.support.rig import wait_until
from tests.support.toolkits import SYSTEM_PYTHON

SPINNER = """
import gi; gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk
import math, time
GLib.set_prgname("busy")
window, area = Gtk.Window(), Gtk.Box(spacing=40, valign=Gtk.Align.CENTER)
clock, entry = Gtk.Label(), Gtk.Entry()
for each in (Gtk.Spinner(active=True, width_request=32, height_request=32), clock, entry): area.add(each)
GLib.timeout_add(50, lambda: clock.set_text(f"{time.time() % 10:.2f}") or True)
window.add(area); window.show_all(); Gtk.main()
"""


def unmet(agent, **condition):
    reply = agent.call("wait_for", **condition, timeout_ms=0)
    return (reply["met"], reply.get("observed")) == (False, "timeout")


def test_windows_and_titles(rig, agent):
    assert unmet(agent, until="window", window="probe")
    opening = agent.start("wait_for", until="window", window="probe", timeout_ms=45_000)
    probe = rig.probe("probe", "red", "Quarterly report")
    assert opening.result()["window"]["id"] == probe.id
    assert agent.call("wait_for", until="title", text="REPORT", timeout_ms=0)["met"]
    assert agent.call("wait_for", until="window", text="quarterly", timeout_ms=0)["met"]
    assert unmet(agent, until="title", text="Annual") and unmet(agent, until="window_closed", window="probe")
    closing = agent.start("wait_for", until="window_closed", window=probe.id)
    probe.process.kill()
    assert closing.result()["met"]
    agent.refused("invalid_argument", "wait_for", until="text")


def test_elements_and_text(rig, agent):
    app = rig.form("gtk3")
    conditions = [
        {"until": "element", "name": "Subscribe", "state": "checked"},
        {"until": "element_gone", "name": "Not submitted"},
        {"until": "text", "text": "ada lovelace"},
    ]
    assert all(unmet(agent, **each) for each in conditions)
    waits = [agent.start("wait_for", **each, window=app.id, timeout_ms=45_000) for each in conditions]
    agent.call("set_value", name="Subscribe", value=True)
    agent.call("set_element_text", name="Name", text="Ada Lovelace")
    agent.call("activate_element", name="Submit")
    assert [each.result()["met"] for each in waits] == [True] * 3
    assert "Subscribe" in waits[0].result()["elements"][0] and "Ada Lovelace" in waits[2].result()["text"]


def test_a_spinner_a_clock_and_a_caret_leave_the_screen_stable_but_scrolling_does_not(rig, agent):
    rig.open([SYSTEM_PYTHON, "-c", SPINNER], "busy")
    reply = agent.call("wait_for", until="screen_stable", screenshot=True)
    assert reply["met"] and reply.blobs
    started = rig.home / f"scrolling-{rig.compositor}"
    flood = f"while :; do head -c 9000 /dev/urandom | base64; : > {started}; sleep 0.02; done"
    rig.open(["foot", "sh", "-c", flood], "foot")
    wait_until(started.exists)
    wait_until(lambda: not agent.call("wait_for", until="screen_stable", timeout_ms=600)["met"])


@pytest.mark.only("sway")
def test_a_long_call_sends_progress(rig, agent):
    seen = []

    async def note(progress, total, message):
        seen.append(progress)

    async def call():
        arguments = {"until": "window", "window": "late", "timeout_ms": 45_000}
        return await agent.client.call_tool("wait_for", arguments, progress_callback=note)

    waiting = rig.portal.start_task_soon(call)
    wait_until(lambda: len(seen) >= 2)
    rig.probe("late")
    assert not waiting.result().is_error and seen[0] < seen[1]
