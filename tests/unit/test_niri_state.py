import pytest

from cuctl.workers.compositor import niri_state
from cuctl.workers.compositor.niri_state import NiriState
from tests.support.recorded_niri import events_through, recorded


def after(step):
    state = NiriState()
    for event in events_through(step):
        state.apply(event)
    return state


def reply(request):
    return next(each["reply"]["Ok"][request] for each in recorded("exchanges") if each["request"] == request)


def test_the_events_add_up_to_what_niri_reports():
    state = after("float beta")
    assert state.windows == {each["id"]: niri_state.window(each) for each in reply("Windows")}
    assert state.workspaces == {each["id"]: niri_state.workspace(each) for each in reply("Workspaces")}
    assert state.windows[13].size == (700, 1048)
    assert (state.windows[14].tile_position, state.windows[15].cell) == ((984, 32), (2, 1))


@pytest.mark.parametrize(
    ("step", "windows", "workspace", "overview"),
    [
        ("open alpha", [13], 1, False),
        ("workspace down", [13, 14, 15], 2, False),
        ("open overview", [13, 14, 15], 1, True),
        ("close alpha", [14, 15], 1, False),
        ("close gamma", [], 1, False),
    ],
)
def test_each_step(step, windows, workspace, overview):
    state = after(step)
    assert sorted(state.windows) == windows
    assert [space.id for space in state.workspaces.values() if space.focused and space.active] == [workspace]
    assert state.overview is overview


def test_a_closed_window_is_remembered_while_it_fades():
    assert after("close alpha").fading() == ["demo.alpha"]


def test_events_about_things_not_yet_announced_change_nothing():
    state = NiriState()
    state.apply({"WindowLayoutsChanged": {"changes": [[7, {}]]}})
    state.apply({"WorkspaceActivated": {"id": 7, "focused": True}})
    state.apply({"WindowClosed": {"id": 7}})
    assert (state.windows, state.workspaces) == ({}, {})


def test_outputs_that_are_off_are_left_out():
    winit = reply("Outputs")["winit"]
    found = niri_state.outputs({"winit": winit, "DP-1": winit | {"logical": None, "current_mode": None}})
    assert [(it.name, it.transform, it.mode) for it in found.values()] == [
        ("winit", "Flipped180", (1920, 1080))
    ]
