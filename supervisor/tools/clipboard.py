"""Reading and writing the clipboard."""

import time

from ...protocol.clipboard import ReadClipboard, WriteClipboard
from ..arguments import ActionArguments
from ..call import Call
from ..keyboard.routes import check_text
from ..results import Outcome, read_back
from .definition import tool

MAX_SHOWN = 100_000  # characters
WITHHELD = {
    "empty": "The clipboard is empty.",
    "copied_before_lease": "This copy is older than your lease, so it is the owner's. Copy what you need first.",
    "secret": "This copy is marked as a secret. Ask the owner to do this part.",
    "not_text": "This copy is not text. You can still paste it with key.",
    "unreadable": "The app that copied did not hand it over in time, or it is too large. Copy it again.",
}


@tool("Read clipboard", "act")
async def clipboard_read(call: Call, args: ActionArguments) -> Outcome:
    """The text that was copied under this lease."""
    tenure = call.hub.lease.held_by(call.session)
    copied = await call.ask(ReadClipboard(since=tenure.granted if tenure else time.monotonic()))
    await call.check_gate()
    if copied.text is None:
        extra = {"reason": copied.reason, "detail": WITHHELD[copied.reason or "empty"]}
    else:
        cut = {"length": len(copied.text), "truncated": True} if len(copied.text) > MAX_SHOWN else {}
        extra = {"text": copied.text[:MAX_SHOWN], **cut}
    return Outcome("unchanged", accepted=False, extra=extra)


class WriteArguments(ActionArguments):
    text: str


@tool("Write clipboard", "act")
async def clipboard_write(call: Call, args: WriteArguments) -> Outcome:
    """Replace the clipboard with text. type_text does not need this."""
    check_text(args.text)
    began = time.monotonic()
    await call.send(WriteClipboard(text=args.text))
    held = (await call.ask(ReadClipboard(since=began))).text or ""
    return Outcome("changed", read_back("clipboard_length", len(held), held == args.text))
