"""The OCR worker's request."""

from typing import ClassVar

from .geometry import Rect
from .messages import Message, Model, Request


class Word(Model):
    text: str
    box: Rect  # in pixels of the image


class Lines(Message):
    lines: list[list[Word]]  # from the top


class Recognise(Request[Lines]):
    """blobs: one PPM image."""

    worker: ClassVar[str] = "ocr"
    timeout: ClassVar[float] = 30.0
    scale: float  # its pixels to a logical one
