"""`serve` and `supervise`."""

import os
import sys
from typing import Literal

from ... import instances
from ...service import Manager
from ..app import Desk, app


@app.command
def serve(*, desk: str | None = None, tools: Literal["all", "observe"] = "all") -> None:
    """Speak MCP on standard input and output. This is the command to give your agent.

    Parameters
    ----------
    desk
        Work on this desk, starting it if needed. `auto` makes one that ends with the agent.
    tools
        `observe` offers only the tools that look.
    """
    from ...bridge import Bridge

    Bridge(desk, tools == "observe").run()


@app.command
def supervise(*, desk: Desk = None) -> None:
    """Run the supervisor in the foreground. `serve` starts one by itself when none runs."""
    from ...main import supervise

    status = supervise(instances.find(desk), Manager())
    if status is None:
        sys.exit("cuctl: A supervisor already serves this desktop. `cuctl status` shows it.")
    os._exit(status)  # Python would wait for the workers, which wait for us to go
