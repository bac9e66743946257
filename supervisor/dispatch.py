"""What wraps every tool once: validation, its turn, its deadline and its audit line."""

import asyncio
import time
from typing import Any

from ..protocol.errors import CuctlError, unexpected
from . import acting, gate
from .arguments import Arguments
from .call import Call
from .policy import Policy, suggestion
from .results import Result
from .session import Session
from .tools import all_tools
from .tools.definition import Tool


def offered(policy: Policy, session: Session) -> dict[str, Tool]:
    return {
        name: tool
        for name, tool in all_tools().items()
        if name not in policy.deny_tools
        and tool.listed(policy)
        and (tool.only_looks or not session.observe_only)
    }


def find_tool(call: Call, name: str) -> Tool:
    tools = offered(call.policy, call.session)
    if name in tools:
        return tools[name]
    if name in all_tools():
        raise CuctlError(
            "unsupported", f"{name} is not available to you here. Do without it, or ask the owner."
        )
    raise CuctlError("invalid_argument", f"There is no such tool; {suggestion(name[:64], list(tools))}")


async def _look(call: Call, tool: Tool, args: Arguments) -> Any:
    reading = await gate.unlocked(call.hub, await call.refresh())
    try:
        return await tool.run(call, args)
    finally:
        # The lock may have come while we looked. Then not even an error may tell what was seen.
        if not (task := asyncio.current_task()) or not task.cancelling():
            await gate.unlocked(call.hub, call.desktop, reading)


async def _run(call: Call, tool: Tool, args: Arguments, in_turn: bool) -> Any:
    if tool.only_looks:
        return await (_look(call, tool, args) if tool.kind == "look" else tool.run(call, args))
    if not in_turn:
        # A lease that has lapsed must be seen to, before this call makes the session look busy.
        call.hub.lease.review(call.policy.lease_idle_s)
        async with call.session.turn:
            return await _run(call, tool, args, True)
    try:
        return await (acting.act(call, tool, args) if tool.kind == "act" else tool.run(call, args))
    finally:
        if tenure := call.hub.lease.held_by(call.session):
            tenure.used = time.monotonic()


def _outcome(result: Result | None) -> str:
    if result is None:
        return "cancelled"
    body = result.body if isinstance(result.body, dict) else {}
    return body.get("error") or body.get("observed") or ("incomplete" if result.error else "ok")


def _audit_entry(call: Call, name: str, args: Arguments | None, result: Result | None) -> dict[str, Any]:
    body = result.body if result and isinstance(result.body, dict) else {}
    changes = body.get("changes", {})
    entry = {
        "client": call.session.client,
        "pid": call.session.pid,
        "desk": call.hub.instance.desk,
        "in_batch": call.in_batch or None,
        "tool": name if name in all_tools() else "unknown",
        "arguments": args.for_audit(call) if args else {},
        "window": call.acted_on and call.acted_on.id,
        "outcome": _outcome(result),
        "verification": body.get("verification", {}).get("state"),
        "may_have_sent": (body.get("may_have_sent") if result else call.may_have_sent) or None,
        "changes": {key: len(value) if isinstance(value, list) else 1 for key, value in changes.items()}
        or None,
    }
    return {key: value for key, value in entry.items() if value is not None}


async def dispatch(call: Call, name: str, given: dict[str, Any]) -> Result:
    began = time.monotonic()
    args = result = None
    try:
        call.hub.policy.refresh()
        tool = find_tool(call, name)
        args = tool.arguments.read(given)
        async with asyncio.timeout_at(call.deadline):
            found = await _run(call, tool, args, in_turn=call.in_batch)
        result = found if isinstance(found, Result) else Result(found)
    except TimeoutError:
        late = CuctlError(
            "deadline_exceeded", "The call ran out of time. Look at the screen, then do less at once."
        )
        result = acting.refusal(call, late)
    except Exception as error:
        result = acting.refusal(call, unexpected(error))
    finally:
        duration = {"duration_ms": round((time.monotonic() - began) * 1000, 1)}
        await call.hub.audit.record(_audit_entry(call, name, args, result) | duration)
    assert result
    return result
