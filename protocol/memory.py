"""Giving memory back between bursts of work. A service that waits all day should not keep its peak."""

import asyncio
import ctypes
import gc

IDLE_S = 2.0


def _give_back() -> None:
    gc.collect()
    # glibc keeps freed blocks, a screenshot's megabytes too. musl does not, and has no such call.
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


class Tidier:
    def __init__(self) -> None:
        self._timer: asyncio.TimerHandle | None = None

    def after_work(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(IDLE_S, _give_back)
