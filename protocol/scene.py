"""Where the windows of one output are drawn."""

from .geometry import Rect
from .messages import Message

CORNER = 16  # logical pixels: the pointer falls through a rounded corner


class Scene(Message):
    """Rectangles are logical pixels from the output's corner. A window in neither table is surely not drawn.

    One frame cannot show that the workspace just left is still sliding out, or a closed window fading.
    """

    output: str
    # Each window's own area, without border or shadow, to within a pixel. It may reach past the output.
    placed: dict[int, Rect] = {}
    # Windows that may be drawn but could not be placed, each with an area that it surely does not leave.
    unsure: dict[int, Rect] = {}
    # For a placed window, the windows that surely cover no part of it.
    above: dict[int, list[int]] = {}
    # The scene if nothing is moving, where that says more.
    if_still: "Scene | None" = None
    # The scene if the active window's column has been centred, where nothing less would place that window.
    if_centred: "Scene | None" = None
    digest: int = 0  # of a sample of the frame

    def settled(self) -> "Scene":
        """The scene for a caller who knows that nothing is moving."""
        return self.if_still or self

    def within(self, window: int, x: float, y: float) -> tuple[float, float] | None:
        """That point from the window's corner, if it is placed."""
        area = self.placed.get(window)
        return area and (x - area.x, y - area.y)

    def under(self, x: float, y: float) -> set[int]:
        """The windows that may take a click at that point."""
        found = {id for id, area in (self.unsure | self.placed).items() if area.contains(x, y)}
        for id in found & self.above.keys():
            left, top, width, height = self.placed[id]
            if max(min(x - left, left + width - x), min(y - top, top + height - y)) > CORNER:
                found -= set(self.above[id])
        return found
