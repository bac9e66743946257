"""From a frame to the image that was asked for: blacked out first, then cropped and marked."""

import asyncio
import functools

import numpy as np
from PIL import Image

from ...protocol.capture import Shoot, Shot
from ...protocol.errors import CuctlError
from ...protocol.geometry import Rect
from ...protocol.scene import Scene
from . import encoding, grim, motion
from .locate import locate

MARGIN = 2  # logical pixels, for a placing that is one off


def _reading(request: Shoot, seen: Scene) -> Scene:
    return seen.settled() if request.still else seen


def hidden_areas(request: Shoot, seen: Scene | None) -> list[Rect]:
    """`seen` is what the frame alone shows."""
    whole = request.desktop.outputs[request.output].area
    if request.hide_all or seen is None:
        return [whole] * request.hide_all
    scene, areas = _reading(request, seen), []
    for number in request.hide:
        # A gesture can hold tiles still in mid-scroll, so stillness says nothing of where they are.
        where = seen if request.desktop.windows[number].cell else scene
        if area := where.placed.get(number) or where.unsure.get(number):
            # niri keeps the menus of a tiled window within its column, at any height.
            if number == request.desktop.focused and request.desktop.windows[number].cell:
                area = Rect(area.x, 0, area.width, whole.height)
            areas.append(area.grown(MARGIN))
    if request.alone and request.window in scene.placed:
        beneath = [request.window, *scene.above.get(request.window, [])]
        for number, area in (scene.unsure | scene.placed).items():
            if request.desktop.windows[number].floating and number not in beneath:
                areas.append(area)
    return areas


def _part(frame: np.ndarray, area: Rect, scale: float) -> tuple[np.ndarray, Rect]:
    """The pixels that `area` touches, and exactly what they cover."""
    left, top, right, bottom = (max(edge, 0) for edge in area.edges(scale))
    part = frame[top:bottom, left:right]
    return part, Rect(left / scale, top / scale, part.shape[1] / scale, part.shape[0] / scale)


async def shoot(request: Shoot) -> Shot:
    output = request.desktop.outputs[request.output]
    frame = await grim.grab(output.name)
    place = functools.partial(locate, frame, request.desktop, output)
    seen = place() if request.hide or request.window is not None else None
    scene, placing = seen and _reading(request, seen), None
    thumbnail = motion.thumbnail(frame, output) if request.scene else b""
    if hidden := hidden_areas(request, seen):
        for area in hidden:
            _part(frame, area, output.scale)[0][:] = 0
    elif request.scene and scene is None:
        placing = asyncio.get_running_loop().run_in_executor(None, place)

    window = scene.placed.get(request.window) if scene and request.window is not None else None
    pixels, area = _part(frame, request.area or (request.crop and window) or output.area, output.scale)
    if not pixels.size:
        raise CuctlError(
            "element_unmappable", "That is off the screen. Focus its window to bring it into view."
        )
    marks = {}
    if window:
        for label, box in request.marks.items():
            moved = box.moved(window.x - area.x, window.y - area.y)
            marks[label] = Rect(*(value * output.scale for value in moved))
    if request.format == "ppm":
        data, size = encoding.saved(Image.fromarray(pixels), "ppm"), pixels.shape[1::-1]
    else:
        data, size = encoding.for_model(pixels, request.format, request.max_width, marks)
    copy = [encoding.saved(Image.fromarray(pixels), "png")] if request.lossless_copy else []
    return Shot(
        width=size[0],
        height=size[1],
        area=area,
        scene=_reading(request, await placing) if placing else scene,
        blacked_out=any(each.overlap(area) for each in hidden),
        blobs=[data, thumbnail, *copy],
    )
