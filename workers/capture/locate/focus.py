"""Which tile is the active one, by its focus ring or border. Columns of equal size differ in nothing else."""

import functools
import math

import numpy as np

from .edges import LEFT, RIGHT, TOP, Edges, Sides, grown
from .strip import Strip

WIDEST_RING = 12  # logical pixels
DEFAULT_RING = np.array([0x7F, 0xC8, 0xFF])


def _chroma(colour: np.ndarray) -> int:
    return int(colour.max()) - int(colour.min())


def _is_default_ring(colour: np.ndarray) -> bool:
    """A window's own shadow darkens it."""
    shade = colour.max() / 255
    return bool(shade > 0.4 and abs(colour - shade * DEFAULT_RING).max() <= 6)


def _is_ring(
    edges: Edges, box: np.ndarray, width: int, present: np.ndarray, closed: bool, scale: float
) -> bool:
    """Whether a band round `box` is a ring. It is `closed` if it goes all round and ends at the corners."""
    # A bar may hide the top or the bottom, so the upright sides speak first.
    sides = present & (True, True, False, False) if present[:TOP].any() else present
    band = grown(box, max(width - 1, 1))
    colour = edges.rim(band, sides)
    if _is_default_ring(colour) or (closed and width > math.ceil(scale) + 1):
        return True
    if _chroma(colour) < 30 or not (closed or present[:TOP].all() or present[TOP:].all()):
        return False
    # The two neighbours' borders are no ring, though the active one's may tip the median.
    if any(_chroma(edges.rim(band, side)) < 30 for side in np.eye(4, dtype=bool)[sides]):
        return False
    # Client-side decorations have a thin outline too, but theirs only darkens what lies behind.
    return bool((colour - edges.rim(grown(box, width + 2), sides)).max() >= 24)


def rings(edges: Edges, strip: Strip, boxes: np.ndarray, gap: np.ndarray) -> np.ndarray:
    """For each hypothesis, the length of edge that a ring round the active tile explains."""
    gains = np.zeros(len(boxes))
    if strip.active is None or not len(boxes):
        return gains
    places, place_of = np.unique(boxes[:, strip.active], axis=0, return_inverse=True)
    widths = np.arange(1, round(WIDEST_RING * strip.scale) + 1)
    outer = grown(places[:, None], widths)
    sides = edges.sides(outer)
    present = sides.reach(0.6)
    # A menu may hide one side.
    whole = (present == sides.observed).all(axis=-1) | (sides.reach(0.8).sum(axis=-1) == 3)
    upright = (present == sides.observed)[..., :TOP].all(axis=-1) & present[..., :TOP].any(axis=-1)
    # The edge of a bar, a gap away, runs on past the corners.
    reach, left, right = 8 * edges.stride, outer[..., LEFT, None], outer[..., RIGHT, None]
    before = edges.level.measure(outer[..., TOP:], left - reach, left)
    after = edges.level.measure(outer[..., TOP:], right, right + reach)
    past = Sides(before.hits + after.hits, before.seen + after.seen)
    ends = whole[..., None] & present[..., TOP:] & (past.hits < 0.8 * past.seen)
    # A ring begins at the tile's own edge.
    own = edges.sides(places[:, None])
    meets = (own.reach(0.35) | ~present).all(axis=-1) & own.observed.any(axis=-1)
    meets |= strip.bordered[strip.active]
    for place, index in zip(*np.nonzero(meets & (upright | (whole & present.any(axis=-1)))), strict=True):
        width, shown = int(widths[index]), present[place, index]
        if _is_ring(edges, places[place], width, shown, bool(ends[place, index].any()), strip.scale):
            rows = np.flatnonzero(place_of.ravel() == place)
            if not (ends[place, index] & ~strip.inner[strip.active, TOP:]).any():
                rows = rows[gap[rows] != width]  # for those, the band is just the wallpaper in the gap
            # As wide as the gap, it ends where the neighbours begin, and they have that edge already.
            shared = (gap[rows, None] == width) & strip.inner[strip.active]
            gains[rows] = np.maximum(gains[rows], (sides.gain[place, index] * ~shared).sum(axis=1))
    return gains


def _stands_out(own: np.ndarray, others: list[np.ndarray]) -> bool:
    """Whether a border is the odd one out, or the only vivid one."""
    if len(others) > 1 and np.ptp(others, axis=0).max() <= 16 and abs(own - others[0]).max() >= 48:
        return True
    vivid = _chroma(own) >= 50 and own.max() >= 170  # brighter than an urgent window's border
    return bool(vivid) and all(_chroma(other) <= 40 and other.max() < own.max() for other in others)


def _evenly_bordered(edges: Edges, strip: Strip, boxes: np.ndarray, gains: np.ndarray) -> np.ndarray:
    """The gains of tiles whose border has one colour all round, as it has not if a tile is a border's width off."""
    row, tile = np.nonzero((gains > 0) & strip.bordered)
    left, right, top, bottom = boxes[row, tile].T
    x, y = (np.maximum(left, 0) + np.minimum(right, edges.width)) // 2, (3 * bottom + top) // 4
    colours = edges.colours(np.stack([left, right - 1, x, x]), np.stack([y, y, top, bottom - 1]))
    inside = np.stack([left >= 0, right <= edges.width, top >= 0, bottom <= edges.height])
    even = ((abs(colours - colours[TOP]).max(axis=-1) <= 12) | ~inside).all(axis=0)
    return np.bincount(row, gains[row, tile] * even, len(boxes))


def borders(edges: Edges, strip: Strip, boxes: np.ndarray, gains: np.ndarray) -> np.ndarray:
    """What each hypothesis earns by the borders' colours: the active tile's gain again, if it stands out."""
    extra = 0.25 * _evenly_bordered(edges, strip, boxes, gains)
    if strip.active is None or not strip.bordered[strip.active]:
        return extra

    @functools.cache
    def colour(*box: int) -> np.ndarray:
        return edges.rim(np.array(box), np.array([box[LEFT] >= 0, box[RIGHT] <= edges.width, True, True]))

    own = gains[:, strip.active]
    for row in np.flatnonzero((own > 0) & (own >= 0.8 * own.max(initial=0))):
        tiles = np.flatnonzero(strip.bordered & (gains[row] > 0))
        colours = {tile: colour(*boxes[row, tile].tolist()) for tile in tiles.tolist()}
        extra[row] += own[row] * _stands_out(colours.pop(strip.active), list(colours.values()))
    return extra
