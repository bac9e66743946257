import pytest

from tests.support.tasks import TASKS, perform


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[pytest.mark.only(it.only)] if it.only else []) for name, it in TASKS.items()],
)
def test_a_task_is_done_within_its_calls(shared_rig, name):
    perform(shared_rig, TASKS[name])
