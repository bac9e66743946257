"""Scaling an image for a model."""

import io

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from cuctl.protocol.geometry import Rect
from cuctl.workers.capture.encoding import for_model


@settings(max_examples=60)
@given(st.integers(17, 400), st.integers(1, 1500), st.integers(16, 400))
def test_bands_leave_no_seam(width, height, max_width):
    # Mid-grey noise: Pillow clips between its two passes in the other order.
    pixels = np.random.default_rng(height).integers(80, 176, (height, width, 3), np.uint8)
    data, size = for_model(pixels, "png", max_width, {})
    whole = Image.fromarray(pixels).resize(size, Image.Resampling.LANCZOS)
    assert np.abs(np.array(Image.open(io.BytesIO(data)), int) - np.array(whole)).max() <= 2


def test_no_mark_hides_another_one():
    def lettering(marks):
        data, _ = for_model(np.zeros((200, 200, 3), np.uint8), "png", None, marks)
        return int(np.array(Image.open(io.BytesIO(data)))[..., 1].sum())  # only the letters have green

    marks = {f"e12{n}": Rect(50 + 14 * n, 50 + n, 12, 12) for n in range(4)}
    assert lettering(marks) == sum(lettering({label: box}) for label, box in marks.items()) > 0
