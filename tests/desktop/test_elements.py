"""Reading windows and naming their elements, in each toolkit."""

import re

import pytest

from tests.support.forms import EACH_TOOLKIT, ON_SWAY, listed, one, open_form, open_writer, pyatspi_walk
from tests.support.rig import wait_until
from tests.support.toolkits import BROWSERS
from tests.support.typists import suspended

FIELDS = {"text", "entry", "password_text", "combo_box", "slider", "spin_button"}
PRESSED = {"button", "toggle_button", "check_box", "radio_button", "link"}
STATES = {"focused", "checked", "pressed", "selected", "expanded", "indeterminate"}
SECRET = "hunter2"


def ours(agent):
    """Role, name, states and text of each control."""
    return sorted(
        (
            it["role"],
            it.get("name", ""),
            sorted((STATES | {"disabled"}) & set(it.get("states", []))),
            it.get("value", "") if it["role"] != "combo_box" else "",
        )
        for it in listed(agent, limit=1000)
        if it["role"] in FIELDS | PRESSED
    )


def pyatspis(nodes):
    found = []
    for node in nodes:
        role = node["role"].removeprefix("push_")
        # What a control is made of is no control of its own.
        if role not in FIELDS | PRESSED or FIELDS & set(node["above"]):
            continue
        states = STATES & set(node["states"]) | ({"disabled"} if "sensitive" not in node["states"] else set())
        text = node.get("text", "").replace("\ufeff", "") if role in FIELDS - {"password_text"} else ""
        text = f"{node['number']:g}" if role == "slider" else "" if role == "combo_box" else text
        name = node["label"] or node["name"] if role in FIELDS else node["name"]
        found.append((role, name, sorted(states), text))
    return sorted(found)


class TestEachToolkit:
    @pytest.fixture(scope="class", params=EACH_TOOLKIT)
    @classmethod
    def session(cls, shared_rig, request):
        with shared_rig.scope():
            window = open_form(shared_rig, request.param, rows=3)
            agent = shared_rig.agent()
            agent.call("acquire_desktop")
            one(agent, "Submit")
            yield window, agent

    @pytest.fixture
    def form(self, session):
        session[0].log.clear()
        return session[0]

    @pytest.fixture
    def agent(self, session):
        return session[1]

    def test_roles_names_states_and_text_equal_pyatspis(self, shared_rig, form, agent):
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

    def test_text_comes_in_reading_order_and_in_pages(self, agent):
        whole = agent.call("read_text")["text"]
        assert re.search(
            r"Name.*Email.*Subscribe.*Country\sFrance\sVolume.*Submit.*Not submitted", whole, re.S
        )
        first = agent.call("read_text", limit=40)
        rest = agent.call("read_text", offset=first["next_offset"])
        assert first["text"] + rest["text"] == whole and "next_offset" not in rest
        assert agent.call("read_text", name="Quantity")["text"] == "1"

    def test_a_password_field_is_never_read(self, shared_rig, form, agent):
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

    def test_a_name_must_mean_one_element(self, form, agent):
        several = agent.refused("ambiguous_element", "click", name="Su", timeout_ms=0)
        assert [line.split('"')[1] for line in several["candidates"]][-2:] == ["Subscribe", "Submit"]
        assert (
            '"Submit"'
            in agent.refused("element_not_found", "click", name="Sumbit", timeout_ms=0)["nearest"][0]
        )
        assert (
            "disabled" in agent.refused("element_not_found", "click", name="Disabled", timeout_ms=0)["detail"]
        )
        agent.call("click", element=several["candidates"][-1].split()[0])
        form.log.wait("click")
        assert form.log.clicks() == ["Submit"] and len(form.log.events("press")) == 1

    def test_a_target_is_scrolled_into_view(self, form, agent):
        assert "via" not in agent.call("click", name="Far away")
        form.log.wait("click", "Far away")
        assert form.log.events("press")

    def test_a_menu_is_listed_while_it_is_open(self, form, agent):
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

    def test_a_dialog_is_read_and_blocks_the_window_behind_it(self, shared_rig, form, agent):
        submit = one(agent, "Submit")["ref"]
        agent.call("click", name="Open dialog")
        agent.call("set_element_text", name="Reason", text="why", timeout_ms=20_000)
        form.log.wait("change", "Reason", "why")
        assert agent.attempt("activate_element", element=submit).is_error
        agent.call("click", name="OK")
        form.log.wait("click", "OK")
        wait_until(lambda: shared_rig.focused() == form.id and not listed(agent, name="Reason"))
        assert form.log.clicks() == ["Open dialog", "OK"]

    def test_a_ref_is_stable_and_never_lands_on_a_reused_row(self, form, agent):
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
    assert "via" not in agent.call("click", name="File")
    one(agent, "Save As...", role="menu_item")
    agent.call("key", keys=["Escape"], expect=window.id)
    reply = agent.call("type_text", role="document_text", text="New words", replace=True)
    assert reply["verification"]["state"] == "verified"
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
    with suspended(hung):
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
