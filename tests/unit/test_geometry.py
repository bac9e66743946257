import itertools
import math
import typing

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuctl.protocol.geometry import EXTENT, OutputPoint, Pixel, Transform
from cuctl.protocol.input import Button, Move, Pause
from cuctl.supervisor import gestures
from cuctl.supervisor.gestures import Spot
from cuctl.supervisor.shots import Screenshot
from cuctl.workers.capture.encoding import fitted
from cuctl.workers.capture.screencopy import upright
from tests.support.outputs import desktop_of, output_of

TRANSFORMS = typing.get_args(Transform)


def where_niri_puts(units, output):
    """niri stretches the units over the panel's logical size, rounded up, and then turns the point."""
    w, h = (math.ceil(edge / output.scale) for edge in output.mode)
    x, y = units.x * w / EXTENT, units.y * h / EXTENT
    return {
        "Normal": (x, y),
        "90": (h - y, x),
        "180": (w - x, h - y),
        "270": (y, w - x),
        "Flipped": (w - x, y),
        "Flipped90": (y, x),
        "Flipped180": (x, h - y),
        "Flipped270": (h - y, w - x),
    }[output.transform]


@pytest.mark.parametrize("transform", TRANSFORMS)
@given(
    mode=st.tuples(st.integers(640, 7680), st.integers(480, 4320)),
    scale=st.integers(60, 480).map(lambda steps: steps / 120),
    across=st.floats(0, 1, exclude_max=True),
    down=st.floats(0, 1, exclude_max=True),
)
def test_a_pixel_arrives_where_it_was_meant(transform, mode, scale, across, down):
    output = output_of(mode, scale, transform)
    size = fitted(round(output.area.width * scale), round(output.area.height * scale), None)
    shot = Screenshot("s1", size, output.area, output, None, None, b"", None, 0)
    pixel = Pixel(int(across * size[0]), int(down * size[1]))
    meant = ((pixel.x + 0.5) / size[0] * output.area.width, (pixel.y + 0.5) / size[1] * output.area.height)
    sent = gestures.move(desktop_of(output), Spot(output, shot.point(pixel)))
    assert math.dist(where_niri_puts(sent.to, output), meant) <= 0.002


@pytest.mark.parametrize("transform", TRANSFORMS)
def test_a_frame_is_turned_as_the_pointer_is(transform):
    output = output_of((40, 30), 1, transform)
    panel = np.zeros((30, 40), bool)
    panel[7, 5] = True
    x, y = where_niri_puts(gestures.to_units(OutputPoint(5.5, 7.5), (40, 30), "Normal"), output)
    assert np.argwhere(upright(panel, transform)).tolist() == [[int(y), int(x)]]


@given(st.integers(1, 16000), st.integers(1, 16000), st.none() | st.integers(16, 9000))
def test_images_keep_to_their_caps(width, height, max_width):
    across, down = fitted(width, height, max_width)
    assert 1 <= across <= min(width, max_width or 1568, 2000)
    assert 1 <= down <= min(height, 2000 if max_width else 1568)
    assert max_width or math.ceil(across / 28) * math.ceil(down / 28) <= 1568


def test_a_1080p_screen_is_1456x819():
    assert fitted(1920, 1080, None) == (1456, 819)


@given(
    st.lists(
        st.tuples(st.booleans(), st.floats(3, 797), st.sampled_from([0.5, 300, 599.5])),
        min_size=2,
        max_size=5,
    )
)
def test_a_drag_passes_its_points_in_order_and_no_corner(points):
    outputs = [output_of((800, 600)), output_of((800, 600), x=800, name="B")]
    desktop = desktop_of(*outputs)
    spots = [Spot(outputs[second], OutputPoint(x, y)) for second, x, y in points]
    steps = gestures.drag(desktop, spots, "left", 10)
    moves = [step for step in steps if isinstance(step, Move)]
    remaining = iter(moves)
    assert all(gestures.move(desktop, spot) in remaining for spot in spots)
    assert [step.down for step in steps if isinstance(step, Button)] == [True, False]
    assert 10 <= sum(step.seconds for step in steps if isinstance(step, Pause)) <= 10.3
    for step, corner in itertools.product(moves, itertools.product((0, 800), (0, 600))):
        assert math.dist(where_niri_puts(step.to, outputs[0]), corner) > 1.5
