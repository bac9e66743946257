"""What the best hypotheses prove. A tile is placed only if it shows its own edges and no rival moves it."""

import math
from typing import NamedTuple

import numpy as np

from .edges import BOTTOM, LEFT, RIGHT, SAMPLES, TOP, Edges, Sides, grown
from .search import NARROW_GAP, TIGHT, Hypotheses
from .strip import Strip

MARGIN = 12  # samples of edge by which a hypothesis must lose to be dismissed
SLIVER = 24  # logical pixels
PRESENT, CLEAR, UNBROKEN = 0.55, 0.8, 0.9  # shares of a side that show an edge


class Verdict(NamedTuple):
    """Boxes by tile. A tile in neither table is out of view."""

    placed: dict[int, np.ndarray]
    within: dict[int, np.ndarray]


def _rivals(found: Hypotheses, pool: np.ndarray) -> np.ndarray:
    """The rows that the frame cannot tell from the best one, best first."""
    rows = np.flatnonzero(pool)
    rows = rows[np.argsort(-found.score[rows], kind="stable")]
    rows = rows[found.score[rows] >= found.score[rows[0]] - MARGIN]
    # A view in motion is hardly ever caught exactly in line, but every scroll lingers just short of its end.
    if (found.resting & found.aligned)[rows].any():
        return rows[(found.resting | found.arriving)[rows]]
    return rows


def _other_gaps(strip: Strip, found: Hypotheses, rows: np.ndarray) -> np.ndarray:
    """Adds the rivals that differ in the gap alone, and lose by one side at most, which a ring may hide."""
    best = rows[0]
    if strip.active is None or found.gap[best] > 2 * TIGHT * strip.scale:
        return rows
    near = (found.boxes[:, strip.active] == found.boxes[best, strip.active]).all(axis=1)
    near &= (found.gap <= 2 * TIGHT * strip.scale) & (found.score >= found.score[best] - 1.25 * SAMPLES)
    near &= abs(found.gap - found.gap[best]) > 1
    return np.union1d(rows, np.flatnonzero(near))


class _Reading:
    """One hypothesis, side by side."""

    def __init__(self, edges: Edges, strip: Strip, found: Hypotheses, row: int) -> None:
        self.edges, self.strip = edges, strip
        self.boxes, self.gap = found.boxes[row], int(found.gap[row])
        self.resting, self.aligned = bool(found.resting[row]), bool(found.aligned[row])
        self.sides = sides = Sides(found.sides.hits[row], found.sides.seen[row])
        self.tight = self.gap <= TIGHT * strip.scale
        self.bare = bool(found.bare[row])
        self.visible = (self.boxes[:, RIGHT] > 0) & (self.boxes[:, LEFT] < strip.width)
        self.present = sides.reach(PRESENT)
        self.flush = abs(self.boxes - (0, strip.width, 0, strip.height)) <= 1
        # Windows of one colour that touch show no seam.
        self.seamless = sides.observed & ~self.present & strip.inner & (self.gap == 0)
        self.missing = sides.observed & ~self.present & ~self.seamless
        self.known = self.present | self.flush
        # A menu may hide one side.
        self.fits = self.visible & (~self.missing.any(axis=1) | (sides.reach(CLEAR).sum(axis=1) == 3))

    def _has_stray_lines(self) -> bool:
        """Whether windows hold full-height lines of their own, any of which could pass for a seam."""
        lines = self.edges.upright.positions
        lines = lines[abs(lines[:, None] - self.boxes[:, :TOP].ravel()).min(axis=1) > 2 * self.strip.scale]
        top, bottom = self.boxes[self.visible, TOP].min(), self.boxes[self.visible, BOTTOM].max()
        return bool(self.edges.upright.measure(lines, top, bottom).reach(UNBROKEN).any())

    def anchored(self, still: bool) -> bool:
        """Whether some tile is so plainly there that the strip must be too."""
        solid = self.fits & (self.known.sum(axis=1) >= 3)
        upright = self.present[:, :TOP].sum(axis=1)
        active = self.strip.active
        # A window that fills the view shows no upright edge, so it would look the same in motion.
        if still and active is not None and self.resting and self.boxes[active, LEFT] == 0:
            wide = self.boxes[active, RIGHT] >= self.strip.width - 1
            if wide and self.fits[active] and self.known[active, TOP:].all():
                certain = self.flush[active, RIGHT] or self.strip.gapless or not self.bare
                return bool(certain) or not self._has_stray_lines()
        touching = self.gap < NARROW_GAP and self.strip.columns[-1] > 0
        if (self.tight and not self.resting) or (touching and not (still or self.aligned)):
            return False  # one side of a ring could be either tile's
        if not self.bare:
            seen = self.present.sum(axis=1) >= (1 if self.resting else 3)
            return bool((solid & (upright > 0) & seen).any())
        unbroken = self.sides.reach(UNBROKEN)[:, :TOP]
        if not (
            self.resting
            and self.gap == 0
            and solid.any()
            and (unbroken == self.sides.observed[:, :TOP]).all()
        ):
            return False
        return self.aligned and bool((solid & (upright > 0)).any()) and not self._has_stray_lines()

    def confirmed(self) -> np.ndarray:
        upright, level = (self.known | self.seamless).reshape(-1, 2, 2).any(axis=2).T
        sure = self.fits & upright & level
        # Short tabs look like a stack of which only the first tile shows.
        for column in np.unique(self.strip.columns[self.strip.inner[:, TOP]]):
            tiles = self.strip.columns == column
            sure[tiles] &= (self.fits | ~self.visible)[tiles].all()
            if column in self.strip.doubtful:
                sure[tiles] &= (self.present[tiles].sum(axis=1) >= 2).all() and not self.seamless[
                    tiles, TOP:
                ].any()
        return sure


