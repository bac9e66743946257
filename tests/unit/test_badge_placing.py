"""The badge lies over the very edges and rings by which windows are placed."""

import numpy as np
import pytest
from PIL import Image

from cuctl.workers.badge.drawing import ACTING, RIM, SCALE, draw
from cuctl.workers.capture.locate.edges import Edges
from cuctl.workers.capture.locate.focus import _is_ring
from tests.support.sketch import Sketch

LOOKS = {"default": {}, "no gaps": {"gap": 0}, "thin borders": {"gap": 6, "ring": 0, "border": 2}}


def put_badge_on(sketch):
    badge = draw("claude-code has the desktop. Stop: Mod+Shift+Escape", ACTING).reduce(SCALE)
    screen = Image.fromarray(sketch.frame)
    screen.paste(badge, ((screen.width - badge.width) // 2, -RIM), badge)
    sketch.frame = np.asarray(screen)


@pytest.mark.parametrize("look", LOOKS)
def test_wherever_the_view_has_scrolled_it_moves_no_window(look):
    for left in range(16, 700, 78):
        sketch = Sketch([(0.5, 1)] * 4, active=2, left=left, **LOOKS[look])
        bare = sketch.locate().placed, sketch.locate().settled().placed
        put_badge_on(sketch)
        assert bare[1] and (sketch.locate().placed, sketch.locate().settled().placed) == bare, left


def test_the_borders_of_two_neighbours_do_not_become_a_ring():
    sketch = Sketch([(0.5, 1)] * 4, active=2, left=-26, paper=(30, 30, 46), **LOOKS["thin borders"])
    put_badge_on(sketch)
    left, top, right, bottom = sketch.truth[3].grown(2).edges(1)
    box, upright = np.array([left, right, top, bottom]), np.array([True, True, False, False])
    assert not _is_ring(Edges(sketch.frame, 1), box, 6 + 2, upright, closed=False, scale=1)
