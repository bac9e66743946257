"""A browser is slow to start, so the tests of a file share one form and one agent for each toolkit."""

import pytest

from tests.support.forms import one, open_form


@pytest.fixture(scope="module")
def form_options():
    return {}


@pytest.fixture(scope="module")
def shared_form(shared_rig, toolkit, form_options):
    with shared_rig.scope():
        yield open_form(shared_rig, toolkit, **form_options)


@pytest.fixture
def form(shared_form):
    shared_form.log.clear()
    return shared_form


@pytest.fixture(scope="module")
def agent(shared_rig, shared_form):
    """It ends with the form's scope."""
    agent = shared_rig.agent()
    agent.call("acquire_desktop")
    one(agent, "Submit")
    return agent
