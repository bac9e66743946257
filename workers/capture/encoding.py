"""Scaling, marking and encoding an image for a model."""

import io
import math
import os

import numpy as np
from cykooz_resizer import (
    FilterType,
    ImageData,
    PixelType,
    ResizeAlg,
    ResizeOptions,
    Resizer,
    ResizerThreadPool,
)
from PIL import Image, ImageDraw, ImageFont

from ...protocol.geometry import Rect

PATCH, PATCHES, DEFAULT_EDGE = 28, 1568, 1568  # what models take without scaling it down again
MAX_EDGE = 2000
MAX_BYTES = 750_000  # 1 MB in base64
LANCZOS = ResizeOptions(ResizeAlg.convolution(FilterType.lanczos3))
LANCZOS.thread_pool = ResizerThreadPool(min(4, os.cpu_count() or 1))
MARK = "#e0005a"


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
    height, width = pixels.shape[:2]
    if size == (width, height):
        return Image.fromarray(pixels)
    target = ImageData(*size, PixelType.U8x3)
    Resizer().resize(ImageData(width, height, PixelType.U8x3, pixels.tobytes()), target, LANCZOS)
    return Image.frombytes("RGB", size, target.get_buffer())


def _draw(image: Image.Image, marks: dict[str, Rect], factor: float) -> None:
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(11)
    for label, box in marks.items():
        left, top, right, bottom = box.edges(factor)
        draw.rectangle((left, top, right, bottom), outline=MARK)
        corner = (max(left, 0), max(top - 12, 0))
        draw.rectangle((*corner, corner[0] + font.getlength(label) + 2, corner[1] + 12), fill=MARK)
        draw.text((corner[0] + 1, corner[1]), label, fill="white", font=font)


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
