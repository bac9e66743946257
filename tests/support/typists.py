"""Apps to type into, each with a log of what it received."""

from .toolkits import python_app


def open_terminal(rig, mode="bracketed"):
    """foot around apps/terminal_reader.py."""
    app_id = f"reader-{mode}"
    return rig.open_logged(
        app_id, lambda log: ["foot", f"--app-id={app_id}", *python_app("terminal_reader", log, mode)]
    )


def open_editor(rig):
    """One text field, named Text, in an app that is off the accessibility bus."""
    return rig.open_logged("editor", lambda log: ["env", "NO_AT_BRIDGE=1", *python_app("editor", log)])
