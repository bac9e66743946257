"""Text arrives exactly, in each toolkit. `python -m tests.benchmarks.corpus` runs the whole corpus."""

import pytest

from tests.support.corpus import CORPUS, MARKS
from tests.support.toolkits import BROWSERS

pytestmark = pytest.mark.parametrize(
    "toolkit", ["gtk3", "gtk4", "qt6", "chromium", "firefox"], scope="module"
)

SAMPLE = [
    MARKS + " aBc",
    "".join(CORPUS[name] for name in ("german", "combining", "hebrew")),
    CORPUS["emoji sequences"],
    CORPUS["code"],
]


def verified(reply):
    return reply["verification"]["state"] == "verified"


def test_text_arrives_exactly_and_is_read_back(form, agent):
    for text in SAMPLE:
        reply = agent.call("type_text", name="Notes", text=text, replace=True)
        assert verified(reply) and reply["verification"]["actual"] == text, reply
        form.log.wait("change", "Notes", text)
    assert form.log.state().keys() == {"Notes"}


def test_a_named_field_is_added_to_and_enter_comes_last(form, agent):
    assert verified(agent.call("type_text", name="Email", text="ada", replace=True))
    assert verified(agent.call("type_text", name="Name", text="x", replace=True))
    assert verified(agent.call("type_text", name="Email", text="@example.org", submit=True))
    form.log.wait("enter", "Email", "ada@example.org")
    agent.refused("invalid_argument", "type_text", expect=form.id, text="two\nlines")
    assert verified(agent.call("type_text", expect=form.id, text="", replace=True))
    form.log.wait("change", "Email", "")
    assert len(form.log.events("enter")) == 1


def test_a_filtering_field_is_a_mismatch_and_gets_no_enter(form, agent):
    reply = agent.call("type_text", name="Digits", text="a1b2", replace=True, submit=True)
    assert reply["verification"] == {"state": "mismatch", "property": "text", "actual": "12"}
    assert reply["submitted"] is False
    agent.call("key", keys=["3"], expect=form.id)
    form.log.wait("change", "Digits", "123")
    assert not form.log.events("enter")


def test_a_password_field_gets_no_text(form, agent):
    agent.refused("secret_field", "type_text", name="Password", text="x")
    agent.call("type_text", name="Email", text="e", replace=True)
    assert agent.refused("secret_field", "key", keys=["Tab", "x"], expect=form.id)["pressed"] == 1
    agent.call("clipboard_write", text="x")
    for keys in (["x"], ["ctrl+v"], ["shift+Insert"]):
        agent.refused("secret_field", "key", keys=keys, expect=form.id)
    for via in ("keys", "paste"):
        agent.refused("secret_field", "type_text", text="x", via=via, expect=form.id)
    agent.call("key", keys=["shift+Tab", "End", "z"], expect=form.id)
    form.log.wait("change", "Email", "ez")
    assert "Password" not in form.log.state()


def test_the_policy_can_allow_a_password_which_is_still_not_read(shared_rig, form, agent):
    shared_rig.set_policy("allow_secret_fields = true")
    try:
        reply = agent.call("type_text", name="Password", text="hunter2", replace=True)
    finally:
        shared_rig.set_policy("")
    form.log.wait("change", "Password", "hunter2")
    assert reply["verification"]["state"] == "unverified" and "hunter2" not in reply.text


def test_a_field_that_rewrites_itself_loses_no_key(form, agent):
    name, held = ("Phone", "123-456-789-0") if form.toolkit in BROWSERS else ("Digits", "1234567890")
    for via in ("auto", "keys"):
        agent.call("type_text", name=name, text="", replace=True)
        form.log.clear()
        assert (
            agent.call("type_text", name=name, text="1234567890", via=via)["verification"]["actual"] == held
        )
        form.log.wait("change", name, held)
