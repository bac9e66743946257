"""From a toolkit's coordinates to logical pixels from the corner of the compositor's window."""

import math
from collections.abc import Sequence

from ...protocol.geometry import Rect

SLACK = 2  # rounding at fractional scales
MAX_BORDER, MAX_TITLE_BAR = 12, 60


def _near(a: float, b: float) -> bool:
    return abs(a - b) <= SLACK


def origin(frame: Rect, inner: Sequence[Rect], size: tuple[float, float]) -> tuple[float, float] | None:
    """Where the window's corner lies, from its frame's box and those just within. None if they do not add up."""
    width, height = size
    if _near(frame.width, width) and _near(frame.height, height):
        return frame.x, frame.y
    if frame.width <= width and frame.height <= height:
        # Qt's frame leaves out its decoration: an even border, and a title bar.
        border = (width - frame.width) / 2
        top = height - frame.height - border
        return (
            (frame.x - border, frame.y - top)
            if border <= MAX_BORDER and border <= top <= MAX_TITLE_BAR
            else None
        )
    # GTK 3's and Chromium's frames include an uneven shadow. A panel or a title bar spans the window within.
    whole = [box for box in inner if _near(box.width, width) and _near(box.height, height)]
    spanning = whole or [box for box in inner if _near(box.width, width)]
    if not spanning:
        return None
    first = min(spanning, key=lambda box: box.y)
    fits = frame.y <= first.y and first.y + height <= frame.y + frame.height + SLACK
    above = any(box.y < first.y - SLACK for box in inner if box.width <= width + SLACK)
    return (first.x, first.y) if fits and (whole or not above) else None


def page_scale(page: Rect, holder: Rect, output: float) -> float | None:
    """How many of a page's pixels make a logical one, from its width against its holder's."""
    fitting = (it for it in (1, output, math.ceil(output)) if abs(page.width / it - holder.width) <= SLACK)
    return next(fitting, None)


def shift(pane: Rect, holder: Rect) -> tuple[float, float] | None:
    """What puts a pane onto the holder that it fills. None while they differ in size."""
    fills = _near(pane.width, holder.width) and _near(pane.height, holder.height)
    return (holder.x - pane.x, holder.y - pane.y) if fills else None


def to_window(box: Rect, corner: tuple[float, float], scale: float) -> Rect:
    return Rect(box.x / scale - corner[0], box.y / scale - corner[1], box.width / scale, box.height / scale)


def shortfall(start: float, length: float, view_start: float, view_length: float) -> float:
    """How far a view must scroll to show the middle of a span. 0 if it does, with room to spare."""
    middle = start + length / 2
    room = min(length, view_length) / 4
    if view_start + room <= middle <= view_start + view_length - room:
        return 0
    return middle - (view_start + view_length / 2)
