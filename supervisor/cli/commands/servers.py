"""`serve` and `supervise`."""

import os
import sys
import time
from typing import Literal

from ....protocol.process import environment_of
from ... import instances
from ...service import Manager
from ..app import Desk, app
from . import recover


@app.command
def serve(*, desk: Desk = None, tools: Literal["all", "observe"] = "all") -> None:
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


@app.command(show=False)
def release_held(*, desk: Desk = None) -> None:
    """The service's stop hook: let go of what its processes held when they were killed."""
    from ....protocol import marker

    invocation = os.environ.get("INVOCATION_ID")
    for instance in instances.sessions() if desk is None else [instances.find(desk)]:
        found = marker.read(instance.runtime)
        # A writer of this run of the service has lost its supervisor. Any other is none of our business.
        writer = found and found.writer
        if writer and invocation and environment_of(writer.pid).get("INVOCATION_ID") == invocation:
            writer.kill()
            while writer.alive():
                time.sleep(0.01)
        if found:
            recover.release_held(instance)
