"""niri's scrolling layout as far as IPC tells it: all but the scroll offset, the top margin and the gap."""

import itertools
from dataclasses import dataclass

import numpy as np

from ....protocol.compositor import Window

TAB_INDICATOR = 9  # its default width and gap, which `place-within-column` adds to a column's left


@dataclass
class Tile:
    windows: list[Window]  # several when they are tabs, and nothing says which is shown
    column: int
    row: int
    size: tuple[int, int]  # physical pixels, as all lengths here
    tabbed: bool
    span: int  # the column's width


class Strip:
    """Tile i of shape s lies at `(x, top) + offsets[s, i] + gap * gaps[s, i]`.

    A shape is one reading of the settings that IPC keeps to itself.
    """

    def __init__(
        self, windows: list[Window], active: int | None, scale: float, width: int, height: int, tabs: bool
    ) -> None:
        """With `tabs`, the active column is taken to be tabbed whatever its heights."""
        self.scale, self.width, self.height = scale, width, height
        self.tiles: list[Tile] = []
        # Columns whose tiles do not fill the height could as well be short tabs.
        self.doubtful: set[int] = set()
        # The active window's fellows, where they are only taken to be hidden tabs.
        self.maybe_below: list[Window] = []
        ordered = sorted(windows, key=lambda window: window.cell or (0, 0))
        for column, (_, group) in enumerate(itertools.groupby(ordered, lambda it: (it.cell or (0, 0))[0])):
            self._add(column, list(group), active, tabs)
        self.active = next((i for i, tile in enumerate(self.tiles) if tile.windows[0].id == active), None)
        self.sizes = np.array([tile.size for tile in self.tiles])
        self.columns = np.array([tile.column for tile in self.tiles])
        self.insets = np.array([self._insets(tile) for tile in self.tiles])
        self.bordered = np.asarray(self.insets.any(axis=1))
        self.maybe_maximized = np.array([self._spans_output(tile.size[0]) for tile in self.tiles])
        self.full_height = abs(self.sizes[:, 1] - height) <= 1
        # Which sides face another tile across the gap.
        same = self.columns[1:] == self.columns[:-1]
        self.inner = np.stack(
            [self.columns > 0, self.columns < self.columns[-1], np.r_[False, same], np.r_[same, False]],
            axis=1,
        )
        self.active_is_stacked = self.active is not None and bool(self.inner[self.active, 2:].any())
        self.maybe_maximized &= ~self.inner[:, 2:].any(axis=1)
        shapes = np.unique([self._shape(*it) for it in itertools.product((False, True), repeat=3)], axis=0)
        self.offsets, self.gaps = shapes[..., :2], shapes[..., 2:]

    def _spans_output(self, width: int) -> bool:
        """Less a side bar, if there is one."""
        return 0.9 * self.width < width <= self.width + 1

    def _physical(self, pair: tuple[float, float]) -> tuple[int, int]:
        return int(pair[0] * self.scale + 0.5), int(pair[1] * self.scale + 0.5)

    def _add(self, column: int, windows: list[Window], active: int | None, tabs: bool) -> None:
        sizes = [self._physical(window.tile_size) for window in windows]
        span, heights = max(width for width, _ in sizes), [height for _, height in sizes]
        # A hidden tab may keep the size it had before, so one tall window is enough.
        tabbed = len(windows) > 1 and max(heights) > 0.75 * self.height and sum(heights) > 1.1 * self.height
        doubtful = len(windows) > 1 and not 0.75 * self.height < sum(heights) <= self.height + len(windows)
        shown = [window for window in windows if window.id == active]
        if tabbed or (tabs and shown and len(windows) > 1):
            if not tabbed:
                self.maybe_below = [window for window in windows if window.id != active]
            size = self._physical(shown[0].tile_size) if shown else (span, max(heights))
            self.tiles.append(Tile(shown or windows, column, 0, size, True, span))
            return
        if doubtful:
            self.doubtful.add(column)
        for row, window in enumerate(windows):
            self.tiles.append(Tile([window], column, row, sizes[row], False, span))

    def _insets(self, tile: Tile) -> tuple[int, int, int, int]:
        x, y = self._physical(tile.windows[0].offset_in_tile)
        return x, -x, y, -y

    def _shape(self, centred: bool, indicators: bool, maximized: bool) -> list[tuple[int, int, int, int]]:
        shape, x = [], 0
        for column, group in itertools.groupby(self.tiles, lambda tile: tile.column):
            tiles, y = list(group), 0
            width = tiles[0].span
            x += round(TAB_INDICATOR * self.scale) * (indicators and tiles[0].tabbed)
            # A window maximized to the edges has no gap above it.
            raised = maximized and len(tiles) == 1 and self._spans_output(width) and len(self.tiles) > 1
            for tile in tiles:
                shape.append((x + centred * (width - tile.size[0]) // 2, y, column, tile.row - raised))
                y += tile.size[1]
            x += width
        return shape

    def boxes(self, shape: np.ndarray, x: np.ndarray, top: np.ndarray, gap: np.ndarray) -> np.ndarray:
        """Every tile's box under each hypothesis."""
        corners = (
            np.stack([x, top], axis=1)[:, None] + self.offsets[shape] + gap[:, None, None] * self.gaps[shape]
        )
        corners[:, self.full_height, 1] = 0
        return np.stack([corners, corners + self.sizes], axis=-1).reshape(len(x), len(self.tiles), 4)

    @property
    def stack_fills_height(self) -> bool:
        """Which leaves no room for gaps."""
        heights, counts = np.bincount(self.columns, self.sizes[:, 1]), np.bincount(self.columns)
        return bool(((counts > 1) & (abs(heights - self.height) <= 1)).any())

    @property
    def gapless(self) -> bool:
        """Whether a column is a simple share of the output's width, as no gap, strut or side bar would let it."""
        shares = np.array([1 / 4, 1 / 3, 1 / 2, 2 / 3, 3 / 4])
        return bool((abs(self.sizes[:, :1] - shares * self.width) <= self.scale).any())
