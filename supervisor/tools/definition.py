"""Defining a tool: `@tool(...)` on `async def name(call: Call, args: SomeArguments)`, with a docstring."""

import inspect
import typing
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from ..arguments import Arguments

Kind = Literal[
    "status",  # always answers
    "look",  # refused under a lock; returns a dict, a text or a Result
    "lease",  # waits its turn among actions, and does its own gating
    "act",  # needs the lease and passes the gate; takes ActionArguments and returns an Outcome
]
Function = TypeVar("Function", bound=Callable[..., Awaitable[Any]])


@dataclass(frozen=True)
class Tool:
    name: str
    title: str
    description: str
    kind: Kind
    arguments: type[Arguments]
    run: Callable[..., Awaitable[Any]]
    listed: Callable[[Any], bool]  # given the policy

    @property
    def only_looks(self) -> bool:
        return self.kind in ("status", "look")


TOOLS: dict[str, Tool] = {}


def tool(
    title: str, kind: Kind, listed: Callable[[Any], bool] = lambda _: True
) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        description = " ".join((inspect.getdoc(function) or "").split())
        arguments = typing.get_type_hints(function)["args"]
        TOOLS[function.__name__] = Tool(
            function.__name__, title, description, kind, arguments, function, listed
        )
        return function

    return register
