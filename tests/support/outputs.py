"""Outputs for tests that need no compositor."""

from cuctl.protocol.compositor import Desktop, Output
from cuctl.protocol.geometry import Rect


def desktop_of(*outputs):
    named = {each.name: each for each in outputs}
    return Desktop(compositor="niri", version="", pid=1, stream="s", windows={}, workspaces={}, outputs=named)


def output_of(mode, scale=1, transform="Normal", x=0, name="A"):
    width, height = mode[::-1] if transform.endswith(("90", "270")) else mode
    rect = Rect(x, 0, int(width / scale), int(height / scale))
    return Output(name=name, rect=rect, mode=mode, scale=scale, transform=transform)
