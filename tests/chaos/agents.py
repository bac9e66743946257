"""Agents that work without pause, and note what they were told. Each input they send is unlike any other."""

import contextlib
import itertools
import random
import threading
import time
from concurrent.futures import CancelledError
from dataclasses import dataclass

import psutil
from mcp.shared.exceptions import MCPError

from tests.support.agent import Agent
from tests.support.rig import DESK

PATIENCE_S = 70  # past every deadline
FIRST_CHARACTER, CHARACTERS = 0x4E00, 20_000
COLUMNS, CELL = 120, 4  # the clicks' grid, in pixels


@dataclass
class Call:
    client: str
    tool: str
    tokens: list  # the characters or points that it should make the app log
    began: float  # on the wall clock, like the audit log
    ended: float = 0
    reply: dict | None = None  # None: it was cancelled, or its bridge was killed


class Tokens:
    def __init__(self):
        self._characters, self._cells = itertools.count(), itertools.count()

    def text(self, length):
        numbers = [next(self._characters) for _ in range(length)]
        assert numbers[-1] < CHARACTERS, "this round is too long"
        return [chr(FIRST_CHARACTER + number) for number in numbers]

    def point(self):
        row, column = divmod(next(self._cells), COLUMNS)
        return 40 + CELL * column, 100 + CELL * row


class Worker(threading.Thread):
    def __init__(self, rig, number, seed, tokens):
        super().__init__(name=f"agent{number}", daemon=True)
        self.calls, self.pending, self.error = [], None, None
        self.enough = threading.Event()
        self._rig, self._tokens, self._random = rig, tokens, random.Random(f"{seed} {number}")
        self._agent = self._connect()

    def _connect(self):
        env = self._rig.env | {"CHAOS_AGENT": self.name}
        return Agent(self._rig.portal, env, ("--desk", DESK), self.name)

    def bridge(self):
        for child in psutil.Process().children():
            with contextlib.suppress(psutil.Error):
                if child.environ().get("CHAOS_AGENT") == self.name:
                    return child.pid
        return None

    def _call(self, tool, tokens=(), **arguments):
        """True if it was answered, and not refused."""
        if self.enough.is_set():
            return False
        self.calls.append(call := Call(self.name, tool, list(tokens), time.time()))
        self.pending = self._agent.start(tool, **arguments)
        try:
            reply = self.pending.result(PATIENCE_S)
            call.reply = reply.json if reply.text.startswith("{") else {}
        except CancelledError:
            pass
        except MCPError:
            self._reconnect()
        finally:
            call.ended = time.time()
        return call.reply is not None and "error" not in call.reply

    def _reconnect(self):
        while not self.enough.is_set():
            with contextlib.suppress(MCPError, ExceptionGroup):
                self._agent.close()
                self._agent = self._connect()
                return

    def _act(self):
        match self._random.choice(["type", "type", "hold", "hold", "click", "drag"]):
            case "type":
                text = self._tokens.text(self._random.choice([1, 3, 40]))
                return self._call("type_text", text, text="".join(text), expect="probe", via="keys")
            case "hold":
                # A modifier, since the app itself repeats any other key.
                return self._call("key", keys=["ctrl"], expect="probe", hold_ms=self._random.randint(50, 600))
            case "click":
                x, y = point = self._tokens.point()
                return self._call("screenshot") and self._call("click", [point], x=x, y=y)
            case _:
                x, y = point = self._tokens.point()
                ends = {"from": {"x": x, "y": y}, "to": {"x": 300, "y": 60}}
                return self._call("screenshot") and self._call("drag", [point], **ends)

    def _work(self):
        if self._call("acquire_desktop"):
            for _ in range(self._random.randint(2, 8)):
                if not self._act():
                    break
            self._call("release_desktop")
        self._call(self._random.choice(["desktop_state", "elements", "screenshot", "status"]))
        self.enough.wait(self._random.uniform(0, 0.2))  # as a model would think

    def run(self):
        try:
            while not self.enough.is_set():
                self._work()
        except Exception as error:
            self.error = error
        finally:
            with contextlib.suppress(MCPError, ExceptionGroup):
                self._agent.close()
