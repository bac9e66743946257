"""Committing text as the seat's input method, which we are only for the length of one request.

Only sway can be asked whether the seat has one. niri answers the question by dismissing the one it has.
"""

import asyncio
import contextlib
from typing import Any

from ...protocol.channel import Link
from ...protocol.keyboard import Committed, CommitText
from .hands import Hands

MANAGER = "zwp_input_method_manager_v2"
ANSWER_S = 1.0


class _Session:
    def __init__(self, proxy: Any) -> None:
        self.serial = 0
        self.active = False
        self.answered = asyncio.Event()
        proxy.dispatcher["activate"] = lambda _: setattr(self, "active", True)
        proxy.dispatcher["deactivate"] = lambda _: setattr(self, "active", False)
        proxy.dispatcher["unavailable"] = lambda _: self.answered.set()
        proxy.dispatcher["done"] = self._done

    async def answer(self) -> None:
        self.answered.clear()
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self.answered.wait(), ANSWER_S)

    def _done(self, _: Any) -> None:
        self.serial += 1
        self.answered.set()


class InputMethod:
    def __init__(self, link: Link, hands: Hands) -> None:
        self._hands = hands
        self._connection = hands.devices.connection
        self.usable = link.config.compositor == "sway" and MANAGER in self._connection.globals
        self._manager = self._connection.bind(MANAGER) if self.usable else None

    async def commit(self, request: CommitText) -> Committed:
        assert self._manager
        proxy = self._manager.get_input_method(self._connection.seat)
        session = _Session(proxy)
        try:
            self._connection.flush()
            await session.answer()
            await self._connection.sync()
            if not session.active:
                return Committed(sent=False)
            self._hands.check_stop()
            proxy.commit_string(request.text)
            proxy.commit(session.serial)
            self._connection.flush()
            # An app that loses its input method drops what it has not applied yet.
            await session.answer()
            return Committed(sent=True)
        finally:
            proxy.destroy()
            self._connection.flush()
