"""Checking floating windows against the frame: IPC tells where one is going, not how far it has come."""

import numpy as np

from .edges import BOTTOM, LEFT, RIGHT, TOP, Edges, Sides
from .verdict import CLEAR, PRESENT


def has_arrived(edges: Edges, box: np.ndarray) -> bool:
    present = edges.sides(box).reach(PRESENT)
    return bool(present[:TOP].any() and present[TOP:].any())


def lies_above(edges: Edges, box: np.ndarray, other: np.ndarray) -> bool:
    """Whether its sides cross the other window, while the other's do not cross it."""
    shared = np.where([True, False, True, False], np.maximum(box, other), np.minimum(box, other))
    if shared[LEFT] >= shared[RIGHT] or shared[TOP] >= shared[BOTTOM]:
        return False
    sides = edges.sides(shared)
    own, others = (
        Sides(sides.hits[crossing].sum(), sides.seen[crossing].sum())
        for crossing in (shared != other, shared != box)
    )
    return bool(own.reach(CLEAR) and not others.reach(PRESENT))
