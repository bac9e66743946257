"""Giving memory back between bursts of work. A service that waits all day should not keep its peak."""

import asyncio
import ctypes
import gc

IDLE_S = 2.0
M_ARENA_MAX = -8
LIBC = ctypes.CDLL(None)
# glibc keeps freed blocks, a screenshot's megabytes too. musl does not, and lacks these calls.
HOARDS = hasattr(LIBC, "malloc_trim")


def _give_back() -> None:
    gc.collect()
    if HOARDS:
        LIBC.malloc_trim(0)


class Tidier:
    def __init__(self) -> None:
        self._timer: asyncio.TimerHandle | None = None
        if HOARDS:
            LIBC.mallopt(M_ARENA_MAX, 1)  # a thread's own arena is not trimmed

    def after_work(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(IDLE_S, _give_back)
