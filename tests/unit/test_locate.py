import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cuctl.protocol.compositor import Workspace
from cuctl.workers.capture.locate import locate
from tests.support.looks import wallpaper
from tests.support.sketch import Sketch, errors

HALVES = [(0.5, 1)] * 4
LOOKS = {
    "default": {},
    "dark": {"paper": (56, 56, 56)},
    "photo": {"behind": wallpaper("photo", 1280, 720), "bar": 30},
    "bricks": {"behind": wallpaper("bricks", 1280, 720)},
    "no gaps": {"gap": 0},
    "borders": {"ring": 0, "border": 3},
    "scale": {"scale": 1.5, "gap": 24, "ring": 6},
    "spreadsheet": {"lines": tuple(range(32, 1280, 80))},
}


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize("on_the_right", [False, True])
def test_the_active_one_of_equal_columns_is_told_apart(look, on_the_right):
    gap = LOOKS[look].get("gap", 16)
    sketch = Sketch(HALVES, active=2, left=640 + gap // 2 if on_the_right else gap, **LOOKS[look])
    scene = sketch.locate() if gap else sketch.locate().settled()
    assert scene.placed[2] == pytest.approx(sketch.truth[2])
    assert not errors(scene, sketch.truth, sketch.output)
    assert 4 not in scene.placed | scene.unsure


def test_stacked_and_partly_visible_windows_are_placed():
    sketch = Sketch([(0.5, 2), (0.5, 1), (2 / 3, 3)], active=3, left=330)
    assert sketch.locate().placed == sketch.truth


def test_a_view_in_motion_is_placed_where_it_is_drawn():
    sketch = Sketch(HALVES, active=3, left=1003)
    assert sketch.locate().placed == {id: sketch.truth[id] for id in (1, 2, 3)}


@pytest.mark.parametrize("ring", [2, 4])
def test_gapless_equal_columns_are_not_a_column_off_as_a_scroll_ends(ring):
    for left in (*range(-9, 10), *range(631, 650)):
        sketch = Sketch(HALVES, active=2, left=left, gap=0, ring=ring)
        assert not errors(sketch.locate(), sketch.truth, sketch.output), left


@pytest.mark.parametrize("left", [-3, -2, 642, 643])
def test_a_frame_that_shows_a_scroll_is_not_read_as_still(left):
    sketch = Sketch(HALVES, active=2, left=left, gap=0)
    assert not errors(sketch.locate().settled(), sketch.truth, sketch.output)


def test_a_stack_in_motion_that_could_be_tabs_loses_no_window():
    sketch = Sketch([(1, 2), (0.5, 1), (0.41, 2)], active=5, left=759, gap=0, ring=0, border=2)
    assert 4 in sketch.locate().under(1000, 100)


def test_an_over_wide_column_is_not_mistaken_for_a_line_inside_it():
    sketch = Sketch([(0.5, 1), (1.2, 1)], active=2, left=0, ring=0, lines=(100,))
    assert sketch.locate().settled().placed == {2: sketch.truth[2]}


def test_equal_columns_with_nothing_to_tell_them_apart_are_unsure():
    scene = Sketch(HALVES, active=2, ring=0).locate().settled()
    assert not scene.placed
    assert scene.under(300, 300) == {1, 2}
    assert scene.under(900, 300) == {2, 3}


def test_centring_tells_them_apart():
    sketch = Sketch([(1 / 3, 1)] * 5, active=3, left=437, ring=0)
    scene = sketch.locate()
    assert 3 not in scene.settled().placed
    assert scene.if_centred.placed[3] == pytest.approx(sketch.truth[3], abs=1)


def test_only_the_active_column_s_tab_is_known():
    sketch = Sketch([(0.5, 2), (0.5, 2)], active=2, tabbed=True)
    scene = sketch.locate()
    assert scene.placed == {2: sketch.truth[2]}
    assert scene.under(300, 300) == {2}
    assert scene.under(900, 300) == {3, 4}


def test_a_neighbour_with_the_wallpaper_s_colour_is_not_called_absent():
    sketch = Sketch([(0.5, 1), (0.5, 1)], paper=(64, 64, 64))
    scene = sketch.locate()
    assert scene.placed == {1: sketch.truth[1]}
    assert 2 in scene.under(900, 300)


def test_floating_windows_hide_what_they_surely_lie_above():
    boxes = [(500, 200, 400, 300), (700, 300, 400, 300)]
    sketch = Sketch(HALVES[:2], active=4, floating=boxes, border=2)
    scene = sketch.locate()
    assert scene.placed == sketch.truth
    assert [scene.under(*point) for point in [(100, 100), (550, 250), (800, 400)]] == [{1}, {3}, {4}]


def test_a_floating_window_on_its_way_is_unsure():
    sketch = Sketch(HALVES[:2], active=3, floating=[(500, 200, 400, 300)])
    sketch.desktop.windows[3].tile_position = (100, 200)
    scene = sketch.locate()
    assert 3 not in scene.placed
    assert 3 in scene.under(800, 300)


def test_a_fullscreen_window_is_placed_only_if_nothing_moves():
    scene = Sketch([(1, 1)], gap=0, ring=0).locate()
    assert (scene.placed, scene.settled().placed) == ({}, {1: (0, 0, 1280, 720)})


def test_other_workspaces_show_in_the_overview_alone():
    sketch = Sketch(HALVES[:2])
    sketch.desktop.workspaces[2] = Workspace(id=2, index=2, output="out")
    sketch.desktop.windows[2].workspace = 2
    assert sketch.locate().under(900, 300) == set()
    sketch.desktop.overview = True
    scene = sketch.locate().settled()
    assert (scene.placed, scene.under(900, 300)) == ({}, {1, 2})


@pytest.mark.parametrize("noise", [0, 255])
def test_a_frame_that_shows_no_windows_places_none(noise):
    sketch = Sketch([(0.5, 1), (1 / 3, 2)])
    frame = np.random.default_rng(0).integers(0, noise + 1, sketch.frame.shape, np.uint8)
    scene = locate(frame, sketch.desktop, sketch.output).settled()
    assert (scene.placed, scene.under(600, 300)) == ({}, {1, 2, 3})


def test_a_view_of_a_flipped_buffer_reads_the_same():
    sketch = Sketch(HALVES, active=2)
    buffer = np.zeros((720, 1280, 4), np.uint8)
    buffer[::-1, :, 2::-1] = sketch.frame
    assert locate(buffer[::-1, :, 2::-1], sketch.desktop, sketch.output) == sketch.locate()


@st.composite
def sketches(draw):
    shares = st.sampled_from([1 / 3, 0.5, 0.5, 2 / 3, 0.41, 1])
    columns = draw(st.lists(st.tuples(shares, st.integers(1, 3)), min_size=1, max_size=5))
    active = draw(st.integers(1, sum(count for _, count in columns)))
    share = [share for share, count in columns for _ in range(count)][active - 1]
    gap = draw(st.sampled_from([0, 4, 8, 16, 30]))
    room = 1280 - int((1280 - gap) * share)
    return Sketch(
        columns, active, draw(st.sampled_from([gap, room, (room + gap) // 2]) | st.integers(gap, room)), gap=gap,
        bar=draw(st.sampled_from([0, 30])), ring=draw(st.sampled_from([4, 0, 2])),
        border=draw(st.sampled_from([0, 0, 2, 4])), tabbed=draw(st.booleans()),
        paper=draw(st.sampled_from([(246, 245, 244), (56, 56, 56)])),
        behind=draw(st.sampled_from([(64, 64, 64), LOOKS["photo"]["behind"], LOOKS["bricks"]["behind"]])),
        lines=tuple(draw(st.lists(st.sampled_from([4, 16, 48, 200, 301]), max_size=2))),
    )  # fmt: skip


@settings(max_examples=200)
@given(sketches())
def test_no_window_is_ever_misplaced_or_overlooked(sketch):
    scene = sketch.locate()
    for reading in (scene, scene.settled()):
        assert not errors(reading, sketch.truth, sketch.output)
        assert reading.placed.keys() <= sketch.truth.keys()
