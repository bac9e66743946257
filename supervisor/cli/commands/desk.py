"""`cuctl desk`."""

import os
import sys
from typing import Annotated

from cyclopts import App, Parameter

from ....protocol.errors import CuctlError
from ... import connecting, instances
from ...desks import control
from ..app import Compositor, app

desk = app.command(
    App(name="desk", help="Private headless desktops, where an agent works while you keep your screen.")
)


@desk.command
def start(
    name: str,
    /,
    *,
    compositor: Compositor = None,
    size: str = "1920x1080",
    config: str | None = None,
) -> None:
    """Start a desk.

    Parameters
    ----------
    size
        Its screen, in pixels.
    config
        A config file for that compositor.
    """
    if name == "auto":
        raise CuctlError(
            "invalid_argument", "`serve --desk auto` makes a throwaway desk. Choose another name."
        )
    if instances.desk_runs(name):
        raise CuctlError(
            "invalid_argument", f"The desk {name} runs already. End it with `cuctl desk stop {name}`."
        )
    instance = control.start(name, compositor, size, config)
    try:
        connecting.shared(instance).close()
    except BaseException:
        control.stop(name)
        raise
    print(
        f"The desk {name} runs {instance.compositor} at {size}. Agents reach it with `cuctl serve --desk {name}`."
    )


@desk.command
def run(name: str, /, *command: Annotated[str, Parameter(allow_leading_hyphen=True)]) -> None:
    """Become a command in a desk's environment: cuctl desk run NAME -- COMMAND…"""
    if not command:
        raise CuctlError("invalid_argument", f"Name a command: cuctl desk run {name} -- mousepad")
    environment = instances.find(name).environment()
    try:
        os.execvpe(command[0], command, environment)
    except OSError as error:
        raise CuctlError("invalid_argument", f"Cannot run {command[0]}: {error.strerror}.") from None


@desk.command
def view(name: str, /) -> None:
    """Watch a desk live in a window. Your keys and clicks do not reach it."""
    # A desk's niri is itself a window of this sway, which gives frames more cheaply.
    display = f"{instances.find(name).directory}/wayland-sway"
    if not instances.desk_runs(name):
        raise CuctlError(
            "niri_unavailable", f"The desk {name} has crashed. Start it: cuctl desk start {name}"
        )
    os.execv(
        sys.executable, [sys.executable, "-P", "-m", "cuctl.workers.capture.viewer", display, f"Desk {name}"]
    )


@desk.command(name="list")
def list_desks() -> None:
    """List the desks: name, compositor, size."""
    for name, instance in instances.desks().items():
        size = (control.record(name) or {}).get("size")
        print(
            name, instance.compositor, size, *([] if instances.desk_runs(name) else ["(crashed)"]), sep="\t"
        )


@desk.command
def stop(name: str, /) -> None:
    """End a desk and every program on it."""
    if not control.stop(name):
        raise CuctlError("invalid_argument", f"There is no desk {name}. `cuctl desk list` shows them.")