def judge(edges: Edges, strip: Strip, found: Hypotheses, still: np.ndarray | None = None) -> Verdict:
    """With `still`, nothing is moving and the truth is among the rows that it selects."""
    pool = np.ones_like(found.resting) if still is None else still
    whole = np.array([0, strip.width, 0, strip.height])
    verdict, nothing = (Verdict({}, dict.fromkeys(range(len(strip.tiles)), whole)) for _ in range(2))
    if not pool.any():
        return nothing
    rows = _rivals(found, pool)
    best = _Reading(edges, strip, found, rows[0])
    # The view can scroll without an event, so the frame may belie a caller who takes it to be still.
    belied = found.score[found.ringed & ~found.resting].max(initial=0) > found.score[rows[0]] + SAMPLES / 2
    if belied or not best.anchored(still is not None):
        return nothing
    sure = best.confirmed()
    # Across so narrow a gap, a ring's or a border's edge can pass for a neighbour's own.
    leeway = round(TIGHT * strip.scale) * best.tight
    if leeway:
        sure &= best.known.all(axis=1) | (np.arange(len(sure)) == strip.active)
    # A tile that is not where it belongs is on its way somewhere, and others may be too.
    broad = (
        np.minimum(best.boxes[:, RIGHT], strip.width) - np.maximum(best.boxes[:, LEFT], 0) > 64 * strip.scale
    )
    orderly = not (broad & ~best.fits & (best.missing.sum(axis=1) >= 2)).any()
    wider = _other_gaps(strip, found, rows)
    for tile in range(len(strip.tiles)):
        among = rows if tile == strip.active else wider
        boxes = found.boxes[among, tile]
        low, high = boxes.min(axis=0), boxes.max(axis=0)
        if sure[tile] and (high - low).max() <= 2 * math.floor(strip.scale):
            verdict.placed[tile] = best.boxes[tile] if (high - low).max() < 2 else (low + high) // 2
            del verdict.within[tile]
        elif orderly:
            shown = np.minimum(boxes[:, RIGHT], strip.width) - np.maximum(boxes[:, LEFT], 0)
            # Any margin could hold a sliver of a neighbour with the wallpaper's colour, were the gap narrower.
            fancied = (shown <= SLIVER * strip.scale) & ~found.sides.hits[among, tile, TOP:].any(axis=1)
            boxes = boxes[(shown > 0) & (best.visible[tile] | ~fancied)]
            if not len(boxes):
                del verdict.within[tile]
                continue
            low, high = boxes.min(axis=0), boxes.max(axis=0)
            area = grown(np.array([low[LEFT], high[RIGHT], low[TOP], high[BOTTOM]]), leeway)
            if strip.inner[tile, TOP:].any() or best.missing[tile].any():
                area[TOP:] = whole[TOP:]
            verdict.within[tile] = area
    # In motion, only the active tile tells which column is which.
    return nothing if still is None and strip.active not in (None, *verdict.placed) else verdict


def judge_centred(edges: Edges, strip: Strip, found: Hypotheses) -> Verdict:
    """The verdict if niri has centred the active column."""
    assert strip.active is not None
    left = found.boxes[:, strip.active, LEFT]
    width = strip.sizes[strip.active, 0]
    off = abs(left - max(strip.width - width, 0) / 2)
    # Side bars and struts move the centre, though not as far as the next column.
    near = found.resting & (off < width / 4)
    exact = np.flatnonzero(found.resting & (off <= 1))
    if len(exact):
        rows = exact[found.score[exact] >= found.score[exact].max() - MARGIN]
        best = _Reading(edges, strip, found, rows[found.score[rows].argmax()])
        agreed = np.ptp(found.boxes[rows, strip.active], axis=0).max() <= 2
        if best.bare and agreed and strip.gapless and best.confirmed()[strip.active]:
            # No seam need show: without gaps, struts or side bars, the rest follows from the centre.
            areas = {int(tile): best.boxes[tile] for tile in np.flatnonzero(best.visible)}
            return Verdict({strip.active: areas.pop(strip.active)}, areas)
    return judge(edges, strip, found, near)
