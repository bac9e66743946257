"""`cuctl desk view`: a window on one compositor that shows another's screen. It passes no input on."""

import asyncio
import contextlib
import os
import sys
import typing
from typing import Any, NoReturn

import numpy as np
from PIL import Image
from pywayland.protocol.viewporter import WpViewporter
from pywayland.protocol.xdg_shell import XdgWmBase

from ...protocol.compositor import Output
from ...protocol.errors import CuctlError
from ...protocol.geometry import Rect, Transform
from ..wayland.connection import Connection
from ..wayland.painting import Painter
from .screencopy import Screencopy

APP_ID = "cuctl-desk-view"
FRAME_S = 0.1
FIRST_SIZE = (960, 540)


def _leave(why: str = "") -> NoReturn:
    if why:
        print(f"cuctl: {why}", file=sys.stderr, flush=True)
    os._exit(bool(why))  # at a normal exit, pywayland frees proxies after their display and crashes


class Window:
    """A black surface of any size, and on it the picture, which the compositor scales to fit."""

    def __init__(self, host: Connection, title: str) -> None:
        self.wants_frame = asyncio.Event()  # stays clear while the window is out of sight
        self._host = host
        self._painter = Painter(host)
        self._size = FIRST_SIZE
        self._picture_size = FIRST_SIZE
        self._callback: Any = None
        self._back, self._picture = (self._painter.compositor.create_surface() for _ in range(2))
        self._globals = shell, viewporter, nesting = (
            host.bind(XdgWmBase),
            host.bind(WpViewporter),
            host.bind("wl_subcompositor"),
        )
        self._viewports = [viewporter.get_viewport(each) for each in (self._back, self._picture)]
        self._nested = nesting.get_subsurface(self._picture, self._back)
        shell.dispatcher["ping"] = lambda proxy, serial: proxy.pong(serial)
        self._role = shell.get_xdg_surface(self._back)
        self._role.dispatcher["configure"] = self._configured
        self._toplevel = self._role.get_toplevel()
        self._toplevel.dispatcher["configure"] = self._resized
        self._toplevel.dispatcher["close"] = lambda _: _leave()
        self._toplevel.set_app_id(APP_ID)
        self._toplevel.set_title(title)
        self._back.commit()
        host.flush()

    def _resized(self, _: Any, width: int, height: int, states: object) -> None:
        self._size = (width or self._size[0], height or self._size[1])

    def _configured(self, role: Any, serial: int) -> None:
        role.ack_configure(serial)
        self._lay_out()
        self.wants_frame.set()

    def _lay_out(self) -> None:
        factor = min(room / edge for room, edge in zip(self._size, self._picture_size, strict=True))
        width, height = (max(1, round(edge * factor)) for edge in self._picture_size)
        self._viewports[0].set_destination(*self._size)
        self._viewports[1].set_destination(width, height)
        self._nested.set_position((self._size[0] - width) // 2, (self._size[1] - height) // 2)
        self._picture.commit()
        self._painter.paint(self._back, bytes(4), (1, 1), opaque=True)

    def show(self, frame: np.ndarray) -> None:
        image = Image.fromarray(frame)
        self._picture_size = image.size
        self.wants_frame.clear()
        self._callback = self._picture.frame()
        self._callback.dispatcher["done"] = lambda *_: self.wants_frame.set()
        self._painter.paint(self._picture, image.tobytes("raw", "BGRX"), image.size, opaque=True)
        self._lay_out()
        self._host.flush()


def _screen(desk: Connection) -> Output:
    """Screencopy needs only its name and its transform."""
    name = sorted(desk.outputs)[0]
    transform = typing.get_args(Transform)[desk.transforms[desk.outputs[name]]]
    return Output(name=name, rect=Rect(0, 0, 0, 0), mode=(0, 0), scale=1, transform=transform)


async def _view(display: str, title: str) -> NoReturn:
    try:
        desk = await Connection.open(display, lost=_leave)
        screen = Screencopy(desk)
        window = Window(await Connection.open(lost=_leave), title)
    except CuctlError as error:
        _leave(f"{error} Run this in a Wayland session.")
    shown = np.empty(0)
    while True:
        await window.wants_frame.wait()
        with contextlib.suppress(CuctlError, LookupError):  # an output is just coming or going
            frame = await screen.frame(_screen(desk))
            if not np.array_equal(frame, shown):
                window.show(shown := frame)
        await asyncio.sleep(FRAME_S)


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(_view(*sys.argv[1:]))
    _leave()
