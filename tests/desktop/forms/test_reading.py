"""Reading the form and naming its elements, in each toolkit."""

import re

import pytest

from tests.support.controls import ours, pyatspi_walk, pyatspis
from tests.support.forms import EACH_TOOLKIT, listed, one
from tests.support.rig import wait_until
from tests.support.toolkits import BROWSERS

pytestmark = pytest.mark.parametrize("toolkit", EACH_TOOLKIT, scope="module")

SECRET = "hunter2"


@pytest.fixture(scope="module")
def form_options():
    return {"rows": 3}


def test_roles_names_states_and_text_equal_pyatspis(shared_rig, form, agent):
    agent.call("set_element_text", name="Notes", text="Zoë\n日本 😀 x")
    agent.call("set_value", name="Subscribe", value="true")
    nodes = pyatspi_walk(shared_rig, form.process.pid)["nodes"]
    got = ours(agent)
    if form.toolkit in BROWSERS:  # their hidden toolbars hold hundreds more
        nodes = [it for it in nodes if "document_web" in it["above"] and "visible" in it["states"]]
        page = {it["name"] for it in nodes}
        got = [it for it in got if it[1] in page]
    assert got == pyatspis(nodes)
    assert len(got) >= 17 and any(it[3] == "Zoë\n日本 😀 x" for it in got)


def test_text_comes_in_reading_order_and_in_pages(agent):
    whole = agent.call("read_text")["text"]
    assert re.search(r"Name.*Email.*Subscribe.*Country\sFrance\sVolume.*Submit.*Not submitted", whole, re.S)
    first = agent.call("read_text", limit=40)
    rest = agent.call("read_text", offset=first["next_offset"])
    assert first["text"] + rest["text"] == whole and "next_offset" not in rest
    assert agent.call("read_text", name="Quantity")["text"] == "1"


def test_a_password_field_is_never_read(shared_rig, form, agent):
    shared_rig.set_policy("allow_secret_fields = true")
    try:
        replies = [agent.call("set_element_text", name="Password", text=SECRET)]
        form.log.wait("change", "Password", SECRET)
        replies += [
            agent.refused("secret_field", "read_text", name="Password"),
            agent.call("read_text"),
            agent.call("elements", all=True),
            agent.call("elements", all=True, format="json"),
            agent.call("screenshot", marks=True),
            agent.call("click", name="Password"),
            agent.call("wait_for", until="element", role="password_text"),
        ]
        assert not agent.call("wait_for", until="text", text=SECRET, timeout_ms=0)["met"]
    finally:
        shared_rig.set_policy("")
    # Its dots would tell its length.
    assert not [it for it in replies if re.search(f"{SECRET}|[•●*]{{3}}", it.text)]
    assert "value" not in one(agent, "Password", role="password_text")


def test_a_name_must_mean_one_element(form, agent):
    several = agent.refused("ambiguous_element", "click", name="Su", timeout_ms=0)
    assert [line.split('"')[1] for line in several["candidates"]][-2:] == ["Subscribe", "Submit"]
    assert (
        '"Submit"' in agent.refused("element_not_found", "click", name="Sumbit", timeout_ms=0)["nearest"][0]
    )
    assert "disabled" in agent.refused("element_not_found", "click", name="Disabled", timeout_ms=0)["detail"]
    agent.call("click", element=several["candidates"][-1].split()[0])
    form.log.wait("click")
    assert form.log.clicks() == ["Submit"] and len(form.log.events("press")) == 1


def test_a_target_is_scrolled_into_view(form, agent):
    assert "via" not in agent.call("click", name="Far away")
    form.log.wait("click", "Far away")
    assert form.log.events("press")


def test_a_menu_is_listed_while_it_is_open(form, agent):
    assert not listed(agent, name="Duplicate")
    agent.call("click", name="Actions")
    [*_, item] = wait_until(lambda: listed(agent, role="menu_item")[1:])
    if form.toolkit == "gtk4" and "name" not in item:
        agent.call("key", keys=["Escape"], expect=form.id)
        pytest.skip("this GTK 4 gives a menu's items no names")
    one(agent, "Duplicate", role="menu_item")
    agent.call("click", name="Duplicate")
    form.log.wait("click", "Duplicate")
    assert "Archive" not in form.log.clicks()
    wait_until(lambda: not listed(agent, name="Duplicate"))


def test_a_dialog_is_read_and_blocks_the_window_behind_it(shared_rig, form, agent):
    submit = one(agent, "Submit")["ref"]
    agent.call("click", name="Open dialog")
    agent.call("set_element_text", name="Reason", text="why", timeout_ms=20_000)
    form.log.wait("change", "Reason", "why")
    assert agent.attempt("activate_element", element=submit).is_error
    agent.call("click", name="OK")
    form.log.wait("click", "OK")
    wait_until(lambda: shared_rig.focused() == form.id and not listed(agent, name="Reason"))
    assert form.log.clicks() == ["Open dialog", "OK"]


def test_a_ref_is_stable_and_never_lands_on_a_reused_row(form, agent):
    if form.toolkit == "gtk4":
        pytest.skip("GTK 4 does not describe the rows of a tree view")
    before = {it.get("name"): it["ref"] for it in listed(agent)}
    assert before == {it.get("name"): it["ref"] for it in listed(agent)}
    agent.call("activate_element", name="Remove first")
    wait_until(lambda: not listed(agent, name="Row 1"))
    form.log.clear()
    agent.refused("element_stale", "click", element=before["Row 1"])
    assert not form.log.events("press")
    # The second record has either kept its object, or the ref is refused.
    if (second := agent.attempt("click", element=before["Row 2"])).is_error:
        assert second["error"] == "element_stale"
        agent.call("click", name="Row 2")
    form.log.wait(*("click", "Row 2") if form.toolkit in BROWSERS else ("change", "Rows", "Row 2"))
    assert one(agent, "Submit")["ref"] == before["Submit"]
