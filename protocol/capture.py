"""Requests of the capture worker. Rectangles are logical pixels from the output's corner."""

from typing import ClassVar, Literal

from .compositor import Desktop
from .geometry import OutputPoint, Rect
from .messages import Answer, M, Message, Request
from .scene import Scene


class _Request(Request[M]):
    worker: ClassVar[str] = "capture"


class Shot(Message):
    """blobs: the image, a thumbnail for `Resembles`, and the lossless copy if one was asked for."""

    width: int
    height: int
    area: Rect  # what the image shows
    scene: Scene | None
    blacked_out: bool


class Shoot(_Request[Shot]):
    timeout: ClassVar[float] = 6.0
    desktop: Desktop
    output: str
    area: Rect | None = None
    window: int | None = None  # crop to it, and draw `marks`, if it can be placed
    crop: bool = True
    alone: bool = False  # black out the windows that float over it
    still: bool = False  # nothing is known to be moving
    marks: dict[str, Rect] = {}  # relative to the window
    hide: list[int] = []  # windows to black out
    hide_all: bool = False
    scene: bool = False  # place the windows even if nothing above needs it
    format: Literal["jpeg", "png", "ppm"] = "jpeg"  # ppm: unscaled, and not for agents
    max_width: int | None = None
    lossless_copy: bool = False


class Locate(_Request[Scene]):
    """On a fresh frame."""

    desktop: Desktop
    output: str


class Resembles(_Request[Answer]):
    """Whether the output still looks like the thumbnail in `blobs`: on the whole, and around the point."""

    desktop: Desktop
    output: str
    point: OutputPoint


class Settle(_Request[Answer]):
    """Whether the output was still for `quiet` seconds, before `patience` ran out."""

    desktop: Desktop
    output: str
    quiet: float
    patience: float
