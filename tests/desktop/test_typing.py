"""Text arrives exactly, in each toolkit. `python -m tests.benchmarks.corpus` runs the whole corpus."""

import pytest

from tests.support.corpus import CORPUS, MARKS
from tests.support.forms import open_form
from tests.support.toolkits import BROWSERS

SAMPLE = [
    MARKS + " aBc",
    "".join(CORPUS[name] for name in ("german", "combining", "hebrew")),
    CORPUS["emoji sequences"],
    CORPUS["code"],
]


@pytest.fixture(scope="module", params=["gtk3", "gtk4", "qt6", "chromium", "firefox"])
def session(shared_rig, request):
    with shared_rig.scope():
        window = open_form(shared_rig, request.param)
        agent = shared_rig.agent()
        agent.call("acquire_desktop")
        yield window, agent


@pytest.fixture
def form(session):
    session[0].log.clear()
    return session[0]


@pytest.fixture
def typist(session):
    return session[1]


def verified(reply):
    return reply["verification"]["state"] == "verified"


def test_text_arrives_exactly_and_is_read_back(form, typist):
    for text in SAMPLE:
        reply = typist.call("type_text", name="Notes", text=text, replace=True)
        assert verified(reply) and reply["verification"]["actual"] == text, reply
        form.log.wait("change", "Notes", text)
    assert form.log.state().keys() == {"Notes"}


def test_a_named_field_is_added_to_and_enter_comes_last(form, typist):
    assert verified(typist.call("type_text", name="Email", text="ada", replace=True))
    assert verified(typist.call("type_text", name="Name", text="x", replace=True))
    assert verified(typist.call("type_text", name="Email", text="@example.org", submit=True))
    form.log.wait("enter", "Email", "ada@example.org")
    typist.refused("invalid_argument", "type_text", expect=form.id, text="two\nlines")
    assert verified(typist.call("type_text", expect=form.id, text="", replace=True))
    form.log.wait("change", "Email", "")
    assert len(form.log.events("enter")) == 1


def test_a_filtering_field_is_a_mismatch_and_gets_no_enter(form, typist):
    reply = typist.call("type_text", name="Digits", text="a1b2", replace=True, submit=True)
    assert reply["verification"] == {"state": "mismatch", "property": "text", "actual": "12"}
    assert reply["submitted"] is False
    typist.call("key", keys=["3"], expect=form.id)
    form.log.wait("change", "Digits", "123")
    assert not form.log.events("enter")


def test_a_password_field_gets_no_text(form, typist):
    typist.refused("secret_field", "type_text", name="Password", text="x")
    typist.call("type_text", name="Email", text="e", replace=True)
    assert typist.refused("secret_field", "key", keys=["Tab", "x"], expect=form.id)["pressed"] == 1
    typist.call("clipboard_write", text="x")
    for keys in (["x"], ["ctrl+v"], ["shift+Insert"]):
        typist.refused("secret_field", "key", keys=keys, expect=form.id)
    for via in ("keys", "paste"):
        typist.refused("secret_field", "type_text", text="x", via=via, expect=form.id)
    typist.call("key", keys=["shift+Tab", "End", "z"], expect=form.id)
    form.log.wait("change", "Email", "ez")
    assert "Password" not in form.log.state()


def test_the_policy_can_allow_a_password_which_is_still_not_read(shared_rig, form, typist):
    shared_rig.set_policy("allow_secret_fields = true")
    try:
        reply = typist.call("type_text", name="Password", text="hunter2", replace=True)
    finally:
        shared_rig.set_policy("")
    form.log.wait("change", "Password", "hunter2")
    assert reply["verification"]["state"] == "unverified" and "hunter2" not in reply.text


def test_a_field_that_rewrites_itself_loses_no_key(form, typist):
    name, held = ("Phone", "123-456-789-0") if form.toolkit in BROWSERS else ("Digits", "1234567890")
    for via in ("auto", "keys"):
        typist.call("type_text", name=name, text="", replace=True)
        form.log.clear()
        assert (
            typist.call("type_text", name=name, text="1234567890", via=via)["verification"]["actual"] == held
        )
        form.log.wait("change", name, held)
