"""Playing a pointer gesture."""

from ...protocol.input import Button, Gesture, Modifier, Move, Pause, Wheel
from ...protocol.messages import Done
from ..wayland.devices import plain_keymap
from .hands import Hands
from .owner import Owner

# The evdev code of each modifier's left key, and its bit in the modifier mask.
MODIFIERS: dict[Modifier, tuple[int, int]] = {
    "shift": (42, 1),
    "ctrl": (29, 4),
    "alt": (56, 8),
    "super": (125, 64),
}


class Pointer:
    def __init__(self, hands: Hands, owner: Owner) -> None:
        self._hands = hands
        self._owner = owner

    async def gesture(self, request: Gesture) -> Done:
        hands = self._hands
        # Were an output gone, its pointer would silently span all the others.
        await hands.devices.connection.sync()
        for step in request.steps:
            if isinstance(step, Move):
                hands.devices.connection.output(step.output)
        held = [MODIFIERS[name] for name in dict.fromkeys(request.modifiers)]
        buttons = [step.code for step in request.steps if isinstance(step, Button)]
        with self._owner.our_burst():
            async with hands.holding([code for code, _ in held], buttons):
                if held:
                    hands.devices.keymap(plain_keymap())
                    for code, _ in held:
                        hands.key(code, True)
                    hands.modifiers(sum(bit for _, bit in held))
                for step in request.steps:
                    await self._play(step)
        return Done()

    async def _play(self, step: Move | Button | Wheel | Pause) -> None:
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
