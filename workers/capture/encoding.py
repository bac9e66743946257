"""Scaling, marking and encoding an image for a model."""

import io
import math
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from cykooz_resizer import CropBox, FilterType, ResizeAlg, ResizeOptions, Resizer
from PIL import Image, ImageDraw, ImageFont

from ...protocol.geometry import Rect

PATCH, PATCHES, DEFAULT_EDGE = 28, 1568, 1568  # what models take without scaling it down again
MAX_EDGE = 2000
MAX_BYTES = 750_000  # 1 MB in base64
LANCZOS, LOBES = ResizeAlg.convolution(FilterType.lanczos3), 3
BAND = 104  # rows of the result
THREADS = ThreadPoolExecutor(min(4, os.cpu_count() or 1))
MARK, TAG = "#e0005a", 12  # the colour of marks, and the height of their labels


def fitted(width: int, height: int, max_width: int | None) -> tuple[int, int]:
    """Never larger than it is."""
    edge = MAX_EDGE if max_width else DEFAULT_EDGE
    factor = min(1, edge / max(width, height), (max_width or width) / width)
    across = max(1, int(width * factor + 1e-9))
    while True:
        down = min(edge, max(1, round(height * across / width)))
        if max_width or math.ceil(across / PATCH) * math.ceil(down / PATCH) <= PATCHES:
            return across, down
        across -= 1


def _scaled(pixels: np.ndarray, size: tuple[int, int]) -> Image.Image:
    """In bands, which gives the same pixels: finding memory for copies of a whole frame takes longer than this."""
    height, width = pixels.shape[:2]
    if size == (width, height):
        return Image.fromarray(pixels)
    image, factor = Image.new("RGB", size, None), height / size[1]
    reach = math.ceil(LOBES * factor) + 1

    def scale(top: int) -> None:
        band = Image.new("RGB", (size[0], min(BAND, size[1] - top)), None)
        start, end = top * factor, min((top + band.height) * factor, height)
        first = max(0, int(start) - reach)
        box = CropBox(0, start - first, width, end - start)
        source = Image.fromarray(pixels[first : int(end) + reach])
        Resizer().resize_pil(source, band, ResizeOptions(LANCZOS, crop_box=box))
        image.paste(band, (0, top))

    list(THREADS.map(scale, range(0, size[1], BAND)))
    return image


def _draw(image: Image.Image, marks: dict[str, Rect], factor: float) -> None:
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(11)
    tags: list[Rect] = []
    for box in marks.values():
        draw.rectangle(box.edges(factor), outline=MARK)
    for label, box in marks.items():
        left, top, _, _ = box.edges(factor)
        width = math.ceil(font.getlength(label)) + 2
        tag = Rect(max(0, min(left, image.width - width)), max(top - TAG, 0), width, TAG)
        # With its end hidden, e124 would read as e12.
        while other := next((each for each in tags if each.overlap(tag)), None):
            tag = tag._replace(y=other.y + TAG + 1)
        tags.append(tag)
        draw.rectangle(tag.edges(1), fill=MARK)
        draw.text((tag.x + 1, tag.y), label, fill="white", font=font)


def saved(image: Image.Image, kind: str, quality: int = 80) -> bytes:
    data = io.BytesIO()
    image.save(data, kind, quality=quality, compress_level=2)
    return data.getvalue()


def for_model(
    pixels: np.ndarray, kind: str, max_width: int | None, marks: dict[str, Rect]
) -> tuple[bytes, tuple[int, int]]:
    """`marks` are in those pixels. An image that is too heavy is made smaller."""
    height, width = pixels.shape[:2]
    size = fitted(width, height, max_width)
    while True:
        image = _scaled(pixels, size)
        if marks:
            _draw(image, marks, size[0] / width)
        if len(data := saved(image, kind)) <= MAX_BYTES:
            return data, size
        size = fitted(width, height, int(size[0] * 0.95 * math.sqrt(MAX_BYTES / len(data))))
