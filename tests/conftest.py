import shutil

import pytest
from hypothesis import settings

from .support.rig import COMPOSITORS, Rig

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """`@pytest.mark.only("niri")` drops a test's other compositors, and skips it where niri is missing."""

    def compositor_of(item):
        return getattr(item, "callspec", None) and item.callspec.params.get("compositor")

    def wanted(item):
        only = item.get_closest_marker("only")
        return not only or compositor_of(item) in (None, only.args[0])

    items[:] = filter(wanted, items)
    for item in items:
        only = item.get_closest_marker("only")
        needed = only.args[0] if only else compositor_of(item)
        if needed and not shutil.which(needed):
            item.add_marker(pytest.mark.skip(f"{needed} is not installed"))


def pytest_terminal_summary(terminalreporter):
    if not shutil.which("niri"):
        count = sum("niri is not" in str(each.longrepr) for each in terminalreporter.stats.get("skipped", []))
        message = f"NIRI IS NOT ON PATH: {count} tests on the real compositor were SKIPPED"
        terminalreporter.write_sep("!", message, red=True, bold=True)


@pytest.fixture(scope="session", params=COMPOSITORS)
def compositor(request):
    return request.param


@pytest.fixture(scope="session")
def shared_rig(compositor):
    """One desk for all tests. A module's fixture opens its apps inside `with shared_rig.scope()`."""
    with Rig(compositor) as rig:
        yield rig


@pytest.fixture
def rig(shared_rig):
    with shared_rig.scope():
        yield shared_rig


@pytest.fixture
def agent(rig):
    """One that holds the lease."""
    agent = rig.agent()
    agent.call("acquire_desktop")
    return agent
