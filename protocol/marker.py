"""The input-dirty marker: what may be down right now, and which process put it down."""

import contextlib
import os

from pydantic import ValidationError

from .messages import Model
from .process import Process
from .runtime import Runtime, write_atomically


class Marker(Model):
    writer: Process | None  # None: the file is unreadable
    keys: list[int] = []
    buttons: list[int] = []
    modifiers: bool = False

    @property
    def abandoned(self) -> bool:
        """Nobody is left to remove it but a person."""
        return self.writer is None or not self.writer.alive()


# With no record to go by, let go of every ordinary key and button.
UNREADABLE = Marker(writer=None, keys=list(range(1, 128)), buttons=list(range(0x110, 0x115)), modifiers=True)


def read(runtime: Runtime) -> Marker | None:
    try:
        with open(runtime.marker, "rb") as file:
            return Marker.model_validate_json(file.read())
    except FileNotFoundError:
        return None
    except (OSError, ValidationError):
        return UNREADABLE


def abandoned(runtime: Runtime) -> bool:
    found = read(runtime)
    return found is not None and found.abandoned


def write(runtime: Runtime, marker: Marker) -> None:
    write_atomically(runtime.marker, marker.model_dump_json().encode())


def clear(runtime: Runtime) -> None:
    with contextlib.suppress(FileNotFoundError):
        os.unlink(runtime.marker)
