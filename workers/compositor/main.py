"""The compositor worker."""

import asyncio

from ...protocol.channel import Link
from ...protocol.compositor import (
    CloseWindow,
    Desktop,
    DesktopChanged,
    Focus,
    FocusWindow,
    FocusWorkspace,
    GetDesktop,
    GetFocus,
    NiriAction,
    Spawn,
)
from ...protocol.messages import Done
from .niri import Niri
from .sway import Sway


async def main(link: Link) -> None:
    asked = False

    def changed() -> None:
        # One event for each question: with nobody looking, a busy desktop costs the supervisor nothing.
        nonlocal asked
        if asked:
            asked = False
            link.emit(DesktopChanged())

    provider = (Niri if link.config.compositor == "niri" else Sway)(link.config.compositor_socket, changed)

    async def get_desktop(request: GetDesktop) -> Desktop:
        nonlocal asked
        asked = True
        return await provider.desktop()

    async def get_focus(request: GetFocus) -> Focus:
        nonlocal asked
        asked = True
        return Focus(window=await provider.focused())

    async def focus_window(request: FocusWindow) -> Done:
        await provider.focus_window(request.id)
        return Done()

    async def focus_workspace(request: FocusWorkspace) -> Done:
        await provider.focus_workspace(request.id)
        return Done()

    async def close_window(request: CloseWindow) -> Done:
        await provider.close_window(request.id)
        return Done()

    async def spawn(request: Spawn) -> Done:
        await provider.spawn(request.argv)
        return Done()

    async def niri_action(request: NiriAction) -> Done:
        assert isinstance(provider, Niri)
        await provider.act(request.action)
        return Done()

    handlers = [get_desktop, get_focus, focus_window, focus_workspace, close_window, spawn, niri_action]
    await asyncio.gather(provider.follow_forever(), link.serve(handlers, provider.capabilities))
