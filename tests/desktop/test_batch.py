import json

import pytest

from tests.support.agent import step
from tests.support.rig import wait_until


def test_one_batch_takes_the_lease_opens_a_dialog_and_fills_it_in(rig):
    app, agent = rig.form("gtk3"), rig.agent()
    steps = [
        step("acquire_desktop"),
        step("click", name="Open dialog"),
        step("type_text", name="Reason", text="Because"),
        step("click", name="OK"),
        step("click", name="Submit"),
        step("release_desktop"),
    ]
    reply = agent.call("batch", steps=json.dumps(steps))
    assert reply["completed"] == 6 and reply["steps"][2]["verification"]["state"] == "verified"
    assert "Submitted" in json.dumps(reply["changes"]["elements"])
    assert (app.log.clicks(), app.log.state()) == (["Open dialog", "OK", "Submit"], {"Reason": "Because"})
    lines = rig.audit()[-7:]
    assert [(it["tool"], it.get("in_batch")) for it in lines] == [
        *((it["tool"], True) for it in steps),
        ("batch", None),
    ]


def test_a_mistake_in_any_step_stops_it_before_the_first(rig, agent):
    probe = rig.probe()
    press = step("key", keys=["a"], expect="probe")
    for wrong in (
        step("key", key="a"),
        step("clik"),
        {},
        step("batch", steps=[press]),
        step("key", keys=["ctrl+nope"], expect="probe"),
    ):
        assert "Step 2" in agent.refused("invalid_argument", "batch", steps=[press, wrong])["detail"]
    agent.refused("invalid_argument", "batch", steps=[press] * 51)
    assert not probe.log.events("key_down")


@pytest.mark.parametrize(
    "stopper",
    [
        step("click", name="Nothing like it", timeout_ms=0),
        step("type_text", name="Digits", text="12ab"),
        step("wait_for", until="text", text="Never", timeout_ms=0),
    ],
    ids=["refusal", "mismatch", "timeout"],
)
def test_it_stops_and_says_how_things_stand(rig, agent, stopper):
    app = rig.form("gtk3")
    reply = agent.attempt(
        "batch", steps=[step("type_text", name="Name", text="Ada"), stopper, step("click", name="Submit")]
    )
    assert reply.is_error and (reply["completed"], len(reply["steps"]), reply["not_run"]) == (1, 2, ["click"])
    assert "Ada" in json.dumps(reply["changes"]["elements"]) and reply.blobs
    assert app.log.state()["Name"] == "Ada" and not app.log.clicks()


def test_a_window_that_no_later_step_names_is_a_surprise(rig, agent):
    app = rig.form("gtk3")
    agent.call("desktop_state")
    # The dialog has the form's app id, and Enter would answer it.
    reply = agent.attempt(
        "batch", steps=[step("click", name="Open dialog"), step("key", keys=["Enter"], expect=app.app_id)]
    )
    assert reply.is_error and reply["completed"] == 1 and "took focus" in reply["detail"]
    assert reply["changes"]["opened"][0]["title"] == "Confirm" and "Reason" in json.dumps(
        reply["changes"]["elements"]
    )
    assert app.log.clicks() == ["Open dialog"]


def test_each_step_passes_the_gate(rig, agent):
    probe = rig.probe()
    steps = [
        step("key", keys=["a"], expect="probe"),
        step("wait_for", until="window", window="late", timeout_ms=45_000),
    ]
    running = agent.start("batch", steps=[*steps, step("key", keys=["b"], expect="late")])
    wait_until(lambda: rig.audit()[-1]["tool"] == "key")
    rig.cuctl("stop")
    reply = running.result()
    assert (reply["completed"], reply["steps"][1]["error"], reply.blobs) == (1, "stopped", [])
    rig.cuctl("resume")

    agent.call("acquire_desktop")
    running = agent.start("batch", steps=[*steps, step("key", keys=["b"], expect="late")])
    wait_until(lambda: rig.audit()[-1]["tool"] == "key")
    rig.set_policy("broken")
    late = rig.probe("late")
    assert (running.result()["completed"], running.result()["steps"][2]["error"]) == (2, "read_only")
    assert len(probe.log.events("key_up", "a")) == 2 and not late.log.events("key_down")


@pytest.mark.parametrize("toolkit", ["gtk3", "gtk4", "qt6"])
def test_a_dialog_comes_in_the_result_of_the_click_that_opened_it(rig, agent, toolkit):
    app = rig.form(toolkit)
    agent.call("desktop_state")
    changes = agent.call("click", name="Open dialog")["changes"]
    [dialog] = changes["opened"]
    assert (dialog["title"], changes["focus"], changes["elements"]["window"]) == (
        "Confirm",
        dialog["id"],
        dialog["id"],
    )
    ok = next(line.split()[0] for line in changes["elements"]["added"] if '"OK"' in line)
    assert agent.call("click", element=ok)["changes"]["closed"] == [dialog["id"]]
    assert app.log.clicks() == ["Open dialog", "OK"]
