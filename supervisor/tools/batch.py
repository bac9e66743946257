"""`batch`: many steps in one call, each gated and audited as if it were a call of its own."""

import contextlib
from typing import Any

from pydantic import Field

from ...protocol.compositor import Desktop, Window
from ...protocol.errors import CuctlError
from .. import elements, observing
from ..arguments import ActionArguments, Arguments
from ..call import Call
from ..dispatch import dispatch, find_tool
from ..results import Json, Result
from .definition import Tool, tool

MAX_STEPS = 50
MAX_IMAGES = 5
RESERVE_S = 3.0  # kept back from the steps, to say how things stand
MOVE_FOCUS = ("focus", "launch", "niri_action", "shell_panel", "acquire_desktop", "release_desktop")
Step = tuple[Tool, Arguments]


class BatchArguments(ActionArguments):
    steps: list[dict[str, Any]] = Field(
        min_length=1, max_length=MAX_STEPS, description='{"tool": name, …its arguments}'
    )

    def for_audit(self, call: Call) -> dict[str, Any]:
        return {"steps": len(self.steps)}


def _arguments(step: Json) -> Json:
    return {name: value for name, value in step.items() if name != "tool"}


def _read(call: Call, steps: list[Json]) -> list[Step]:
    """A mistake in any step is found before the first one runs."""
    read = []
    for number, step in enumerate(steps, 1):
        try:
            if not isinstance(name := step.get("tool"), str) or name == "batch":
                raise CuctlError("invalid_argument", 'It needs "tool", the name of any tool but batch.')
            found = find_tool(call, name)
            read.append((found, found.arguments.read(_arguments(step))))
        except CuctlError as error:
            raise CuctlError(
                error.code, f"Nothing was run. Step {number}: {error.detail}", completed=0
            ) from None
    if (
        sum(found.name == "screenshot" or getattr(args, "screenshot", False) for found, args in read)
        > MAX_IMAGES
    ):
        raise CuctlError(
            "invalid_argument", f"A batch gives at most {MAX_IMAGES} screenshots. Ask for fewer."
        )
    return read


def _targets(step: Step) -> list[Any]:
    args: Any = step[1]
    return [args.start, args.to] if step[0].name == "drag" else [args]


async def _named(call: Call, window: Window, later: list[Step]) -> bool:
    """Whether the steps to come reckon with `window`: by its id or app id, or by the next element they look for."""
    targets = [target for step in later for target in _targets(step)]
    for target in targets:
        for wanted in (getattr(target, "window", None), getattr(target, "expect", None)):
            if wanted and (
                wanted == str(window.id)
                or (window in call.windows(wanted) and len(call.windows(wanted)) == 1)
            ):
                return True
    # An app id that fits several windows would let an alert pass for the window that was meant.
    first = next(
        (each for each in targets if getattr(each, "name", None) or getattr(each, "role", None)), None
    )
    if first and (not first.window or window in call.windows(first.window)):
        with contextlib.suppress(CuctlError):
            return bool(await elements.matches(call, window, first.name, first.role))
    return False


class _Run:
    def __init__(self, call: Call, given: list[Json]) -> None:
        self.call, self.given = call, given
        self.steps = _read(call, given)
        self.result = Result({})
        self.results: list[Json | str] = []
        self.completed = 0
        self.acted_on: Window | None = None
        self.expected: int | None = None  # the window that the steps so far left in focus
        self.known: set[int] | None = None  # windows that are no surprise; None until the first action

    def _accept(self, desktop: Desktop) -> None:
        self.expected = desktop.focused
        self.known = (set(desktop.windows) if self.known is None else self.known) | {desktop.focused or -1}

    async def _surprise(self, later: list[Step]) -> Window | None:
        """A window that took focus unasked. Going on would put input meant for another into it."""
        desktop = await self.call.refresh()
        window = desktop.focused_window
        if self.known is not None and window and window.id != self.expected:
            returned = self.expected not in desktop.windows and window.id in self.known
            if not (returned or self.call.hosts_agent(window) or await _named(self.call, window, later)):
                return window
        self._accept(desktop)
        return None

    async def _step(self, index: int) -> str | None:
        """Why the batch must stop here, if it must."""
        found, _ = self.steps[index]
        if found.kind == "act":
            with contextlib.suppress(CuctlError):  # the step's own gate will say what is wrong
                if window := await self._surprise(self.steps[index:]):
                    return (
                        f"Window {window.id} took focus before step {index + 1}, and no later step names it."
                    )
        step = Call(self.call.hub, self.call.session, self.call.deadline - RESERVE_S, in_batch=True)
        try:
            result = await dispatch(step, found.name, _arguments(self.given[index]))
        finally:
            self.call.may_have_sent |= step.may_have_sent
        self.results.append(result.body)
        self.result.images += result.images
        self.acted_on = step.acted_on or self.acted_on
        if result.error or result.went_wrong:
            return f"Step {index + 1} {'was refused' if result.error else 'did not go as meant'}."
        self.completed += 1
        if step.acted_on and self.known is not None:
            self.known.add(step.acted_on.id)
            if found.name in MOVE_FOCUS or step.desktop.focused == step.acted_on.id:
                self.expected = step.acted_on.id
        elif found.name in MOVE_FOCUS and hasattr(step, "desktop"):
            self._accept(step.desktop)
        return None

    async def run(self) -> str | None:
        for index in range(len(self.steps)):
            if why := await self._step(index):
                return why
        return None


@tool("Batch", "lease")
async def batch(call: Call, args: BatchArguments) -> Result:
    """Run up to 50 tools in order, lease tools too. Stops at the first refusal, mismatch or unexpected window."""
    run = _Run(call, args.steps)
    why = await run.run()
    result = run.result
    result.body, result.error = {"steps": run.results, "completed": run.completed}, bool(why)
    if why:
        left = [found.name for found, _ in run.steps[len(run.results) :]]
        result.body |= {"detail": f"{why} Go on from how things stand now.", "not_run": left}
    if not call.hub.runtime.stopped():
        await observing.report(
            call, result, run.acted_on, args.screenshot or bool(why and call.may_have_sent)
        )
    return result
