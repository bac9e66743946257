"""Where each window of an output is drawn."""

import numpy as np

from ....protocol.compositor import Desktop, Output
from ....protocol.geometry import Rect
from ....protocol.scene import Scene


def locate(frame: np.ndarray, desktop: Desktop, output: Output) -> Scene:
    """`frame` is the whole output, upright, as height x width x 3 bytes."""
    scene = Scene(output=output.name)
    whole = Rect(0, 0, frame.shape[1] / output.scale, frame.shape[0] / output.scale)
    for window in desktop.windows.values():
        space = desktop.workspace_of(window)
        if space is None or space.output != output.name:
            continue
        if desktop.overview:
            scene.unsure[window.id] = whole
        elif space.active and not window.hidden:
            if window.tile_position is None:
                scene.unsure[window.id] = whole
            else:
                (x, y), (dx, dy) = window.tile_position, window.offset_in_tile
                scene.placed[window.id] = Rect(x + dx, y + dy, *window.size)
    return scene
