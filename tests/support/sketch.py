"""Frames drawn by niri's layout rules, for tests of `locate` that run without niri."""

from dataclasses import dataclass, field

import numpy as np

from cuctl.protocol.compositor import Desktop, Output, Window, Workspace
from cuctl.protocol.geometry import Rect
from cuctl.workers.capture.locate import locate

RING, ACTIVE, INACTIVE = (0x7F, 0xC8, 0xFF), (0xFF, 0xC8, 0x7F), (0x50, 0x50, 0x50)


@dataclass
class Sketch:
    """Lengths are physical pixels. Windows are numbered from 1, column by column, and floating ones last."""

    columns: list[tuple[float, int]]  # a share of the width, and how many tiles
    active: int = 1
    left: int | None = None  # of the active column; by default a gap from the edge
    size: tuple[int, int] = (1280, 720)
    scale: float = 1
    gap: int = 16
    bar: int = 0
    ring: int = 4
    border: int = 0
    tabbed: bool = False
    paper: tuple = (246, 245, 244)
    behind: object = (64, 64, 64)
    lines: tuple[int, ...] = ()  # within each window, from its left
    floating: list[tuple[int, int, int, int]] = field(default_factory=list)

    def __post_init__(self):
        (width, height), gap, x = self.size, self.gap, 0
        tiles = []
        for column, (share, count) in enumerate(self.columns, 1):
            rows = 1 if self.tabbed else count
            wide, high = int((width - gap) * share) - gap, (height - self.bar - gap) // rows - gap
            tiles += [
                ((column, n + 1), x, self.bar + gap + n % rows * (high + gap), wide, high)
                for n in range(count)
            ]
            x += wide + gap
        anchor = tiles[self.active - 1] if self.active <= len(tiles) else tiles[0]
        shift = (gap if self.left is None else self.left) - anchor[1]
        tiles = [(cell, x + shift, *rest) for cell, x, *rest in tiles] + [(None, *it) for it in self.floating]
        self.frame = np.empty((height, width, 3), np.uint8)
        self.frame[:] = self.behind
        self.truth, windows = {}, {}
        for id, (cell, *box) in sorted(
            enumerate(tiles, 1), key=lambda it: (not it[1][0], it[0] == self.active)
        ):
            x, y, wide, high = (length / self.scale for length in box)
            inset = self.border / self.scale
            own = Rect(x + inset, y + inset, wide - 2 * inset, high - 2 * inset)
            windows[id] = Window(
                id=id, workspace=1, floating=not cell, cell=cell, size=own[2:], tile_size=(wide, high),
                offset_in_tile=(inset, inset), tile_position=None if cell else (x, y),
            )  # fmt: skip
            shown_tab = anchor[0][1] if cell and cell[0] == anchor[0][0] else 1
            if not (cell and self.tabbed and cell[1] != shown_tab):
                self._draw(id, *box)
                self.truth[id] = own
        self.frame[: self.bar] = (20, 22, 30)
        self.output = Output(
            name="out", rect=Rect(0, 0, width // self.scale, height // self.scale), mode=self.size,
            scale=self.scale, transform="Normal",
        )  # fmt: skip
        space = Workspace(id=1, index=1, output="out", active=True, active_window=self.active)
        self.desktop = Desktop(
            compositor="niri", version="26.04", pid=1, stream="s", windows=windows, workspaces={1: space},
            outputs={"out": self.output}, focused=self.active,
        )  # fmt: skip

    def fill(self, colour, x, y, wide, high, inset=0):
        rows, columns = (
            slice(max(at + inset, 0), max(at + n - inset, 0)) for at, n in ((y, high), (x, wide))
        )
        self.frame[rows, columns] = colour

    def _draw(self, id, x, y, wide, high):
        if id == self.active:
            self.fill(RING, x, y, wide, high, -self.ring)
        self.fill(ACTIVE if id == self.active else INACTIVE, x, y, wide, high)
        self.fill(self.paper, x, y, wide, high, self.border)
        for line in self.lines:
            if self.border < line < wide - self.border:
                self.fill((150, 150, 150), x + line, y + self.border, 1, high - 2 * self.border)

    def locate(self):
        return locate(self.frame, self.desktop, self.output)


def errors(scene, truth, output, slack=1.0):
    """What the scene says that is not so, given the rectangles of the windows that are drawn."""
    found = []
    for id, (x, y, width, height) in truth.items():
        seen = max(x, 0), max(y, 0), min(x + width, output.rect.width), min(y + height, output.rect.height)
        if id in scene.placed:
            if max(abs(scene.placed[id].x - x), abs(scene.placed[id].y - y)) > slack:
                found.append(f"{id} is at {x:.1f},{y:.1f}, not {scene.placed[id]}")
        elif seen[2] - seen[0] > 24:
            area = scene.unsure.get(id, Rect(0, 0, 0, 0))
            spare = (
                seen[0] - area.x,
                seen[1] - area.y,
                area.x + area.width - seen[2],
                area.y + area.height - seen[3],
            )
            if min(spare) < -slack:
                found.append(f"{id} is at {x:.1f},{y:.1f}, outside {area}")
    return found
