"""Where each window of an output is drawn. docs/placing.md gives the method."""

import numpy as np

from ....protocol.compositor import Desktop, Output, Window
from ....protocol.geometry import Rect
from ....protocol.scene import Scene
from .edges import LEFT, TOP, Edges, grown
from .floating import has_arrived, lies_above
from .search import Hypotheses, search
from .strip import Strip
from .verdict import Verdict, judge, judge_centred

FLOATING_RIM = 6  # logical pixels round a floating window in which its ring hides the tiles


def as_told(desktop: Desktop, output: Output) -> Scene:
    """On sway, whose IPC has every window's place."""
    scene = Scene(output=output.name)
    shown = [it for it in desktop.windows.values() if desktop.output_showing(it) == output and not it.hidden]
    for window in shown:
        _add_given(scene, window, [it for it in shown if not it.floating or window.id == desktop.focused])
    return scene


def locate(frame: np.ndarray, desktop: Desktop, output: Output) -> Scene:
    """`frame` is the whole output, upright, as height x width x 3 bytes."""
    if desktop.compositor == "sway":
        return as_told(desktop, output)
    scene = Scene(output=output.name)
    whole = Rect(0, 0, frame.shape[1] / output.scale, frame.shape[0] / output.scale)
    shown, active = [], None
    for window in desktop.windows.values():
        space = desktop.workspace_of(window)
        # A window that is being dragged is on no workspace.
        if space is None or (space.output == output.name and desktop.overview):
            scene.unsure[window.id] = whole
        elif space.output == output.name and space.active:
            shown.append(window)
            active = space.active_window
    if not shown:
        return scene

    edges = Edges(frame, output.scale)
    scene.digest = edges.digest
    still = scene.model_copy(deep=True)
    boxes = {window.id: _box(window, output.scale) for window in shown if window.tile_position is not None}
    tiled = [window for window in shown if not window.floating]
    for window in (window for window in shown if window.id in boxes):
        if has_arrived(edges, box := boxes[window.id]):
            below = [it for it in shown if not it.floating or lies_above(edges, box, boxes[it.id])]
            _add_given(scene, window, below)
            _add_given(still, window, below)
        else:
            scene.unsure[window.id] = whole
            # Unless it is the active one, a fullscreen window may hide it.
            _add_given(still, window, tiled if window.id == active else [])
    for id in still.above:
        edges.cover(grown(boxes[id], round(FLOATING_RIM * output.scale)))
    if unknown := [window for window in tiled if window.id not in boxes]:
        strip, found, verdict = _read(edges, unknown, active, output.scale)
        _add_tiles(scene, strip, verdict)
        if strip.active is not None and strip.active not in verdict.placed:
            verdict = judge(edges, strip, found, found.resting)
            if strip.active not in verdict.placed:
                centred = still.model_copy(deep=True)
                _add_tiles(centred, strip, judge_centred(edges, strip, found))
                _keep_apart(centred, unknown)
                scene.if_centred = still.if_centred = centred if active in centred.placed else None
        _add_tiles(still, strip, verdict)
        _keep_apart(still, unknown)
    if (still.placed, still.unsure, still.above) != (scene.placed, scene.unsure, scene.above):
        scene.if_still = still
    return scene


def _given(window: Window) -> Rect:
    assert window.tile_position is not None
    (x, y), (dx, dy) = window.tile_position, window.offset_in_tile
    return Rect(x + dx, y + dy, *window.size)


def _box(window: Window, scale: float) -> np.ndarray:
    x, y, width, height = np.floor(np.array(_given(window)) * scale + 0.5).astype(int)
    return np.array([x, x + width, y, y + height])


def _rect(window: Window, tile: np.ndarray, scale: float) -> Rect:
    dx, dy = window.offset_in_tile
    return Rect(int(tile[LEFT]) / scale + dx, int(tile[TOP]) / scale + dy, *window.size)


def _add_given(scene: Scene, window: Window, below: list[Window]) -> None:
    scene.placed[window.id] = _given(window)
    if window.floating:
        scene.above[window.id] = [it.id for it in below if it is not window]


def _keep_apart(still: Scene, tiled: list[Window]) -> None:
    """Tiles at rest do not overlap: wherever an unsure one is, it is not where a placed one is."""
    unsure = {it.id: still.unsure[it.id] for it in tiled if it.id in still.unsure}
    for id in still.placed.keys() & {it.id for it in tiled}:
        if others := [other for other, area in unsure.items() if area.overlap(still.placed[id])]:
            still.above[id] = others


def _read(
    edges: Edges, tiled: list[Window], active: int | None, scale: float
) -> tuple[Strip, Hypotheses, Verdict]:
    def attempt(tabs: bool) -> tuple[Strip, Hypotheses, Verdict]:
        strip = Strip(tiled, active, scale, edges.width, edges.height, tabs)
        found = search(edges, strip)
        return strip, found, judge(edges, strip, found)

    stacked = strip, found, verdict = attempt(tabs=False)
    if not strip.active_is_stacked or strip.active in verdict.placed:
        return stacked
    if strip.active in judge(edges, strip, found, found.resting).placed:
        return stacked
    tabbed = strip, found, _ = attempt(tabs=True)
    if strip.active not in judge(edges, strip, found, found.resting).placed:
        return stacked
    # A ring or a border would have shown the active window further down a stack.
    return tabbed if found.ringed[found.score.argmax()] or strip.bordered[strip.active] else stacked


def _add_tiles(scene: Scene, strip: Strip, verdict: Verdict) -> None:
    def add_unsure(windows: list[Window], box: np.ndarray) -> None:
        box = np.clip(grown(box, 1), 0, [strip.width, strip.width, strip.height, strip.height])
        left, right, top, bottom = (box / strip.scale).tolist()
        scene.unsure |= {it.id: Rect(left, top, right - left, bottom - top) for it in windows}

    for index, tile in enumerate(strip.tiles):
        window = tile.windows[0]
        if index == strip.active and index in verdict.placed:
            left, _, top, bottom = verdict.placed[index]
            start = bottom if top < strip.height / 8 else 0
            add_unsure(strip.maybe_below, np.array([left, left + tile.span, start, strip.height]))
        elif index == strip.active:
            add_unsure(strip.maybe_below, np.array([0, strip.width, 0, strip.height]))
        if index in verdict.placed and len(tile.windows) == 1:
            scene.placed[window.id] = _rect(window, verdict.placed[index], strip.scale)
        elif (box := verdict.placed.get(index, verdict.within.get(index))) is not None:
            add_unsure(tile.windows, box)
