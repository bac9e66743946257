"""Finding tiled windows. `python -m tests.benchmarks.clicks` runs many more layouts, in every look."""

import numpy as np
import pytest

from tests.support.aiming import click_around
from tests.support.forms import one, open_form
from tests.support.stage import staged, true_corners


@pytest.mark.only("niri")
class TestWithAnimations:
    @pytest.fixture(scope="class")
    @classmethod
    def stage(cls):
        with staged("1440x900") as stage:
            stage.agent = stage.rig.agent()
            stage.agent.call("acquire_desktop")
            yield stage

    @pytest.mark.parametrize("look", ["wallpaper", "scale 1.5"])
    def test_clicks_by_name_hit_a_10_px_button_in_random_layouts(self, stage, look):
        tally = click_around(stage, stage.agent, look, "test", 5)
        assert tally["hit"] >= 3 and tally["hit"] + tally["hidden"] == 5, tally

    def test_looking_at_a_tiled_window_gives_just_that_window_and_moves_nothing(self, stage):
        with stage.dressed("default"):
            slot = next(stage.layouts("look", 1))
            window = stage.windows()[slot]
            stage.act("FocusWindow", id=window["id"])
            before = stage.still_frame()
            shot = stage.agent.call("screenshot", window=window["id"], format="png")
            assert list(shot.image.size) == window["layout"]["window_size"]
            assert true_corners(np.asarray(shot.image), 1) == {slot: pytest.approx((0, 0), abs=1)}
            assert np.array_equal(stage.still_frame(), before)


def test_a_windows_marks_lie_on_its_elements(rig, agent):
    rig.probe()
    form = open_form(rig, "gtk3", decorations=True)
    tiny = one(agent, "Tiny")
    plain, marked = (agent.call("screenshot", window=form.id, format="png", marks=it) for it in (False, True))
    assert f'{tiny["ref"]} button "Tiny"' in marked["marks"]
    ys, xs = np.nonzero((np.asarray(plain.image) == (255, 0, 0)).all(axis=-1))
    box, scale = tiny["box"], plain["scale"]
    assert (xs.mean(), ys.mean()) == pytest.approx(((box["x"] + 5) * scale, (box["y"] + 5) * scale), abs=2)
    near = (slice(ys.min() - 3, ys.max() + 4), slice(xs.min() - 3, xs.max() + 4))
    assert not np.array_equal(np.asarray(plain.image)[near], np.asarray(marked.image)[near])
