"""activate_element, set_element_text and set_value, judged by what each toolkit's app logged."""

import pytest

from tests.support.forms import EACH_TOOLKIT, one
from tests.support.rig import wait_until
from tests.support.toolkits import BROWSERS

pytestmark = pytest.mark.parametrize("toolkit", EACH_TOOLKIT, scope="module")


def verdict(reply):
    return reply["verification"]["state"], reply["verification"].get("actual")


def test_an_action_needs_no_pointer_and_is_not_called_verified(form, agent):
    agent.refused("invalid_argument", "activate_element", name="Submit", action="explode")
    reply = agent.call("activate_element", name="Submit")
    assert reply["verification"] == {"state": "unverified", "reason": "accessibility_action_unasserted"}
    form.log.wait("click")
    assert form.log.clicks() == ["Submit"] and not (form.toolkit not in BROWSERS and form.log.events("press"))


def test_text_is_set_and_read_back(form, agent):
    # Firefox pads an emoji with U+FEFF, and Chromium doubles a last line break.
    for text in ("Zoë 😀😀 日本", "one\ntwo\n", "one\n\n", ""):
        assert verdict(agent.call("set_element_text", name="Notes", text=text))[0] == "verified", text
        form.log.wait("change", "Notes", text)
        assert agent.call("read_text", name="Notes").get("text", "") == text
        assert agent.call("set_element_text", name="Notes", text=text)["accepted"] is False
    agent.refused("invalid_argument", "set_element_text", name="Name", text="two\nlines")
    agent.refused("invalid_argument", "set_element_text", name="Submit", text="x")
    assert form.log.state().keys() == {"Notes"}
    for text in ("a  😀 b\n\nc", "last\n") if form.toolkit in BROWSERS else ():
        assert verdict(agent.call("set_element_text", name="Rich", text=text)) == ("verified", text)
        # innerText adds line breaks of its own.
        wait_until(lambda text=text: form.log.state().get("Rich", "").split() == text.split())


def test_a_filtering_field_is_a_mismatch_with_what_it_holds(form, agent):
    assert verdict(agent.call("set_element_text", name="Digits", text="a1b2")) == ("mismatch", "12")
    form.log.wait("change", "Digits", "12")


def test_toggles_are_set_once(form, agent):
    for value in (True, False):
        assert verdict(agent.call("set_value", name="Subscribe", value=str(value))) == ("verified", value)
        assert agent.call("set_value", name="Subscribe", value=str(value))["accepted"] is False
    assert verdict(agent.call("set_value", name="Large", value="true")) == ("verified", True)
    agent.refused("invalid_argument", "set_value", name="Subscribe", value="maybe")
    form.log.wait("change", "Size", "Large")
    assert [it["value"] for it in form.log.events("change")] == [True, False, "Large"]


def test_numbers_are_set_within_their_range(form, agent):
    for name in ("Volume", "Quantity"):
        agent.refused("invalid_argument", "set_value", name=name, value="101")
        assert verdict(agent.call("set_value", name=name, value="42")) == ("verified", "42")
        form.log.wait("change", name, 42)


def test_an_option_is_chosen_by_name(form, agent):
    assert verdict(agent.call("set_value", name="Country", value="peru")) == ("verified", "Peru")
    form.log.wait("change", "Country", "Peru")
    assert "Japan" in agent.refused("invalid_argument", "set_value", name="Country", value="Mars")["options"]
    assert agent.call("read_text", name="Country")["text"] == "Peru"
    assert [it["value"] for it in form.log.events("change")] == ["Peru"]


def test_a_password_field_is_never_written_by_any_tool(form, agent):
    ref = one(agent, "Password", role="password_text")["ref"]
    for tool, value in (("set_element_text", "text"), ("set_value", "value"), ("type_text", "text")):
        for target in ({"name": "Password"}, {"element": ref}):
            agent.refused("secret_field", tool, **target, **{value: "x"})
    batch = agent.attempt("batch", steps=[{"tool": "set_element_text", "element": ref, "text": "x"}])
    assert batch["steps"][0]["error"] == "secret_field"
    # A middle click pastes what is selected.
    agent.call("set_element_text", name="Email", text="selected")
    agent.call("click", name="Email", count=3)
    agent.refused("secret_field", "click", element=ref, button="middle")
    agent.refused("secret_field", "click", element=ref, button="right")
    box, scale = (
        one(agent, "Password", role="password_text")["box"],
        agent.call("screenshot", window=form.id)["scale"],
    )
    x, y = (box["x"] + 9) * scale, (box["y"] + 9) * scale
    agent.refused("secret_field", "click", x=x, y=y, button="middle")
    agent.refused("secret_field", "drag", **{"from": {"name": "Email"}, "to": {"element": ref}})
    agent.call("click", element=ref)
    agent.refused("secret_field", "type_text", text="x", expect=form.id)
    for key in ("x", "Menu", "shift+F10"):
        agent.refused("secret_field", "key", keys=[key], expect=form.id)
    agent.call("activate_element", name="Tiny")
    form.log.wait("click", "Tiny")
    assert "Password" not in form.log.state()
