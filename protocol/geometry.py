"""The four kinds of coordinates, and the way from one to the next."""

import math
from typing import Literal, NamedTuple

Transform = Literal["Normal", "90", "180", "270", "Flipped", "Flipped90", "Flipped180", "Flipped270"]

# An output's width and height in protocol units: fine enough to aim within 0.0003 px at 8K.
EXTENT = 1 << 24


class Pixel(NamedTuple):
    """Of an image that an agent was given."""

    x: int
    y: int


class OutputPoint(NamedTuple):
    """Logical pixels from the corner of an upright output."""

    x: float
    y: float


class LayoutPoint(NamedTuple):
    """Logical pixels in the plane that holds all outputs."""

    x: float
    y: float


class Units(NamedTuple):
    """What the virtual pointer is told: 0 to EXTENT."""

    x: int
    y: int


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def contains(self, x: float, y: float) -> bool:
        return self.x <= x < self.x + self.width and self.y <= y < self.y + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def moved(self, x: float, y: float) -> "Rect":
        return Rect(self.x + x, self.y + y, self.width, self.height)

    def grown(self, margin: float) -> "Rect":
        return Rect(self.x - margin, self.y - margin, self.width + 2 * margin, self.height + 2 * margin)

    def overlap(self, other: "Rect") -> "Rect | None":
        x, y = max(self.x, other.x), max(self.y, other.y)
        right = min(self.x + self.width, other.x + other.width)
        bottom = min(self.y + self.height, other.y + other.height)
        return Rect(x, y, right - x, bottom - y) if right > x and bottom > y else None

    def edges(self, scale: float) -> tuple[int, int, int, int]:
        """Left, top, right and bottom of the physical pixels that it touches."""
        slack = 1e-6  # 1080 / 1.5 * 1.5 must not become 1081
        return (
            math.floor(self.x * scale + slack),
            math.floor(self.y * scale + slack),
            math.ceil((self.x + self.width) * scale - slack),
            math.ceil((self.y + self.height) * scale - slack),
        )


def turns_sideways(transform: Transform) -> bool:
    return transform.endswith(("90", "270"))


def to_units(point: OutputPoint, size: tuple[float, float], transform: Transform) -> Units:
    """The compositor turns what it is sent by `transform`, then stretches it over `size`. This undoes both."""
    u, v = point.x / size[0], point.y / size[1]
    x, y = {
        "Normal": (u, v),
        "90": (v, 1 - u),
        "180": (1 - u, 1 - v),
        "270": (1 - v, u),
        "Flipped": (1 - u, v),
        "Flipped90": (v, u),
        "Flipped180": (u, 1 - v),
        "Flipped270": (1 - v, 1 - u),
    }[transform]
    return Units(round(x * EXTENT), round(y * EXTENT))
