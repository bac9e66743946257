"""Requests of the input worker that are not about typing, and its heartbeat to the guardian."""

import struct
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from .geometry import Units
from .messages import Done, M, Message, Model, Request

# A datagram: the worker's pid, its start time, and whether it holds input.
BEAT = struct.Struct("=qq?")
BEAT_S = 0.05

Modifier = Literal["ctrl", "shift", "alt", "super"]


def heartbeat_address(private: str) -> str:
    return f"{private}/beat"


class InputRequest(Request[M]):
    worker: ClassVar[str] = "input"


class Move(Model):
    step: Literal["move"] = "move"
    output: str
    to: Units


class Button(Model):
    step: Literal["button"] = "button"
    code: int
    down: bool


class Wheel(Model):
    step: Literal["wheel"] = "wheel"
    horizontal: bool
    notches: int


class Pause(Model):
    step: Literal["pause"] = "pause"
    seconds: float


class Checkpoint(Model):
    """Emits `AtCheckpoint`, then waits for `Proceed`, or for `seconds`."""

    step: Literal["checkpoint"] = "checkpoint"
    seconds: float


Step = Annotated[Move | Button | Wheel | Pause | Checkpoint, Field(discriminator="step")]


class Gesture(InputRequest[Done]):
    capability: ClassVar[str | None] = "pointer"
    steps: list[Step]
    modifiers: list[Modifier] = []


class AtCheckpoint(Message):
    """Event: the compositor has taken a gesture as far as its next checkpoint."""


class Proceed(InputRequest[Done]):
    pass


class AwaitRelease(InputRequest[Done]):
    """Answered once the compositor has taken the release of all that was held."""


class AwaitStillness(InputRequest[Done]):
    """Answered once the owner has not typed or pointed for that long."""

    capability: ClassVar[str | None] = "owner_activity"
    seconds: float


class OwnerMoved(Message):
    """Event: the owner typed or pointed."""
