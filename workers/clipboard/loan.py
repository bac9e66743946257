"""One paste: our text stands in for the owner's copy until the app is done with the paste key.

Most apps fetch the clipboard some time after they read that key. Put back too early, the owner's
copy would be pasted; so the loan lasts for as long as the app is stopped or has not read its input.
"""

import asyncio
import time

from ...protocol.clipboard import MAX_SAVED
from ...protocol.errors import CuctlError
from ..wayland.app import App
from .selection import LOAN_TYPE, SECRET_TYPE, TEXT_TYPES, Copy, Selection, TooLarge, text_contents

# Orders to the owner of an X11 selection, not data. GTK 3 offers the first and never answers it.
X11_VERBS = ("SAVE_TARGETS", "TARGETS", "TIMESTAMP", "MULTIPLE", "DELETE")
SAVE_S = 2.0
TICK_S = 0.01
FETCHED_S = 0.04  # rest after a fetch, since some apps fetch twice
IGNORED_S = 1.5  # rest after which the app has ignored the key
BUSY_S = 30.0  # the patience for an app that reads its input but never rests
UNUSED_S = 60.0  # longer than any call: for a loan whose call has vanished


def unsaved(why: str) -> CuctlError:
    return CuctlError("clipboard_unsaved", f"The clipboard was left alone, because {why}.")


async def save(selection: Selection) -> Copy:
    """The current copy, in a form that we can serve."""
    try:
        async with asyncio.timeout(SAVE_S):
            while True:
                copy, contents, room = selection.current, {}, MAX_SAVED
                if SECRET_TYPE in copy.types:
                    raise unsaved("it holds a secret")
                # One at a time: some apps answer only their latest request.
                for kind in dict.fromkeys(copy.types):
                    contents[kind] = b"" if kind in X11_VERBS else await selection.read(copy, kind, room)
                    room -= len(contents[kind])
                await selection.connection.sync()
                if selection.current is copy:
                    return Copy(made=copy.made, contents=contents)
    except TimeoutError:
        raise unsaved("the app that copied to it does not answer") from None
    except TooLarge:
        raise unsaved(f"it holds more than {MAX_SAVED >> 20} MiB") from None


class Loan:
    def __init__(self, selection: Selection, saved: Copy, text: str, app: App | None) -> None:
        self.fetched = False
        self.displaced = False
        self.offered = asyncio.Event()
        self._selection = selection
        self._saved = saved
        self._app = app
        # The mark keeps the text out of clipboard histories.
        self._ours = Copy(contents=text_contents(text) | {SECRET_TYPE: b"secret", LOAN_TYPE: b""})
        self._key_sent = False
        self._fetched_late = False  # since the key; Qt also fetches when the clipboard changes
        self._rested = 0.0
        self._closing = asyncio.Event()
        self._shown = False
        self.ended = asyncio.create_task(self._run())

    @property
    def stands(self) -> bool:
        return self._selection.current is self._ours

    def begin_paste(self) -> None:
        self._key_sent = True

    def close(self, shown: bool = False) -> None:
        self._shown |= shown
        self._closing.set()

    async def _run(self) -> None:
        await self._selection.set(self._ours, self._asked)
        self.offered.set()
        forgotten = asyncio.get_running_loop().call_later(UNUSED_S, self.close)
        await self._closing.wait()
        forgotten.cancel()
        if self._key_sent:
            await self._outwait_app()
        await self._selection.connection.sync()
        if self.stands:
            await self._selection.set(self._saved)
        else:
            self.displaced = not self.fetched

    async def _outwait_app(self) -> None:
        app, busy_since = self._app, time.monotonic()
        while not self._shown and self.stands and (app is None or app.process.alive()):
            if self._rested >= (FETCHED_S if self._fetched_late else IGNORED_S):
                return
            await asyncio.sleep(TICK_S)
            if app and app.behind():
                self._rested, busy_since = 0, time.monotonic()
            elif not (app and self._busy(app)) or time.monotonic() > busy_since + BUSY_S:
                self._rested += TICK_S

    def _busy(self, app: App) -> bool:
        # Qt reads its socket on a thread of its own, even while its main loop hangs.
        return app.working() or not (self._fetched_late or app.polling())

    def _asked(self, kind: str, pipe: int) -> None:
        """A clipboard manager's read says nothing about the app."""
        if kind in TEXT_TYPES and (self._app is None or self._app.may_hold(pipe)):
            self.fetched, self._fetched_late, self._rested = True, self._key_sent, 0
