"""Taking screenshots, and remembering what each showed."""

import asyncio
import itertools
import time
from dataclasses import dataclass
from typing import Any

from ..protocol.capture import Settle, Shoot, Shot
from ..protocol.compositor import Desktop, Output
from ..protocol.errors import CuctlError
from ..protocol.geometry import OutputPoint, Pixel, Rect
from ..protocol.scene import Scene
from . import gate
from .call import Call
from .lease import Tenure
from .policy import Policy
from .results import Image, Json

KEPT = 16
QUIET_S = 0.04
SETTLE_S = 1.5
ANIMATION_S = 0.6  # niri's longest by default, a scroll, takes about 0.4 s
TRIES = 3


@dataclass(frozen=True)
class Screenshot:
    ref: str
    size: tuple[int, int]
    area: Rect
    output: Output
    desktop: Desktop
    scene: Scene | None
    thumbnail: bytes
    tenure: Tenure | None
    taken: float

    def point(self, pixel: Pixel) -> OutputPoint:
        """The pixel's centre."""
        if not (0 <= pixel.x < self.size[0] and 0 <= pixel.y < self.size[1]):
            width, height = self.size
            raise CuctlError(
                "invalid_argument", f"That pixel is outside {self.ref}, which is {width}x{height}."
            )
        return OutputPoint(*self.part(Rect(*pixel, 1, 1)).centre)

    def part(self, pixels: Rect) -> Rect:
        across, down = self.area.width / self.size[0], self.area.height / self.size[1]
        return Rect(pixels.x * across, pixels.y * down, pixels.width * across, pixels.height * down).moved(
            *self.area[:2]
        )


class Album:
    """A session's recent screenshots."""

    def __init__(self) -> None:
        self.numbers = itertools.count(1)
        self._shots: dict[str, Screenshot] = {}
        self._latest: Screenshot | None = None

    def __contains__(self, ref: str) -> bool:
        return ref in self._shots

    def add(self, shot: Screenshot, zoom: bool) -> None:
        self._shots[shot.ref] = shot
        if len(self._shots) > KEPT:
            del self._shots[next(iter(self._shots))]
        if not zoom:
            self._latest = shot

    def get(self, ref: str | None) -> Screenshot:
        if found := self._shots.get(ref) if ref else self._latest:
            return found
        raise CuctlError("ref_invalid", "Pixels need a recent screenshot of this session's. Take one.")


def is_screenshot_ref(call: Call, ref: str) -> bool:
    return ref in call.session.state(Album)


def focused_output(desktop: Desktop) -> Output:
    space = desktop.focused_workspace
    if found := desktop.outputs.get((space and space.output) or "") or next(
        iter(desktop.outputs.values()), None
    ):
        return found
    raise CuctlError("unsupported", "No monitor is on. Ask the owner to turn one on.")


async def settle(call: Call, output: Output, quiet: float = QUIET_S, patience: float = SETTLE_S) -> bool:
    request = Settle(desktop=call.desktop, output=output.name, quiet=quiet, patience=patience)
    return (await call.ask(request, patience + Settle.timeout)).yes


def to_hide(desktop: Desktop, output: str, policy: Policy) -> tuple[list[int], bool]:
    """The denied windows of that output, and whether something denied may be anywhere on it."""
    denied = [each for each in desktop.windows.values() if policy.denies(each.app_id)]
    here = [each for each in denied if (space := desktop.workspace_of(each)) and space.output == output]
    # A window that is being dragged is on no workspace.
    adrift = any(desktop.workspace_of(each) is None for each in denied)
    prompt = any(
        layer.output == output and layer.keyboard != "None" and policy.denies(layer.namespace)
        for layer in desktop.layers
    )
    # niri's window switcher previews windows from everywhere. All that shows of it is that focus has left.
    space = desktop.focused_workspace
    switcher = desktop.focused is None and bool(space and space.active_window is not None)
    panel = any(layer.keyboard == "Exclusive" for layer in desktop.layers)
    fading = any(map(policy.denies, desktop.fading))
    return [each.id for each in here], adrift or prompt or fading or bool(denied and switcher and not panel)


async def shoot(call: Call, output: Output, still: bool = False, **options: Any) -> Shot:
    """The only way to an image: denied windows are black in it. `still`: the caller has seen the screen settle."""
    for attempt in range(TRIES):
        hide, hide_all = to_hide(call.desktop, output.name, call.policy)
        if hide or hide_all:
            # Mid-animation, a window is not drawn where niri says it is.
            await asyncio.sleep(call.desktop.moved_at + ANIMATION_S - time.monotonic())
            await settle(call, output)
            while any(map(call.policy.denies, (await call.refresh()).fading)):
                await asyncio.sleep(0.1)
            hide, hide_all = to_hide(call.desktop, output.name, call.policy)
        before, last = call.desktop, attempt == TRIES - 1
        if before.outputs.get(output.name) != output:
            break
        options["still"] = (still and not attempt) or time.monotonic() > before.moved_at + ANIMATION_S
        shot = await call.ask(
            Shoot(desktop=before, output=output.name, hide=hide, hide_all=hide_all or last, **options)
        )
        after = await call.refresh()
        call.reading = await gate.unlocked(call.hub, after, call.reading)
        moved = after.moved_at != before.moved_at or after.windows.keys() != before.windows.keys()
        if last or (to_hide(after, output.name, call.policy) == (hide, hide_all) and not (hide and moved)):
            call.desktop = before  # what the image shows
            return shot
    raise CuctlError("ref_invalid", "The output changed meanwhile. Take the screenshot again.")


async def take(call: Call, output: Output, **options: Any) -> tuple[Json, Image, Shot]:
    """`options` are those of `Shoot`."""
    album, tenure, taken = call.session.state(Album), call.hub.lease.held_by(call.session), time.monotonic()
    shot = await shoot(call, output, scene=tenure is not None, **options)
    ref, size = f"s{next(album.numbers)}", (shot.width, shot.height)
    record = Screenshot(ref, size, shot.area, output, call.desktop, shot.scene, shot.blobs[1], tenure, taken)
    album.add(record, zoom=options.get("area") is not None)
    about = {
        "screenshot_ref": ref,
        "width": shot.width,
        "height": shot.height,
        "output": output.name,
        "scale": round(shot.width / shot.area.width, 4),
        "blacked_out": shot.blacked_out or None,
    }
    return about, Image(shot.blobs[0], f"image/{options.get('format', 'jpeg')}"), shot


async def attach(call: Call, body: Json, images: list[Image], output: Output | None = None) -> None:
    """Add a settled screenshot to a result. If there is none to be had, the result says why."""
    try:
        if "screenshot" in call.policy.deny_tools:
            raise CuctlError("unsupported", "The owner's policy allows no screenshots. Do without.")
        output = output or focused_output(call.desktop)
        still = await settle(call, output)
        await call.refresh()
        about, image, _ = await take(call, output, still=still)
        body.update(about)
        images.append(image)
    except CuctlError as error:
        body["screenshot_error"] = error.as_result()
