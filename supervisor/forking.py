"""The fork server that workers come from."""

import os
from typing import Any

import multiprocess
from multiprocess import resource_tracker


def fork_server(private: str) -> Any:
    """A `multiprocess` context. `private` is a directory for its socket."""
    context: Any = multiprocess.get_context("forkserver")  # pyright: ignore[reportAttributeAccessIssue]
    # A directory of its own in /tmp would outlast a supervisor that is killed.
    context.current_process()._config["tempdir"] = private
    context.set_forkserver_preload(["cuctl.workers.preload"])
    # It would start a process of 11 MB to track semaphores and shared memory, and we make neither.
    tracker: Any = resource_tracker._resource_tracker
    tracker._fd = os.open(os.devnull, os.O_WRONLY)
    return context
