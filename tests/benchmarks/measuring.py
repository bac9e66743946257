"""What the benchmarks share."""

import contextlib
import shutil
import statistics
import subprocess
import time

from tests.support.rig import COMPOSITORS
from tests.support.wire import PIPES, SERVE, Wire


def compositors(words):
    """Those named, else all that are installed."""
    return [each for each in COMPOSITORS if each in words] or list(filter(shutil.which, COMPOSITORS))


def fresh_text(size):
    """Never the same twice: a field that holds it already would be left alone."""
    return (f"{time.monotonic_ns()} " + "Some words, and then some more.\n" * (size // 32 + 1))[:size]


def timed(work):
    """Milliseconds. `work` may return a function that checks, off the clock, that it was really done."""
    began = time.perf_counter()
    check = work()
    took = (time.perf_counter() - began) * 1000
    if callable(check):
        check()
    return took


def in_turns(works, runs, rest=0):
    """The median time of each, after one round to warm up. `rest` lets what a turn set off die down."""
    rounds = [[time.sleep(rest) or timed(work) for work in works] for _ in range(runs + 1)][1:]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def row(*cells):
    """Of a Markdown table."""
    shown = (f"{cell:.{1 if cell < 10 else 0}f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(shown), "|", flush=True)


def head(title, *columns):
    print(f"\n{title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")


class Client(Wire):
    """It adds no time of its own to a server's start or to a flood of calls."""

    def __init__(self, env, argv=SERVE):
        super().__init__(subprocess.Popen(argv, env=env, stderr=subprocess.DEVNULL, **PIPES))

    def read(self):
        while "id" not in (answer := super().read()):
            pass
        return answer

    def attempt(self, tool, /, **arguments):
        return self.ask("tools/call", {"name": tool, "arguments": arguments})["result"]

    def call(self, tool, /, **arguments):
        result = self.attempt(tool, **arguments)
        assert not result.get("isError"), result
        return result

    def close(self):
        with self.process, contextlib.suppress(subprocess.TimeoutExpired):
            self.process.stdin.close()
            try:
                self.process.wait(2)
            finally:
                self.process.kill()
