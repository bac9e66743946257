"""Whether a pixel of a screenshot still means what it did."""

import time

from ..protocol.capture import Resembles
from ..protocol.compositor import Desktop
from ..protocol.errors import CuctlError
from ..protocol.geometry import OutputPoint, Pixel
from ..protocol.scene import Scene
from .call import Call
from .gestures import Spot
from .lease import Tenure
from .placing import still_scene
from .shots import Album, Screenshot

MAX_AGE_S = 60
SLACK = 1.5  # logical pixels between two placings of a window that has not moved


def why_outdated(shot: Screenshot, tenure: Tenure | None, desktop: Desktop, now: float) -> str | None:
    if shot.tenure is None or shot.tenure is not tenure:
        return "was not taken under this lease"
    if now - shot.taken > MAX_AGE_S:
        return f"is over {MAX_AGE_S} s old"
    if shot.desktop.stream != desktop.stream:
        return "is from before a break in the compositor's events"
    if desktop.outputs.get(shot.output.name) != shot.output:
        return "shows an output that has changed"
    return None


def same_window_under(then: Scene, now: Scene, point: OutputPoint) -> bool | None:
    """None where the scenes cannot tell."""
    before, after = then.under(*point), now.under(*point)
    if len(before) > 1 or len(after) > 1 or before & then.unsure.keys() or after & now.unsure.keys():
        return None
    return before == after and all(
        abs(old - new) <= SLACK
        for each in after
        for old, new in zip(then.placed[each], now.placed[each], strict=True)
    )


def arrangement(desktop: Desktop, output: str) -> object:
    """All that the compositor tells about where things are on that output."""
    shown = [space for space in desktop.workspaces.values() if space.output == output and space.active]
    windows = {
        each.id: (each.cell, each.size, each.tile_position, each.hidden)
        for each in desktop.windows.values()
        if desktop.workspace_of(each) in shown
    }
    return shown, windows, desktop.overview


async def check(call: Call, ref: str | None, pixels: list[Pixel]) -> tuple[list[Spot], Scene]:
    """The spots that those pixels mean, and the scene in which they still do."""
    shot = call.session.state(Album).get(ref)

    def refuse_if(why: str | None) -> None:
        if why:
            raise CuctlError("ref_invalid", f"{shot.ref} {why}. Take a new screenshot.")

    def outdated() -> str | None:
        return why_outdated(shot, call.hub.lease.held_by(call.session), call.desktop, time.monotonic())

    points = [shot.point(pixel) for pixel in pixels]
    refuse_if(outdated())
    scene = await still_scene(call, shot.output)
    refuse_if(outdated())
    assert shot.scene, "a screenshot under a lease has its scene"
    name = shot.output.name
    if [each for each in shot.desktop.layers if each.keyboard != "None"] != [
        each for each in call.desktop.layers if each.keyboard != "None"
    ]:
        refuse_if("is from before a panel opened or closed")
    for point in points:
        same = same_window_under(shot.scene, scene, point)
        if same is None and arrangement(shot.desktop, name) == arrangement(call.desktop, name):
            # niri's view can scroll without an event.
            request = Resembles(desktop=call.desktop, output=name, point=point, blobs=[shot.thumbnail])
            same = (await call.ask(request)).yes
        refuse_if(None if same else "no longer shows what is at that pixel")
    return [Spot(shot.output, point) for point in points], scene
