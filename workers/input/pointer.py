"""Playing a pointer gesture."""

import time

from ...protocol.channel import Link
from ...protocol.input import AtCheckpoint, Button, Checkpoint, Gesture, Move, Pause, Proceed, Step, Wheel
from ...protocol.messages import Done
from .hands import Hands
from .keyboard import Keyboard, modifier_keys
from .owner import Owner


class Pointer:
    def __init__(self, link: Link, hands: Hands, keyboard: Keyboard, owner: Owner) -> None:
        self._keyboard = keyboard
        self._hands = hands
        self._owner = owner
        self._link = link
        self._held_up = False

    async def proceed(self, request: Proceed) -> Done:
        self._held_up = False
        return Done()

    async def gesture(self, request: Gesture) -> Done:
        hands = self._hands
        # Were an output gone, its pointer would silently span all the others.
        await hands.devices.connection.sync()
        for step in request.steps:
            if isinstance(step, Move):
                hands.devices.connection.output(step.output)
        buttons = [step.code for step in request.steps if isinstance(step, Button)]
        with self._owner.our_burst():
            async with hands.holding(modifier_keys(request.modifiers), buttons):
                if request.modifiers:
                    self._keyboard.hold_for_pointer(request.modifiers)
                for step in request.steps:
                    await self._play(step)
        return Done()

    async def _play(self, step: Step) -> None:
        hands = self._hands
        match step:
            case Move():
                hands.sending()
                hands.devices.move(step.output, *step.to)
            case Button():
                hands.button(step.code, step.down)
            case Wheel():
                hands.sending()
                hands.devices.wheel(step.horizontal, step.notches)
            case Pause():
                await hands.pause(step.seconds)
            case Checkpoint():
                await hands.devices.connection.sync()
                self._held_up, end = True, time.monotonic() + step.seconds
                self._link.emit(AtCheckpoint())
                while self._held_up and time.monotonic() < end:
                    await hands.pause(0.002)
