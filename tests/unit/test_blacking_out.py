"""What is blacked out for a denied window."""

import pytest

from cuctl.protocol.capture import Shoot
from cuctl.workers.capture.shooting import hidden_areas
from tests.support.sketch import Sketch


@pytest.mark.parametrize("left", [-4, -5, -8])
def test_a_view_that_is_held_still_in_mid_scroll_shows_no_denied_window(left):
    sketch = Sketch([(0.5, 1)] * 4, active=2, left=left, gap=0)
    shown = {id: part for id, area in sketch.truth.items() if (part := area.overlap(sketch.output.area))}
    assert len(shown) > 1
    for id, part in shown.items():
        request = Shoot(desktop=sketch.desktop, output=sketch.output.name, hide=[id], still=True)
        assert any(area.overlap(part) == part for area in hidden_areas(request, sketch.locate())), id
