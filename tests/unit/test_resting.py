"""When frames show that the windows have stopped moving."""

from cuctl.protocol.geometry import Rect
from cuctl.protocol.scene import Scene
from cuctl.supervisor.placing import Sighting, as_before, at_rest


def seen(x, at, moved_at=0):
    return Sighting(Scene(output="out", placed={1: Rect(x, 0, 100, 100)}), at, moved_at)


def test_two_frames_alike_will_do_but_three_soon_after_an_event():
    assert at_rest([seen(5, 10), seen(5, 10.1)], 1)
    assert not at_rest([seen(5, 10)], 1) and not at_rest([seen(4, 10), seen(5, 10.1)], 1)
    assert not at_rest([seen(5, 0.1), seen(5, 0.2)], 1)
    assert at_rest([seen(5, 0.1), seen(5, 0.2), seen(5, 0.3)], 1)


def test_one_frame_will_do_only_where_they_last_came_to_rest():
    last = seen(5, 10)
    assert as_before(last, seen(5, 20), 1)
    for other in (seen(6, 20), seen(5, 20, moved_at=15), seen(5, 0.1)):
        assert not as_before(last, other, 1)
    assert not as_before(None, last, 1) and not as_before(last, seen(5, 20), 2)
