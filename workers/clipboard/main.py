"""The clipboard keeper. It outlives its supervisor for as long as it serves a copy."""

import asyncio
import time

from ...protocol.channel import Link
from ...protocol.clipboard import (
    MAX_SAVED,
    BeginPaste,
    Borrow,
    Copied,
    GiveBack,
    Pasted,
    ReadClipboard,
    WriteClipboard,
)
from ...protocol.messages import Done
from ..wayland.app import App
from ..wayland.connection import Connection
from .loan import SAVE_S, Loan, save, unsaved
from .selection import SECRET_TYPE, TEXT_TYPES, Copy, Selection, TooLarge, text_contents

EARLIER_LOAN_S = 4.0


class Keeper:
    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        self._loan: Loan | None = None

    async def read(self, request: ReadClipboard) -> Copied:
        await self._no_loan()
        copy = self._selection.current
        kind = next((each for each in TEXT_TYPES if each in copy.types), None)
        if not copy.types:
            return Copied(reason="empty")
        if SECRET_TYPE in copy.types:
            return Copied(reason="secret")
        if copy.made < request.since:
            return Copied(reason="copied_before_lease")
        if kind is None:
            return Copied(reason="not_text")
        try:
            data = await asyncio.wait_for(self._selection.read(copy, kind, MAX_SAVED), SAVE_S)
        except (TimeoutError, TooLarge):
            return Copied(reason="unreadable")
        # A compositor may serve an old offer from a newer copy, which could be a secret.
        await self._selection.connection.sync()
        if self._selection.current is not copy:
            return await self.read(request)
        return Copied(text=data.decode(errors="replace"))

    async def write(self, request: WriteClipboard) -> Done:
        await self._no_loan()
        await self._selection.set(Copy(made=time.monotonic(), contents=text_contents(request.text)))
        return Done()

    async def borrow(self, request: Borrow) -> Done:
        await self._no_loan()
        app = App(request.pid, self._selection.connection.fileno()) if request.pid else None
        self._loan = Loan(self._selection, await save(self._selection), request.text, app)
        await self._loan.offered.wait()
        return Done()

    async def begin_paste(self, request: BeginPaste) -> Done:
        await self._selection.connection.sync()
        if not (self._loan and self._loan.stands):
            raise unsaved("something else was copied just now")
        self._loan.begin_paste()
        return Done()

    async def give_back(self, request: GiveBack) -> Pasted:
        if not (loan := self._loan):
            return Pasted(fetched=False, displaced=False)
        loan.close(request.shown)
        await asyncio.shield(loan.ended)
        return Pasted(fetched=loan.fetched, displaced=loan.displaced)

    async def outlive_supervisor(self) -> None:
        if self._loan:
            self._loan.close()
            await self._loan.ended
        while self._selection.serving:
            await asyncio.sleep(0.25)

    async def _no_loan(self) -> None:
        if self._loan:
            self._loan.close()
            if not (await asyncio.wait([self._loan.ended], timeout=EARLIER_LOAN_S))[0]:
                raise unsaved("a stalled app has yet to take an earlier paste; wait for that app or close it")
        await self._selection.connection.sync()


async def main(link: Link) -> None:
    selection = Selection(await Connection.open())
    await selection.start()
    keeper = Keeper(selection)
    link.last_words = keeper.outlive_supervisor
    await link.serve([keeper.read, keeper.write, keeper.borrow, keeper.begin_paste, keeper.give_back])
