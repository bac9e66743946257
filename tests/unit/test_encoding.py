"""Scaling an image for a model."""

import io

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from cuctl.workers.capture.encoding import for_model


@settings(max_examples=60)
@given(st.integers(17, 400), st.integers(1, 1500), st.integers(16, 400))
def test_bands_leave_no_seam(width, height, max_width):
    # Mid-grey noise: Pillow clips between its two passes in the other order.
    pixels = np.random.default_rng(height).integers(80, 176, (height, width, 3), np.uint8)
    data, size = for_model(pixels, "png", max_width, {})
    whole = Image.fromarray(pixels).resize(size, Image.Resampling.LANCZOS)
    assert np.abs(np.array(Image.open(io.BytesIO(data)), int) - np.array(whole)).max() <= 2
