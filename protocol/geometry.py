"""Rectangles and output transforms."""

from typing import Literal, NamedTuple

Transform = Literal["Normal", "90", "180", "270", "Flipped", "Flipped90", "Flipped180", "Flipped270"]


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def contains(self, x: float, y: float) -> bool:
        return self.x <= x < self.x + self.width and self.y <= y < self.y + self.height
