"""Whether two frames show the same, give or take a caret, a clock or a spinner."""

import math

import numpy as np

from ...protocol.compositor import Output
from ...protocol.geometry import OutputPoint

CELL = 16  # logical pixels
NOISE = 6  # of 255
SMALL_CELLS = 30  # a 48 px spinner, a clock and a caret together
NEAR_CELLS = 6
SAMPLE = 4  # pixels between those that a thumbnail keeps


def _changed_cells(changed: np.ndarray, cell: int) -> np.ndarray:
    rows, columns = (edge // cell for edge in changed.shape)
    bands = changed[: rows * cell, : columns * cell].reshape(rows, cell, -1).max(axis=1)
    return bands.reshape(rows, columns, cell).max(axis=2)


def _differs(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return np.maximum(one, other) - np.minimum(one, other) > NOISE


def brightness(frame: np.ndarray) -> np.ndarray:
    """Green stands for it. Every column is kept, so that a scroll of one pixel shows."""
    return np.ascontiguousarray(frame[::2, :, 1])


def still(before: np.ndarray, after: np.ndarray, scale: float) -> bool:
    """Takes two results of `brightness`."""
    if before.shape != after.shape:
        return False
    changed = _differs(before, after)
    changed = changed[:, 0:-1:2] | changed[:, 1::2]
    return int(_changed_cells(changed, math.ceil(CELL * scale / 2)).sum()) <= SMALL_CELLS


def _samples(frame: np.ndarray, output: Output) -> np.ndarray:
    """At fractional scales grim's frame can be a pixel short of the real one."""
    rows, columns = (
        int(edge * output.scale) // SAMPLE - 1 for edge in (output.area.height, output.area.width)
    )
    return frame[::SAMPLE, ::SAMPLE, 1][:rows, :columns]


def thumbnail(frame: np.ndarray, output: Output) -> bytes:
    return _samples(frame, output).tobytes()


def resembles(then: bytes, frame: np.ndarray, output: Output, point: OutputPoint) -> bool:
    """A view that has scrolled changes cells all along the windows' edges; typing and hovering do not."""
    now = _samples(frame, output)
    if now.size != len(then):
        return False
    cell = math.ceil(CELL * output.scale / SAMPLE)
    changed = _changed_cells(_differs(np.frombuffer(then, np.uint8).reshape(now.shape), now), cell)
    column, row = (int(edge * output.scale / SAMPLE / cell) for edge in point)
    near = changed[
        max(row - NEAR_CELLS, 0) : row + NEAR_CELLS + 1, max(column - NEAR_CELLS, 0) : column + NEAR_CELLS + 1
    ]
    return bool(changed.mean(axis=0).max() < 0.5 and changed.mean() < 0.1 and near.mean() < 0.5)
