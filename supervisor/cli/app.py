"""The command line. Each module of `commands` adds its own to `app`."""

import importlib
import pkgutil
import sys
from typing import Annotated, Literal

from cyclopts import App, CycloptsError, Parameter

from . import commands

app = App(
    name="cuctl",
    help="Lets AI agents see and drive your niri desktop while you stay in control.",
    default_parameter=Parameter(negative=(), show_default=lambda value: value or None),
)

Desk = Annotated[str | None, Parameter(help="A desk's name, in place of your own niri session.")]
Compositor = Annotated[Literal["niri", "sway"] | None, Parameter(help="niri if it is installed, else sway.")]


def run(words: list[str]) -> None:
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}")
    try:
        app(words, print_error=False, exit_on_error=False)
    except CycloptsError as error:
        sys.exit(f"cuctl: {' '.join(str(error).split())} See --help.")
