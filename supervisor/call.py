"""One call of a tool, and all that the tool may do with it."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from ..protocol.compositor import Desktop, DesktopChanged, FocusWindow, GetDesktop, Window
from ..protocol.errors import CuctlError
from ..protocol.messages import M, Request
from . import describe, gate, noctalia, sensitive
from .hub import Hub
from .lock import Reading
from .policy import Policy, matches
from .session import Session

T = TypeVar("T")
DEADLINE_S = 52.0  # with its audit line, a call ends within 55 s
FOCUS_S = 2.0
LOOK_AGAIN_S = 0.25  # niri has no events for outputs and layers


class Call:
    # The desktop as last read. An action finds it fresh from the gate; `refresh` reads it again.
    desktop: Desktop

    def __init__(
        self, hub: Hub, session: Session, deadline: float | None = None, in_batch: bool = False
    ) -> None:
        self.hub = hub
        self.session = session
        self.deadline = deadline or time.monotonic() + DEADLINE_S
        self.in_batch = in_batch  # the batch holds the session's turn, and reports the changes
        self.acted_on: Window | None = None
        self.may_have_sent = False
        # How far the tool has come, such as {"typed": 12}. It joins the result if the call is cut short.
        self.progress: dict[str, Any] = {}
        self.reading: Reading | None = None

    @property
    def policy(self) -> Policy:
        return self.hub.policy.current

    @property
    def time_left(self) -> float:
        return self.deadline - time.monotonic()

    # Asking and sending

    async def ask(self, request: Request[M], timeout: float | None = None) -> M:
        """For requests that change nothing."""
        return await self.hub.pool.ask(request, timeout)

    async def check_gate(self) -> None:
        """Raises unless input may go out at this moment."""
        self.reading = await gate.unlocked(self.hub, self.desktop, self.reading)
        gate.check_controls(self.hub, self.session)

    async def prepare(self, request: Request[M], timeout: float | None = None) -> M:
        """For what only sets the stage, such as focusing or scrolling into view."""
        await self.hub.pool.ready(request.worker)
        await self.check_gate()
        return await self.ask(request, timeout)

    async def send(self, request: Request[M], timeout: float | None = None) -> M:
        """For input, and anything else that must never be repeated."""
        await self.hub.pool.ready("guardian")
        await self.hub.pool.ready(request.worker)
        await self.check_gate()
        before, self.may_have_sent = self.may_have_sent, True
        try:
            return await self.ask(request, timeout)
        except CuctlError as error:
            lost = error.code in ("worker_lost", "deadline_exceeded", "upstream_error", "niri_unavailable")
            self.may_have_sent = error.extra.pop("may_have_sent", lost) or before
            raise

    # The desktop

    async def refresh(self) -> Desktop:
        self.desktop = await self.ask(GetDesktop())
        return self.desktop

    async def until(self, found: Callable[[Desktop], T | None], timeout: float) -> T | None:
        """The first true value of `found(desktop)`, or None after `timeout` seconds."""

        async def look() -> T | None:
            return found(await self.refresh())

        return await self.on_each_change(look, timeout)

    async def on_each_change(self, look: Callable[[], Awaitable[T | None]], timeout: float) -> T | None:
        """Run `look` now and after each compositor event, until it gives a true value or time is up."""
        end = time.monotonic() + timeout
        changed = asyncio.Event()
        stop_listening = self.hub.pool.listen(DesktopChanged, lambda _: changed.set())
        try:
            while not (value := await look()):
                if (left := end - time.monotonic()) <= 0:
                    return None
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(min(left, LOOK_AGAIN_S)):
                        await changed.wait()
                changed.clear()
            return value
        finally:
            stop_listening()

    def windows(self, wanted: str) -> list[Window]:
        """By id, else by app id."""
        everything = self.desktop.windows.values()
        return [each for each in everything if str(each.id) == wanted] or [
            each for each in everything if each.app_id.casefold() == wanted.casefold()
        ]

    def working_window(self) -> Window | None:
        """The focused one, unless the owner has merely gone back to an agent's terminal to approve a call."""
        focused = self.desktop.focused_window
        if focused and self.hosts_agent(focused) and self.hub.lease.held_by(self.session):
            return self.desktop.windows.get(self.session.left_in or -1, focused)
        return focused

    def window(self, wanted: str | None) -> Window:
        """What a `window` argument means."""
        focused = self.working_window()
        found = self.windows(wanted) if wanted else [focused] if focused else []
        if focused and focused in found:
            return focused
        if len(found) == 1:
            return found[0]
        if found:
            detail = "That app has several windows. Pass one's id."
            raise CuctlError("ambiguous_window", detail, windows=[self.describe(each) for each in found])
        raise CuctlError(
            "window_not_found",
            f"{'No window has that id or app id' if wanted else 'No window has focus'}. Pass one of `windows`.",
            windows=[{"id": each.id, "app_id": each.app_id} for each in self.desktop.windows.values()],
        )

    def describe(self, window: Window) -> dict[str, Any]:
        return describe.window(self.desktop, window, self.policy.denies)

    async def focus(self, window: Window) -> None:
        if self.desktop.focused == window.id:
            return
        await self.prepare(FocusWindow(id=window.id))
        if not await self.until(lambda desktop: desktop.focused == window.id, FOCUS_S):
            raise CuctlError(
                "focus_mismatch",
                f"Window {window.id} did not take focus; a panel or the overview may hold it. See desktop_state.",
            )

    # Where input may go

    def hosts_agent(self, window: Window) -> bool:
        return any(window.pid in session.ancestors for session in self.hub.sessions)

    def require_readable(self, window: Window) -> None:
        if self.policy.denies(window.app_id):
            raise CuctlError(
                "app_denied", f"The owner's policy denies window {window.id}. Ask them to do this part."
            )

    def refuse_secret(self, password: bool) -> None:
        if password and not self.policy.allow_secret_fields:
            raise CuctlError("secret_field", "That is a password field. Ask the owner to fill it in.")

    def require_input(self, window: Window | None) -> None:
        """Raises unless `window` may get input or be closed. None stands for a panel or the bare desktop."""
        for layer in self.desktop.layers:
            launcher = matches(layer.namespace, sensitive.LAUNCHERS) and not self.policy.excepts(
                layer.namespace
            )
            # niri does not say where a layer surface is, so it could be under any point.
            if layer.keyboard != "None" and (launcher or self.policy.denies(layer.namespace)):
                raise CuctlError(
                    "app_denied", "A launcher or password prompt is open. Ask the owner to close it."
                )
        # Noctalia's launcher is one of its panels, which the compositor cannot tell apart.
        assert self.reading, "the gate comes first"
        if (panel := self.reading.panel) and panel not in noctalia.PANELS and not self.policy.excepts(panel):
            raise CuctlError(
                "app_denied", "That Noctalia panel takes no input. Close it with shell_panel.", panel=panel
            )
        if window:
            self.require_readable(window)
            if self.hosts_agent(window) and not self.policy.excepts(window.app_id):
                raise CuctlError(
                    "app_denied", f"Window {window.id} hosts an agent and takes no input. Use another window."
                )
