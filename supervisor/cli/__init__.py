"""The `cuctl` command."""

import sys

# This very cuctl, wherever its script is installed.
CUCTL = [sys.executable, "-P", "-m", __name__]


def desk_option(desk: str | None) -> list[str]:
    return ["--desk", desk] if desk else []


def as_typed(command: str, desk: str | None) -> str:
    """For telling the owner what to run."""
    return " ".join(["cuctl", command, *desk_option(desk)])
