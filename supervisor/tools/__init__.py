"""The tools. A function marked `@tool` in any module here is listed, validated, gated and audited."""

import functools
import importlib
import pkgutil
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .definition import Tool


@functools.cache
def all_tools() -> "dict[str, Tool]":
    from .definition import TOOLS

    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return TOOLS
