"""The audit worker's request."""

from typing import ClassVar

from .messages import Done, Request


class Append(Request[Done]):
    worker: ClassVar[str] = "audit"
    timeout: ClassVar[float] = 1.0
    line: str
    again: bool = False  # a worker that died may have written it already
