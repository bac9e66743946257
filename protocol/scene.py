"""Where the windows of one output are drawn."""

from .geometry import Rect
from .messages import Message


class Scene(Message):
    """Rectangles are logical pixels from the output's corner. A window in neither table is surely not drawn."""

    output: str
    # Each window's own area, without border or shadow, to within a pixel. It may reach past the output.
    placed: dict[int, Rect] = {}
    # Windows that may be drawn but could not be placed, each with an area that it surely does not leave.
    unsure: dict[int, Rect] = {}
