"""Hypotheses about where a strip lies, each scored by the length of edge that it explains."""

from dataclasses import dataclass

import numpy as np

from .edges import BOTTOM, LEFT, RIGHT, SAMPLES, TOP, Edges, Sides, grown
from .focus import WIDEST_RING, borders, rings
from .strip import Strip

WIDEST_GAP = 96  # logical pixels
NARROW_GAP = 4  # physical pixels: less leaves no room to look into
TIGHT = 4  # logical pixels: a gap that a focus ring fills
SEEDS = 8  # for each size of tile
FINALISTS = 64


@dataclass
class Hypotheses:
    """One row each."""

    boxes: np.ndarray  # of every tile
    gap: np.ndarray
    sides: Sides  # of every tile, or of the window within its border if those show better
    score: np.ndarray
    ringed: np.ndarray  # the active tile wears a focus ring
    bare: np.ndarray  # no gap, ring or border sets the tiles apart
    resting: np.ndarray  # niri could leave the view there
    arriving: np.ndarray  # the active column is no more than a ring's width from being in view
    aligned: np.ndarray  # a column meets the output's edge or centre, as it does after most scrolls


def _seeds(edges: Edges, strip: Strip, tile: int) -> np.ndarray:
    """The boxes that suit one tile best, taken alone."""
    (width, height), insets = strip.sizes[tile], strip.insets[tile]
    usual = np.array([0, edges.width - width, (edges.width - width) // 2])
    upright, level = edges.upright.positions, edges.level.positions
    xs = np.unique(np.r_[usual, upright - insets[0], upright - width - insets[1]])
    ys = np.unique(np.r_[0, edges.height - height, level - insets[2], level - height - insets[3]])
    ys = ys[(ys >= 0) & (ys <= max(edges.height - height + 1, edges.height // 8))]
    gain = np.zeros((len(xs), len(ys)), int)
    for left, right, top, bottom in {(0, 0, 0, 0), tuple(insets)}:
        left, right, top, bottom = (
            xs[:, None] + left,
            xs[:, None] + width + right,
            ys + top,
            ys + height + bottom,
        )
        gain += sum(edges.upright.measure(at, top, bottom).gain for at in (left, right))
        gain += sum(edges.level.measure(at, left, right).gain for at in (top, bottom))
    best = np.argsort(-gain, axis=None, kind="stable")[:SEEDS]
    x, y = xs[best // len(ys)], ys[best % len(ys)]
    # Without gaps a window may show no edge at all, so the usual places always take part.
    rows = np.argsort(-gain[np.searchsorted(xs, usual)], axis=1, kind="stable")[:, :2]
    x = np.r_[x, np.repeat(usual, rows.shape[1]), usual, usual]
    y = np.r_[y, ys[rows].ravel(), [0] * 3, [max(edges.height - height, 0)] * 3]
    return np.stack([x, x + width, y, y + height], axis=1)


def _gaps(edges: Edges, strip: Strip, seeds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of a seed and a gap: the distances from it to other edges and to the frame's."""
    gaps = np.arange(round(WIDEST_GAP * strip.scale) + 1)
    boxes = seeds[:, None]
    upright = edges.upright.measure(grown(boxes, gaps)[..., :TOP], boxes[..., 2:3], boxes[..., 3:4])
    level = edges.level.measure(grown(boxes, gaps)[..., TOP:], boxes[..., 0:1], boxes[..., 1:2])
    likely = np.zeros((len(seeds), len(gaps)), bool)
    for sides in (upright, level):
        typical = sides.hits.mean(axis=1, keepdims=True)
        likely |= (sides.reach(0.7) | (sides.hits > 2 * typical + 6)).any(axis=-1)
    for margin in (seeds[:, LEFT], edges.width - seeds[:, RIGHT], seeds[:, TOP], seeds[:, 0] * 0):
        likely |= gaps == margin[:, None]
    seed, gap = np.nonzero(likely)
    return seed, gap


def _propose(edges: Edges, strip: Strip) -> tuple[np.ndarray, np.ndarray]:
    found = []
    for size in np.unique(strip.sizes, axis=0):
        alike = np.flatnonzero((strip.sizes == size).all(axis=1))
        seeds = _seeds(edges, strip, int(alike[0]))
        seed, gap = _gaps(edges, strip, seeds)
        for shape in range(len(strip.offsets)):
            within = strip.offsets[shape, alike, None] + gap[:, None] * strip.gaps[shape, alike, None]
            x, top = (seeds[seed][:, [LEFT, TOP]] - within).reshape(-1, 2).T
            found.append(np.stack([np.full_like(x, shape), x, top, np.tile(gap, len(alike))]))
    rows = np.concatenate(found, axis=1)
    rows = rows[:, (rows[2] >= 0) & (rows[2] <= edges.height // 3)]
    _, distinct = np.unique(((rows[1] * 8 + rows[0]) * 4096 + rows[2]) * 4096 + rows[3], return_index=True)
    shape, x, top, gap = rows[:, distinct]
    boxes = strip.boxes(shape, x, top, gap)
    possible = (boxes[..., TOP] >= 0).all(axis=1)
    return boxes[possible], gap[possible]


def _touching(strip: Strip, boxes: np.ndarray, gap: np.ndarray) -> np.ndarray:
    """Whether tiles touch, or may: a column that reaches the frame's top or bottom shows no gap there."""
    reaching = (boxes[..., TOP] == 0) | (abs(boxes[..., BOTTOM] - strip.height) <= 1)
    visible = (boxes[..., RIGHT] > 0) & (boxes[..., LEFT] < strip.width)
    return (gap < NARROW_GAP) | (reaching & visible & ~strip.maybe_maximized).any(axis=1)


def _measure(edges: Edges, strip: Strip, boxes: np.ndarray, gap: np.ndarray) -> tuple[Sides, np.ndarray]:
    """Every tile's sides, and what each gains."""
    row, tile = np.nonzero((boxes[..., RIGHT] > 0) & (boxes[..., LEFT] < edges.width))
    shown = boxes[row, tile]
    sides = edges.sides(shown)
    gain = sides.gain
    if strip.bordered.any():
        within = edges.sides(shown + strip.insets[tile])
        gain += within.gain * strip.bordered[tile, None]
        sides = Sides(*np.where((within.hits > sides.hits) | (sides.seen == 0), within, sides))
    # A tile that shows no edge may just have the colour of what lies behind, and costs nothing.
    # One that shows only some has borrowed them, unless a menu hides one side.
    lacking = (sides.hits < 0.35 * sides.seen) & ~(strip.inner[tile] & (gap[row, None] == 0))
    weight = np.where(lacking.any(axis=1), 0.6 * (sides.reach(0.8).sum(axis=1) == 3), 1)
    weight *= np.minimum(shown[:, RIGHT], edges.width) - np.maximum(shown[:, LEFT], 0) >= edges.stride
    weight *= np.where(shown[:, BOTTOM] > edges.height + 1, 0.3, 1)  # only a minimum size does that
    everywhere: np.ndarray = np.zeros((2, *boxes.shape), np.int32)
    gains = np.zeros(boxes.shape, np.float32)
    everywhere[:, row, tile], gains[row, tile] = sides, gain * weight[:, None]
    return Sides(everywhere[0], everywhere[1]), gains


def _score(
    edges: Edges, strip: Strip, boxes: np.ndarray, gains: np.ndarray, touching: np.ndarray
) -> np.ndarray:
    """The sum of the gains. Where tiles touch, an edge that several share counts once."""
    score = gains.sum(axis=(1, 2))
    boxes, gains = boxes[touching], gains[touching]
    columns = np.add.reduceat(gains, np.flatnonzero(~strip.inner[:, TOP]), axis=1)
    twice = np.minimum(columns[:, :-1, RIGHT], columns[:, 1:, LEFT]).sum(axis=1)
    twice += (np.minimum(gains[:, :-1, BOTTOM], gains[:, 1:, TOP]) * strip.inner[1:, TOP]).sum(axis=1)
    # A bar's edge shows how high the tiles are, but not how far along it they reach.
    across = edges.level.measure(np.arange(edges.height + 1), 0, edges.width)
    bars = across.gain * across.reach(0.9)
    for side in (TOP, BOTTOM):
        bar = (
            bars[np.clip(boxes[..., side], 0, edges.height)] * (gains[..., side] > 0) * ~strip.inner[:, side]
        )
        bar *= boxes[..., BOTTOM] <= edges.height + 1
        twice += (gains[..., side] * (bar > 0)).sum(axis=1) - bar.max(axis=1) * (1 + strip.bordered.any())
    score[touching] -= twice
    return score


def _cuts_a_window(edges: Edges, strip: Strip, boxes: np.ndarray, gap: np.ndarray) -> np.ndarray:
    """Whether a partly visible tile begins at a line inside a window, whose top and bottom run on past it."""
    left, right = boxes[..., LEFT], boxes[..., RIGHT]
    leaves_right = (left > NARROW_GAP) & (left < edges.width) & (right >= edges.width)
    leaves_left = (right < edges.width - NARROW_GAP) & (right > 0) & (left <= 0)
    alone = ~strip.inner[:, TOP:].any(axis=1)  # between stacked tiles, a neighbour's ring runs on too
    row, tile = np.nonzero((leaves_left | leaves_right) & alone & (gap[:, None] >= NARROW_GAP))
    past = np.arange(1, NARROW_GAP)
    x = np.where(
        leaves_right[row, tile, None], left[row, tile, None] - 1 - past, right[row, tile, None] + past
    )
    y = boxes[row, tile, TOP:]
    runs_on = np.asarray(edges.level_edge_at(*np.broadcast_arrays(x[:, None], y[..., None])).all(axis=-1))
    unseen = (y <= 0) | (y >= edges.height)
    return np.bincount(row, (runs_on | unseen).all(axis=1) & runs_on.any(axis=1), len(boxes)) > 0


def _resting(strip: Strip, boxes: np.ndarray, touching: np.ndarray) -> np.ndarray:
    """niri brings the active column wholly into view, or its left side if it is too wide."""
    if strip.active is None:
        return np.ones(len(boxes), bool)
    left, right = boxes[:, strip.active, LEFT], boxes[:, strip.active, RIGHT]
    width = strip.sizes[strip.active, 0]
    if abs(width - strip.width) <= 1:
        return left == 0
    if width > strip.width and strip.gapless:
        return (left == 0) | (~touching & (left > 0) & (left < strip.width / 8))
    limit = strip.width + (strip.scale % 1 != 0)  # at such a scale, niri rounds the output's size up
    return (left >= 0) & ((right <= limit) | ((width > 0.8 * strip.width) & (left < strip.width / 8)))


def _arriving(strip: Strip, boxes: np.ndarray) -> np.ndarray:
    """There, the ring on one side of a column passes for that on the other side of the next."""
    if strip.active is None:
        return np.zeros(len(boxes), bool)
    left, right = boxes[:, strip.active, :TOP].T
    return np.maximum(-left, right - strip.width) <= WIDEST_RING * strip.scale


def _misalignment(strip: Strip, boxes: np.ndarray, gap: np.ndarray) -> np.ndarray:
    """How far the nearest column is from meeting the output's edge or centre."""
    left, right, gap = boxes[..., LEFT], strip.width - boxes[..., RIGHT], gap[:, None]
    return abs(np.array([left, left - gap, right, right - gap, (left - right) // 2])).min(axis=(0, 2))


def _implausibility(strip: Strip, boxes: np.ndarray, gap: np.ndarray, touching: np.ndarray) -> np.ndarray:
    """Handicaps for hypotheses that live off the lines within windows."""
    # Margins above and below are most likely the gap, and then tiles do not touch.
    margins = np.minimum(boxes[..., TOP], strip.height - boxes[..., BOTTOM])
    margin = margins[:, strip.sizes[:, 0] != strip.width].min(axis=1, initial=strip.height)
    handicap = 1.25 * SAMPLES * ((gap < NARROW_GAP) & (margin > gap + 2) & (margin < strip.height))
    if strip.gapless:
        handicap = 10.0 * SAMPLES * (touching & (gap > 0))
    if strip.stack_fills_height:
        handicap += 10 * SAMPLES * (gap > 0)
    if strip.active is not None and strip.sizes[strip.active, 0] >= strip.width:
        # No strut is as narrow as a toolkit's own frame.
        left = boxes[:, strip.active, LEFT]
        handicap += 10 * SAMPLES * ((left > 0) & (left <= 6 * strip.scale))
    overhang = boxes[..., BOTTOM].max(axis=1) - strip.height
    return handicap + 2 * SAMPLES * ((overhang > 1) & (overhang <= TIGHT * strip.scale))


def search(edges: Edges, strip: Strip) -> Hypotheses:
    boxes, gap = _propose(edges, strip)
    sides, gains = _measure(edges, strip, boxes, gap)
    touching = _touching(strip, boxes, gap)
    resting = _resting(strip, boxes, touching)
    # Of equals, prefer the hypothesis that predicts fewest edges which are not there.
    score = _score(edges, strip, boxes, gains, touching) - 0.005 * (sides.seen - sides.hits).sum(axis=(1, 2))
    score -= _implausibility(strip, boxes, gap, touching)
    order = np.argsort(-score, kind="stable")
    kept = [order[: 2 * FINALISTS], order[resting[order]][:FINALISTS]]
    if strip.active is not None:
        left, right = boxes[order, strip.active, :TOP].T
        for usual in (left == 0, abs(left + right - strip.width) <= 2):
            kept.append(order[usual][: FINALISTS // 4])
    rows = np.unique(np.concatenate(kept))
    rows = rows[~_cuts_a_window(edges, strip, boxes[rows], gap[rows])]
    boxes, gap, score = boxes[rows], gap[rows], score[rows]
    ring = rings(edges, strip, boxes, gap)
    off = _misalignment(strip, boxes, gap)
    sides = Sides(sides.hits[rows], sides.seen[rows])
    score += ring + borders(edges, strip, boxes, gains[rows].sum(axis=-1))
    # Across a narrow gap, a ring's and a frame's edges lead a fit a few pixels out of line.
    in_line = score[(off <= 1) & resting[rows]].max(initial=0)
    led_astray = (gap <= TIGHT * strip.scale) & (off > 1) & (off <= 2 * TIGHT * strip.scale)
    score = np.where(led_astray & (in_line >= 0.6 * score), np.minimum(score, in_line), score)
    bare = touching[rows] & (ring == 0) & ~strip.bordered.any()
    return Hypotheses(
        boxes, gap, sides, score, ring > 0, bare, resting[rows], _arriving(strip, boxes), off <= 1
    )
