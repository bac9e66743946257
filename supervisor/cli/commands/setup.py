"""`setup`, `allow`, `doctor` and `completions`."""

import contextlib
import json as json_module
from collections.abc import Iterator
from typing import Annotated, Literal

from cyclopts import Parameter

from ....protocol.errors import CuctlError
from ...setup.text import Unfit
from ..app import Desk, app
from ..lines import inert

StepName = Literal[
    "accessibility", "policy", "keys", "service", "completions", "claude", "codex", "gemini", "cursor", "opencode"
]  # fmt: skip
Steps = Annotated[tuple[StepName, ...], Parameter(consume_multiple=True)]
STYLES = {"ok": "", "warn": "yellow", "fail": "red"}


@contextlib.contextmanager
def _one_line() -> Iterator[None]:
    try:
        yield
    except Unfit as error:
        raise CuctlError("invalid_argument", inert(str(error))) from None


@app.command
def setup(
    *,
    yes: Annotated[bool, Parameter(alias="-y")] = False,
    dry_run: bool = False,
    undo: bool = False,
    allow: Annotated[tuple[str, ...], Parameter(consume_multiple=True)] = (),
    stop_key: str | None = None,
    resume_key: str | None = None,
    only: Steps = (),
    skip: Steps = (),
    desk: str | None = None,
) -> None:
    """Set up the stop key, the policy, the service and your MCP clients. Shows each change and asks.

    Parameters
    ----------
    yes
        Make every change without asking.
    dry_run
        Show the changes, and make none.
    undo
        Take back what setup changed. What you have edited since stays.
    allow
        Apps that agents may start.
    stop_key
        In place of Mod+Shift+Escape.
    resume_key
        In place of Mod+Ctrl+Shift+Escape.
    only
        Just these steps. A client named here is set up even if it is not found.
    skip
        All steps but these.
    desk
        Register a server that works on this desk, or with `auto` on a throwaway one.
    """
    from ...desks import control
    from ...setup import steps
    from ...setup.dialog import Dialog
    from ...setup.ledger import Ledger

    with _one_line():
        if undo and (allow or stop_key or resume_key or desk):
            raise Unfit("--undo goes by whole steps. Choose them with --only or --skip.")
        if desk is not None:
            control.record(desk)  # refuses a name that no desk can have
        plan = steps.plan(allow, {"stop": stop_key, "resume": resume_key}, desk)
        (steps.undo if undo else steps.install)(Dialog(yes, dry_run, Ledger.load()), plan, only, skip)


@app.command
def allow(
    *apps: str,
    name: str | None = None,
    desk: Annotated[str | None, Parameter(help="Makes no difference: desks share your policy.")] = None,
) -> None:
    """Let agents start an installed app, by adding a preset to the policy. With no app, list them.

    Parameters
    ----------
    apps
        An app's name, the id of its desktop entry, or the path of one.
    name
        What agents call the preset.
    """
    from ...setup import allowing

    with _one_line():
        if name is not None and (len(apps) != 1 or not name.strip()):
            raise Unfit("--name takes a name, for exactly one app.")
        if apps:
            allowing.allow(apps, name)
        else:
            allowing.list_apps()


@app.command
def doctor(*, desk: Desk = None, json: bool = False) -> None:
    """Check each prerequisite, and say how to fix what is wrong."""
    from ...setup.checks import findings
    from ...setup.dialog import show

    found = []
    with _one_line():
        for each in findings(desk):
            found.append(each)
            if not json:
                show(f"{each.state:5}{each.check:14}{each.found}", STYLES[each.state])
                if each.fix:
                    show(f"{'':19}{each.fix}")
        if json:
            print(json_module.dumps([each._asdict() for each in found]))
        if failed := [each.check for each in found if each.state == "fail"]:
            raise Unfit(f"Not in order: {', '.join(failed)}.")


@app.command
def completions(shell: Literal["bash", "fish", "zsh"], /) -> None:
    """Print the completion script for a shell. `setup` installs it for yours."""
    print(app.generate_completion(shell=shell))
