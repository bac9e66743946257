"""The desktop as the compositor describes it, and the requests of the compositor worker."""

from typing import Any, ClassVar, Literal

from .geometry import Rect, Transform, turns_sideways
from .messages import Done, M, Message, Model, Request


class Window(Model):
    """Lengths are logical pixels. The size excludes client-side shadows and the compositor's border."""

    id: int
    app_id: str = ""
    title: str = ""
    pid: int | None = None
    workspace: int | None = None  # a Workspace.id
    floating: bool = False
    size: tuple[float, float] = (0, 0)
    tile_size: tuple[float, float] = (0, 0)  # with the border
    offset_in_tile: tuple[float, float] = (0, 0)
    # The tile's corner on its output. niri 26.04 gives it for floating windows only, covered ones too.
    tile_position: tuple[float, float] | None = None
    cell: tuple[int, int] | None = None  # niri: column and row in the scrolling layout, from 1
    hidden: bool = False  # sway: behind a tab or a fullscreen window. niri does not say.


class Workspace(Model):
    id: int
    index: int  # on its output, from 1
    name: str | None = None
    output: str | None = None
    active: bool = False  # the one its output shows
    focused: bool = False
    active_window: int | None = None


class Output(Model):
    name: str
    rect: Rect  # in the layout; the size is rounded down at fractional scales
    mode: tuple[int, int]  # physical pixels, in panel orientation
    scale: float
    transform: Transform  # niri's names; rotation is counter-clockwise, as in wl_output

    @property
    def area(self) -> Rect:
        """All of it, in its own logical pixels, unrounded."""
        width, height = self.mode[::-1] if turns_sideways(self.transform) else self.mode
        return Rect(0, 0, width / self.scale, height / self.scale)


class Layer(Model):
    namespace: str
    output: str
    layer: str  # Background, Bottom, Top or Overlay
    keyboard: str  # None, Exclusive or OnDemand


class Desktop(Message):
    compositor: Literal["niri", "sway"]
    version: str
    pid: int  # the compositor's
    stream: str | None  # names one unbroken event stream; None while there is none
    windows: dict[int, Window]
    workspaces: dict[int, Workspace]
    outputs: dict[str, Output]  # those that are enabled
    layers: list[Layer] = []
    focused: int | None = None
    overview: bool = False
    # niri's events come when an animation starts. Times are on CLOCK_MONOTONIC.
    moved_at: float = 0  # of the last event that can start one
    fading: list[str] = []  # app ids of windows that closed a moment ago, and may still be drawn

    @property
    def focused_window(self) -> Window | None:
        return None if self.focused is None else self.windows.get(self.focused)

    @property
    def focused_workspace(self) -> Workspace | None:
        return next((space for space in self.workspaces.values() if space.focused), None)

    def workspace_of(self, window: Window) -> Workspace | None:
        return None if window.workspace is None else self.workspaces.get(window.workspace)

    def output_showing(self, window: Window) -> Output | None:
        """The output whose active workspace holds `window`, which may still be scrolled out of view."""
        space = self.workspace_of(window)
        return self.outputs.get(space.output or "") if space and space.active else None


class Focus(Message):
    window: int | None


class DesktopChanged(Message):
    """Event: something may have changed since the last GetDesktop or GetFocus. Ask again to see what."""


class _Request(Request[M]):
    worker: ClassVar[str] = "compositor"
    timeout: ClassVar[float] = 2.0


class GetDesktop(_Request[Desktop]):
    """Makes a round trip to the compositor, so the answer is no older than the question."""


class GetFocus(_Request[Focus]):
    """Asks the compositor itself: keys can reach a new dialog before its event reaches us."""


class FocusWindow(_Request[Done]):
    id: int


class FocusWorkspace(_Request[Done]):
    id: int


class CloseWindow(_Request[Done]):
    id: int


class Spawn(_Request[Done]):
    argv: list[str]


class NiriAction(_Request[Done]):
    capability: ClassVar[str | None] = "niri_action"
    action: dict[str, Any]
