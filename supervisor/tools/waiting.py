"""`wait_for`."""

import contextlib
import time
from collections.abc import Awaitable, Callable
from typing import Literal, Self

from pydantic import Field, model_validator

from ...protocol.compositor import Window
from ...protocol.errors import CuctlError
from .. import elements, ocr, shots
from ..acting import watched
from ..arguments import ActionArguments
from ..call import Call
from ..elements import NotAccessible
from ..elements.targets import Role, WindowName
from ..results import Json, Result
from .definition import tool

STABLE_S = 0.2
CONTEXT = 80  # characters on each side of the text that was found
Until = Literal["window", "window_closed", "title", "element", "element_gone", "text", "screen_stable"]
State = Literal["enabled", "disabled", "checked", "unchecked", "focused", "selected", "expanded", "showing"]
NEEDS = {
    "window": ("window", "text"),
    "title": ("text",),
    "element": ("name", "role"),
    "element_gone": ("name", "role"),
    "text": ("text",),
}


class WaitArguments(ActionArguments):
    until: Until
    window: WindowName = None
    name: str | None = Field(None, min_length=1, max_length=2000)
    role: Role = None
    state: State | None = None
    text: str | None = Field(None, pattern=r"\S", max_length=10_000, description="part of the title or text")
    timeout_ms: int = Field(10_000, ge=0, le=45_000)

    @model_validator(mode="after")
    def _enough(self) -> Self:
        if (needs := NEEDS.get(self.until)) and not any(getattr(self, name) for name in needs):
            raise ValueError(f"until {self.until} needs {' or '.join(needs)}")
        return self


def _excerpt(text: str, wanted: str) -> str | None:
    """Case and line breaks do not count."""
    text, wanted = " ".join(text.split()), " ".join(wanted.split())
    at = text.lower().find(wanted.lower())
    return None if at < 0 else text[max(0, at - CONTEXT) : at + len(wanted) + CONTEXT]


class _Wait:
    """Each condition gives what it found, or None while it does not hold."""

    def __init__(self, call: Call, args: WaitArguments) -> None:
        self.call, self.args = call, args
        self.end = time.monotonic() + min(args.timeout_ms / 1000, call.time_left - 5)
        self.source: Json = {}
        self.watched: Window | None = None
        # With no window named, something is waited out of the one that has focus now, not of the next to get it.
        leaving = args.until in ("window_closed", "element_gone") and not args.window
        self.wanted = str(call.window(None).id) if leaving else args.window

    def _window(self) -> Window:
        self.watched = self.call.window(self.wanted)
        self.call.require_readable(self.watched)
        return self.watched

    def _titled(self) -> list[Window]:
        """A withheld title matches nothing, or it could be guessed at."""
        call, text = self.call, self.args.text
        windows = call.windows(self.wanted) if self.wanted else call.desktop.windows.values()
        return [
            it
            for it in windows
            if not text or (not call.policy.denies(it.app_id) and _excerpt(it.title, text))
        ]

    async def window(self) -> Json | None:
        return {"window": self.call.describe(found[-1])} if (found := self._titled()) else None

    async def window_closed(self) -> Json | None:
        if self.args.text:
            for each in self.call.windows(self.wanted or ""):
                self.call.require_readable(each)
        return None if self._titled() else {}

    async def title(self) -> Json | None:
        window = self._window()
        return (
            {"window": self.call.describe(window)} if _excerpt(window.title, self.args.text or "") else None
        )

    async def _matches(self) -> list[str]:
        args, window = self.args, self._window()
        try:
            gone = args.until == "element_gone"
            return await elements.matches(
                self.call, window, args.name, args.role, args.state, prove_absence=gone
            )
        except NotAccessible as error:
            if error.joining or args.name is None or args.state:
                raise
        self.source = ocr.SOURCE
        return [args.name] * len(ocr.find(await ocr.read(self.call, window), args.name))

    async def element(self) -> Json | None:
        return {"elements": found} if (found := await self._matches()) else None

    async def element_gone(self) -> Json | None:
        return None if self.call.windows(self.wanted or "") and await self._matches() else {}

    async def text(self) -> Json | None:
        window = self._window()
        try:
            text = await elements.window_text(self.call, window)
        except NotAccessible as error:
            if error.joining:
                raise
            self.source, text = ocr.SOURCE, ocr.text_of(await ocr.read(self.call, window))
        return {"text": found} if (found := _excerpt(text, self.args.text or "")) else None

    async def screen_stable(self) -> Json | None:
        call = self.call
        output = self.wanted and call.desktop.output_showing(call.window(self.wanted))
        patience = max(self.end - time.monotonic(), STABLE_S)
        return (
            {}
            if await shots.settle(call, output or shots.focused_output(call.desktop), STABLE_S, patience)
            else None
        )

    async def _look(self) -> list[Json] | None:
        await self.call.refresh()
        condition: Callable[[], Awaitable[Json | None]] = getattr(self, self.args.until)
        try:
            found = await condition()
        except CuctlError as error:
            # The window, or its app's accessibility, may be yet to come.
            coming = error.code == "window_not_found" or (isinstance(error, NotAccessible) and error.joining)
            if not coming or time.monotonic() >= self.end:
                raise
            return None
        return None if found is None else [found]

    async def run(self) -> Json | None:
        if self.args.until in ("window", "window_closed", "title"):
            found = await self.call.on_each_change(self._look, self.end - time.monotonic())
        else:
            while not (found := await self._look()) and (left := self.end - time.monotonic()) > 0:
                await elements.wait_for_event(self.call, self.watched, left)
        return found[0] if found else None


@tool("Wait for", "look")
async def wait_for(call: Call, args: WaitArguments) -> Result:
    """Wait until a condition holds. One that holds already is met at once."""
    wait = _Wait(call, args)
    # A wait in the middle of a task must not keep its agent from hearing of a stop.
    async with (
        watched(call, leased=False) if call.hub.lease.held_by(call.session) else contextlib.nullcontext()
    ):
        found = await wait.run()
    missed = {
        "observed": "timeout",
        "detail": "It did not happen in time. Look at the window, or wait longer.",
    }
    body, images = {"met": found is not None, **(missed if found is None else found), **wait.source}, []
    if args.screenshot:
        await shots.attach(call, body, images)
    return Result(body, images, went_wrong=found is None)
