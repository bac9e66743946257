"""What the supervisor and its workers say to each other, and how it is framed."""

from collections.abc import Sequence
from typing import Any, ClassVar, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field


class Model(BaseModel):
    # Each process uses few of the models, so each is built on first use.
    model_config = ConfigDict(defer_build=True)


class Message(Model):
    """Travels as JSON. `blobs` (pixels, clipboard data) travel beside it, in frames of their own."""

    blobs: list[bytes] = Field(default_factory=list, exclude=True, repr=False)


class Done(Message):
    """The reply to a request that has nothing to tell."""


class Answer(Message):
    yes: bool


M = TypeVar("M", bound=Message)


class Request(Message, Generic[M]):
    """`class Grab(Request[Image])` is answered by an `Image`."""

    worker: ClassVar[str]
    capability: ClassVar[str | None] = None  # the worker's hello must name it
    timeout: ClassVar[float] = 5.0  # seconds, unless the caller gives its own

    def reply_type(self) -> type[M]:
        arguments = (
            getattr(base, "__pydantic_generic_metadata__", {}).get("args") for base in type(self).__mro__
        )
        return next(found[0] for found in arguments if found)


class Ping(Request[Done]):
    """Every worker answers this from its work loop."""


class Hello(Message):
    capabilities: list[str] = []
    failure: str | None = None  # why the worker cannot start


class Failure(Message):
    code: Any
    detail: str
    extra: dict[str, Any] = {}


class Header(Model):
    kind: Literal["hello", "request", "cancel", "reply", "failure", "event"]
    name: str = ""  # the message's class
    id: int = 0
    deadline: float = 0  # on CLOCK_MONOTONIC, which all processes share


class WorkerConfig(Model):
    """What a worker is started with."""

    name: str
    entry: str  # "module:function"
    token: str  # new for each spawn; it is the worker's identity on the channel
    address: str
    runtime: str  # the compositor's runtime directory, which other supervisors may share
    private: str  # a directory of this supervisor's alone
    compositor: Literal["niri", "sway"]
    compositor_socket: str


def pack(header: Header, message: Message | None = None) -> list[bytes]:
    if message is None:
        return [header.model_dump_json().encode()]
    header.name = type(message).__name__
    return [header.model_dump_json().encode(), message.model_dump_json().encode(), *message.blobs]


def unpack(kind: type[M], frames: Sequence[bytes]) -> M:
    """`frames` are those after the header."""
    message = kind.model_validate_json(frames[0])
    message.blobs = list(frames[1:])
    return message
