"""Elements of windows that are hard to read: huge, several to a process, hung or off the bus."""

import pytest

from tests.support.controls import ours, pyatspi_walk, pyatspis
from tests.support.forms import ON_SWAY, one, open_form, open_writer
from tests.support.rig import frozen, wait_until


def test_libreoffice_is_read_as_pyatspi_reads_it_and_clicked_where_it_is_drawn(rig, agent):
    window = open_writer(rig, "First paragraph\nSecond one\n")
    one(agent, "Bold")
    nodes = [it for it in pyatspi_walk(rig, window.pid, "showing")["nodes"] if "tool_bar" in it["above"]]
    expected = [it for it in pyatspis(nodes) if it[1]]
    assert len(expected) > 20 and [it for it in ours(agent) if it in expected] == expected
    assert agent.call("read_text", role="document_text")["text"] == "First paragraph\nSecond one"

    assert agent.call("click", name="Bold")["verification"] == {
        "state": "verified",
        "property": "checked",
        "actual": True,
    }
    for text in ("Old words", "New words"):
        assert "via" not in agent.call("click", name="File")
        one(agent, "Save As...", role="menu_item")
        agent.call("key", keys=["Escape"], expect=window.id)
        reply = agent.call("type_text", role="document_text", text=text, replace=True)
        assert reply["verification"]["state"] == "verified", (
            reply,
            agent.call("read_text", role="document_text"),
        )
    agent.call("click", name="Save", role="button")
    agent.call("click", name="Use Text Format", timeout_ms=20_000)
    wait_until(lambda: window.document.read_text("utf-8-sig").strip() == "New words")


@pytest.mark.parametrize("toolkit", ["gtk3", ON_SWAY["gtk4"], ON_SWAY["qt6"]])
def test_each_window_of_a_process_has_its_own_elements(rig, agent, toolkit):
    log = open_form(rig, toolkit, windows=2).log
    windows = wait_until(
        lambda: len(found := [it for it in rig.windows() if "Form" in it["title"]]) == 2 and found
    )
    for window in windows:
        agent.call("set_element_text", name="Name", text=window["title"], window=window["id"])
    for window in windows:
        assert agent.call("read_text", name="Name", window=window["id"])["text"] == window["title"]
        agent.call("click", name="Tiny", window=window["id"])
    wait_until(lambda: len(log.clicks()) == 2)
    assert [it["window"] for it in log.events("click")] == [it["title"] for it in windows]
    assert all(it["window"].startswith(it["value"]) for it in log.events("change", "Name"))


def test_an_app_off_the_bus_is_refused_with_the_remedy(rig, agent):
    rig.open(["foot", "cat"], "foot")
    for tool, arguments in (("elements", {}), ("set_value", {"name": "Text", "value": "1"})):
        detail = agent.refused("not_accessible", tool, **arguments)["detail"]
        assert "screenshot" in detail and "--force-renderer-accessibility" in detail


@pytest.mark.only("sway")
def test_a_hung_app_costs_only_its_own_calls(rig, agent):
    hung, well = (open_form(rig, "gtk3", app_id=name) for name in ("hung", "well"))
    ref = one(agent, "Submit", window="hung")["ref"]
    worker, other = rig.worker("atspi"), rig.agent()
    with frozen(hung.process.pid):
        stuck = other.start("elements", window="hung")
        assert agent.call("read_text", name="Quantity", window="well")["text"] == "1"
        assert not stuck.done()
        assert stuck.result()["error"] == "deadline_exceeded"
        agent.call("activate_element", name="Submit", window="well")
        well.log.wait("click", "Submit")
    assert one(agent, "Submit", window="hung")["ref"] == ref and rig.worker("atspi") == worker


def test_rows_that_were_not_read_are_not_taken_to_be_absent(rig, agent):
    window = open_form(rig, "gtk3", rows=700, twin="Row 300")
    assert "more not read" in agent.call("elements").text
    assert (
        len(agent.refused("ambiguous_element", "click", name="Row 300", timeout_ms=30_000)["candidates"]) == 2
    )
    assert not agent.call("wait_for", until="element_gone", name="Row 650", timeout_ms=0)["met"]
    assert not window.log.events("press")


@pytest.mark.parametrize("toolkit", [ON_SWAY["gtk3"], "qt6"])
def test_a_distant_row_is_reached_without_selecting_another(rig, agent, toolkit):
    log = open_form(rig, toolkit, rows=700).log
    agent.call("pointer_move", name="Row 30")
    for row in ("Row 650", "Row 2"):
        agent.call("click", name=row, timeout_ms=30_000)
        log.wait("change", "Rows", row)
    # A list that takes the focus selects its first row.
    assert [it["value"] for it in log.events("change") if it["value"] != "Row 1"] == ["Row 650", "Row 2"]
