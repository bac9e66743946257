"""The straight edges of a frame, tabulated so that any rectangle's sides cost two look-ups each."""

import functools
import zlib
from typing import NamedTuple

import numpy as np

LEFT, RIGHT, TOP, BOTTOM = range(4)
SAMPLES = 135  # scan lines across the frame's shorter dimension
FAINT = 3  # the least step of a colour channel, of 255
RUN = 6  # samples in a row that make a line
LONGEST, OUTERMOST = 64, 16  # lines kept


class Sides(NamedTuple):
    """Samples along sides: how many show an edge, of those that are in the frame and uncovered."""

    hits: np.ndarray
    seen: np.ndarray

    @property
    def gain(self) -> np.ndarray:
        """An absent edge is no evidence against a window, which may have the colour of what lies behind."""
        return np.maximum(2 * self.hits - self.seen, 0)

    @property
    def observed(self) -> np.ndarray:
        return self.seen >= 3

    def reach(self, share: float) -> np.ndarray:
        return self.observed & (self.hits >= share * self.seen)


def is_edge(step: np.ndarray, before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """Shadows and wallpaper change from pixel to pixel too, but by about as much as next door."""
    return (step >= FAINT) & (step >> 1 > np.minimum(before, after))


class Lines:
    """The edges that cross scan lines. Position n is the boundary between pixels n - 1 and n."""

    def __init__(self, scans: np.ndarray, stride: int, blurred: bool) -> None:
        _, self.count, self.length = scans.shape
        self.stride = stride
        one, other = scans[..., 1:], scans[..., :-1]
        steps = np.zeros((self.count, self.length + 3), np.uint8)
        steps[:, 2:-2] = (np.maximum(one, other) - np.minimum(one, other)).max(axis=0)
        # One table of running sums holds both counts: hits in the low half, samples in the high half.
        self._table = table = np.zeros((self.count + 1, self.length + 1), np.int32)
        steps[:, 1], steps[:, -2] = steps[:, 3], steps[:, -4]
        hits = is_edge(steps[:, 1:-1], steps[:, :-2], steps[:, 2:])
        hits[:, [0, -1]] = False
        if blurred:
            # A scaled window's edge may lie a pixel off. That counts on all scan lines but every eighth.
            line = hits[1:] & hits[:-1]
            line[7::8] = False
            line[1:] &= hits[:-2]
            hits[1:, 2:-1] |= line[:, 1:-2]
            hits[1:, 1:-2] |= line[:, 2:-1]
        table[1:] = hits
        table[1:, 1:-1] |= 1 << 16
        for row in range(self.count):  # several times as fast as cumsum down the rows
            table[row + 1] += table[row]

    def cover(self, low: int, high: int, start: int, end: int) -> None:
        first, last = self._index(start), self._index(end)
        sums = self._table[:, max(low, 0) : max(high + 1, 0)]
        sums[last + 1 :] -= sums[last] - sums[first]
        sums[first + 1 : last + 1] = sums[first]

    @functools.cached_property
    def positions(self) -> np.ndarray:
        """Of the longest lines, and of the outermost, which a spreadsheet's would crowd out."""
        runs = ((np.diff(self._table[::RUN], axis=0) & 0xFFFF) == RUN).sum(axis=0)
        longest = np.argsort(-runs, kind="stable")[:LONGEST]
        lines = np.flatnonzero(runs > 2)
        return np.unique(np.r_[longest[runs[longest] > 0], lines[:OUTERMOST], lines[-OUTERMOST:]])

    def _index(self, along: np.ndarray | int) -> np.ndarray:
        first = (along + (self.stride - 1 - self.stride // 2)) // self.stride
        return np.minimum(np.maximum(first, 0), self.count)

    def packed(self, at: np.ndarray, start: np.ndarray | int, end: np.ndarray | int) -> np.ndarray:
        at, width, flat = np.minimum(np.maximum(at, 0), self.length), self.length + 1, self._table.ravel()
        return flat[self._index(end) * width + at] - flat[self._index(start) * width + at]

    def measure(self, at: np.ndarray, start: np.ndarray | int, end: np.ndarray | int) -> Sides:
        return _unpack(self.packed(at, start, end))


def _unpack(packed: np.ndarray) -> Sides:
    return Sides(packed & 0xFFFF, packed >> 16)


class Edges:
    """Boxes are arrays whose last axis is left, right, top and bottom, in physical pixels."""

    def __init__(self, frame: np.ndarray, scale: float) -> None:
        self.frame = frame
        self.height, self.width = frame.shape[:2]
        self.stride = stride = max(4, min(self.height, self.width) // SAMPLES)
        rows = np.ascontiguousarray(frame[stride // 2 :: stride].transpose(2, 0, 1))
        columns = np.stack([frame[:, stride // 2 :: stride, channel].copy().T for channel in range(3)])
        self.upright = Lines(rows, stride, scale % 1 != 0)
        self.level = Lines(np.ascontiguousarray(columns), stride, scale % 1 != 0)
        self.digest = zlib.crc32(rows.data)

    def cover(self, box: np.ndarray) -> None:
        """From now on, nothing within `box` counts as seen."""
        left, right, top, bottom = box
        self.upright.cover(left, right, top, bottom)
        self.level.cover(top, bottom, left, right)

    def sides(self, boxes: np.ndarray) -> Sides:
        left, right, top, bottom = (boxes[..., side, None] for side in range(4))
        upright = self.upright.packed(boxes[..., :TOP], top, bottom)
        return _unpack(np.concatenate([upright, self.level.packed(boxes[..., TOP:], left, right)], axis=-1))

    def colours(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        x, y = np.minimum(np.maximum(x, 0), self.width - 1), np.minimum(np.maximum(y, 0), self.height - 1)
        return self.frame[y, x].astype(np.int16)

    def level_edge_at(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Reads the pixels themselves, for places between the scan lines."""
        pixels = self.colours(x[..., None], y[..., None] + np.arange(-2, 2))
        steps = abs(np.diff(pixels, axis=-2)).max(axis=-1)
        return is_edge(steps[..., 1], steps[..., 0], steps[..., 2])

    def rim(self, box: np.ndarray, sides: np.ndarray) -> np.ndarray:
        """The median colour just inside those of the box's sides."""
        left, right, top, bottom = box.tolist()
        low, high = (min(max(x, 0), self.width - 1) for x in (left, right - 1))
        upper, lower = (min(max(y, 0), self.height - 1) for y in (top, bottom - 1))
        across, down = (
            slice(low, high + 1, (high - low) // 9 + 1),
            slice(upper, lower + 1, (lower - upper) // 9 + 1),
        )
        lines = [(down, low), (down, high), (upper, across), (lower, across)]
        pixels = np.concatenate([self.frame[lines[side]] for side in np.flatnonzero(sides)])
        return np.sort(pixels, axis=0)[len(pixels) // 2].astype(int)


def grown(boxes: np.ndarray, by: np.ndarray | int) -> np.ndarray:
    return boxes + np.asarray(by)[..., None] * np.array([-1, 1, -1, 1])
