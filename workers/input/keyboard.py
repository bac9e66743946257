"""Pressing chords and typing characters."""

import asyncio
import math
import time
from collections.abc import Iterable

from ...protocol.input import Modifier
from ...protocol.keyboard import MODIFIERS, NAMED_KEYS, AwaitApp, CaughtUp, PressChord, TypeText
from ...protocol.messages import Done
from ..wayland.app import App
from ..wayland.keymap import US, Layout, Slot, arrange, keymap_text
from .hands import Hands

SHIFT = MODIFIERS["shift"][2]
YOUNG_S = 2.0  # a window this new to us may not have asked for its keyboard yet
BLIND_PACE_S = 0.04  # between bursts, for an app whose socket we cannot see: it survives a stall of 6 s


def modifier_keys(names: Iterable[Modifier]) -> list[int]:
    return [MODIFIERS[name][0] for name in dict.fromkeys(names)]


class Keyboard:
    def __init__(self, hands: Hands) -> None:
        self._hands = hands
        self._layout: Layout = US
        self._uploaded = -math.inf
        self._first_seen: dict[int, float] = {}
        self._app: App | None = None
        self._sent = self._caught_up = -math.inf

    async def press(self, request: PressChord) -> Done:
        hands, key, modifiers = self._hands, request.chord.key, list(request.chord.modifiers)
        character = key if key and key not in NAMED_KEYS else ""
        self._prepare(request.window, character, shortcut=True)
        slots = [self._layout[key] if character else Slot(NAMED_KEYS[key], False)] if key else []
        if any(slot.shifted for slot in slots):
            modifiers.append("shift")
        async with hands.holding([*modifier_keys(modifiers), *(slot.code for slot in slots)]):
            mask = self._hold(modifiers)
            for slot in slots:
                if request.hold_s:
                    hands.key(slot.code, True)
                else:
                    hands.tap([(slot.code, mask)])
            await hands.pause(request.hold_s)
        self._sent = time.monotonic()
        if request.stirs:
            hands.stirred = self._sent
        return Done()

    async def type(self, request: TypeText) -> Done:
        hands = self._hands
        self._prepare(request.window, request.text, request.ahead)
        slots = [self._layout[character] for character in request.text]
        async with hands.holding(slot.code for slot in slots):
            hands.tap([(slot.code, SHIFT * slot.shifted) for slot in slots])
        self._sent = time.monotonic()
        return Done()

    async def await_app(self, request: AwaitApp) -> CaughtUp:
        app = self._app
        if request.pid is None:
            app = None
        elif not (app and app.process.pid == request.pid and app.process.alive()):
            app = self._app = App(request.pid, self._hands.devices.connection.fileno())
        if not (app and app.observable):
            await asyncio.sleep(self._sent + BLIND_PACE_S - time.monotonic())
        # A compositor writes to its clients in no fixed order, but has written to all by its next turn.
        await self._hands.devices.connection.sync()
        while app and app.behind():
            await self._hands.pause(0.001)
            if self._hands.stirred > self._caught_up:
                self._hands.stirred = time.monotonic()
        self._caught_up = time.monotonic()
        return CaughtUp(stirred=self._hands.stirred)

    def hold_for_pointer(self, modifiers: list[Modifier]) -> None:
        """Call within `Hands.holding`."""
        self._prepare(None, "")
        self._hold(modifiers)

    def _hold(self, modifiers: list[Modifier]) -> int:
        self._hands.modifiers(mask := 0)
        for name in dict.fromkeys(modifiers):
            code, _, bit = MODIFIERS[name]
            self._hands.key(code, True)
            self._hands.modifiers(mask := mask | bit)
        return mask

    def _prepare(self, window: int | None, text: str, ahead: str = "", shortcut: bool = False) -> None:
        """Upload a keymap only if needed: each goes to every client, and fills a suspended one's socket.

        niri gives a newly started app the owner's keymap, and ours only with the next upload.
        """
        now = time.monotonic()
        known = window is not None and self._first_seen.setdefault(window, now) + YOUNG_S < self._uploaded
        recent = window is not None and self._first_seen[window] <= self._uploaded > now - YOUNG_S
        # Apps find a shortcut by what else is on its key, so it needs the key as it really is.
        layout = arrange(text + ahead) if shortcut or not self._layout.keys() >= set(text) else self._layout
        if layout != self._layout or not (known or recent):
            self._layout, self._uploaded = layout, now
            self._hands.devices.keymap(keymap_text(layout))
