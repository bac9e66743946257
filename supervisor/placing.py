"""Where a window is, once it has stopped moving."""

import asyncio
import time
from typing import NamedTuple

from ..protocol.capture import Locate
from ..protocol.compositor import NiriAction, Output, Window
from ..protocol.errors import CuctlError
from ..protocol.scene import Scene
from .call import Call
from .shots import ANIMATION_S, settle

APART_S = 0.03  # a scroll that moves less than a pixel in this time has about a pixel to go
PATIENCE_S = 3.0


class Sighting(NamedTuple):
    scene: Scene
    asked_at: float
    moved_at: float  # when an animation may last have begun


def _seen(scene: Scene, wanted: int | None) -> bool:
    # A floating window in flight is unsure, and may be about to cover the wanted one.
    return bool(scene.placed and not scene.if_still and (wanted is None or wanted in scene.placed))


def at_rest(sightings: list[Sighting], wanted: int | None) -> Scene | None:
    """The last scene, if the sightings show that the windows (or just the one `wanted`) have stopped."""
    scene, now, moved_at = sightings[-1]
    calm = now - moved_at > ANIMATION_S
    # A spring that overshoots is at the same place on two frames, either side of its turn.
    needed = 2 if calm else 3
    recent = [each.scene for each in sightings if each.moved_at == moved_at][-needed:]
    if len(recent) < needed:
        return None
    if _seen(scene, wanted) and all(each.placed == scene.placed for each in recent):
        return scene
    # Without edges to watch, only time tells that a window has stopped. A video keeps the frames changing.
    unchanged = (
        all(each.digest == scene.digest for each in recent) or now - sightings[0].asked_at > ANIMATION_S
    )
    if calm and unchanged and all(each.settled().placed == scene.settled().placed for each in recent):
        return scene.settled()
    return None


class _LastAtRest(dict[str, Sighting]):
    """By output."""


def as_before(last: Sighting | None, now: Sighting, wanted: int | None) -> bool:
    """Whether one frame will do: long after any event, it shows the windows where they last came to rest."""
    calm = last and last.moved_at == now.moved_at < now.asked_at - ANIMATION_S
    return bool(calm and last and _seen(now.scene, wanted) and last.scene.placed == now.scene.placed)


async def _watch(call: Call, output: Output, wanted: int | None) -> Scene:
    sightings: list[Sighting] = []
    last = call.session.state(_LastAtRest)
    end = time.monotonic() + PATIENCE_S
    while True:
        desktop = await call.refresh()
        if desktop.outputs.get(output.name) != output:
            raise CuctlError("element_unmappable", "The output changed meanwhile. Try again.")
        if desktop.compositor == "sway":
            # Its tree runs ahead of the screen while windows take their new sizes.
            if time.monotonic() < desktop.moved_at + ANIMATION_S:
                await settle(call, output)
                desktop = await call.refresh()
            return await call.ask(Locate(desktop=desktop, output=output.name))
        asked_at = time.monotonic()
        scene = await call.ask(Locate(desktop=desktop, output=output.name))
        sightings.append(Sighting(scene, asked_at, desktop.moved_at))
        if not as_before(last.get(output.name), sightings[-1], wanted):
            scene = at_rest(sightings, wanted)
        if scene and (await call.refresh()).moved_at == desktop.moved_at:
            last[output.name] = sightings[-1]
            return scene
        if asked_at > end and len(sightings) > 10:
            here = [it for it in desktop.windows.values() if desktop.output_showing(it) == output]
            return Scene(output=output.name, unsure={it.id: output.area for it in here})
        await asyncio.sleep(asked_at + APART_S - time.monotonic())


async def still_scene(call: Call, output: Output) -> Scene:
    """The output's windows as they are drawn now, after any animation."""
    return await _watch(call, output, None)


async def place(call: Call, window: Window) -> tuple[Output, Scene]:
    """A still scene in which `window` is placed. For actions only: as a last resort it scrolls the view."""
    if output := call.desktop.output_showing(call.window(str(window.id))):
        scene = await _watch(call, output, window.id)
        if window.id in scene.placed:
            return output, scene
        focused = call.desktop.focused_window
        if focused and focused.id == window.id and focused.cell and not call.desktop.overview:
            # Where nothing tells equal columns apart, the centred one is known all the same.
            await call.prepare(NiriAction(action={"CenterWindow": {"id": window.id}}))
            scene = await _watch(call, output, window.id)
            if scene.if_centred and call.desktop.focused == window.id:
                scene = scene.if_centred
            if window.id in scene.placed:
                return output, scene
    raise CuctlError(
        "element_unmappable",
        "The window's place on the screen is not certain. Use activate_element, or a screenshot and x, y.",
    )
