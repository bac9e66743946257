"""Every question about a window's content starts here, so that none can skip the deny list."""

from collections.abc import Awaitable
from typing import TypeVar

from ...protocol.atspi import Place, ReadTree, Scope, Tree
from ...protocol.compositor import Window
from ...protocol.errors import CuctlError
from ..call import Call

T = TypeVar("T")
REMEDY = (
    "Use `screenshot` with pixels and keys. A browser or Electron app joins if the owner restarts it "
    "(Chromium with --force-renderer-accessibility), a Qt app with QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1."
)


class NotAccessible(CuctlError):
    def __init__(self, why: str, joining: bool) -> None:
        super().__init__("not_accessible", f"{why} {REMEDY}")
        self.joining = joining  # it may be accessible in a moment


def place(call: Call, window: Window) -> Place:
    desktop = call.desktop
    window = desktop.windows.get(window.id, window)
    call.require_readable(window)
    siblings = [it for it in desktop.windows.values() if it.pid == window.pid and it.id != window.id]
    space = desktop.workspace_of(window)
    output = desktop.outputs.get(space.output or "") if space else None
    return Place(
        window=window, siblings=siblings, focused=desktop.focused, scale=output.scale if output else 1
    )


async def answer(asked: Awaitable[T]) -> T:
    try:
        return await asked
    except CuctlError as error:
        if error.code != "not_accessible":
            raise
        raise NotAccessible(error.detail, bool(error.extra.get("joining"))) from None


async def tree(
    call: Call,
    window: Window,
    scope: Scope,
    budget: float,
    *,
    fresh: bool = False,
    since: str = "",
    details: bool = False,
    patience: float = 7.0,
) -> Tree:
    request = ReadTree(
        place=place(call, window), scope=scope, budget=budget, fresh=fresh, since=since, details=details
    )
    return await answer(call.ask(request, budget + patience))
