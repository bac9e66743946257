"""What the benchmarks share."""

import contextlib
import json
import shutil
import statistics
import subprocess
import time

from tests.support.rig import COMPOSITORS

HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}


def compositors(words):
    """Those named, else all that are installed."""
    return [each for each in COMPOSITORS if each in words] or list(filter(shutil.which, COMPOSITORS))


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


class Wire:
    """A bare MCP client, which adds no time of its own to a server's start or to a flood of calls."""

    def __init__(self, argv, env):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(argv, env=env, **pipes)
        self.ask("initialize", HELLO)
        self._send({"method": "notifications/initialized"})

    def _send(self, message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def ask(self, method, params):
        self._send({"id": 1, "method": method, "params": params})
        while "id" not in (answer := json.loads(self.process.stdout.readline())):
            pass
        return answer["result"]

    def call(self, tool, /, **arguments):
        result = self.ask("tools/call", {"name": tool, "arguments": arguments})
        assert not result.get("isError"), result
        return result

    def close(self):
        with self.process, contextlib.suppress(subprocess.TimeoutExpired):
            self.process.stdin.close()
            try:
                self.process.wait(2)
            finally:
                self.process.kill()
