"""Getting a text into the focused field."""

from ...protocol.compositor import Window
from ...protocol.keyboard import Chord
from ..call import Call
from ..results import Outcome
from . import apps, pasting
from .keys import Keys
from .routes import Destination, Via, check_text, routes


async def enter_text(
    call: Call,
    window: Window | None,
    text: str,
    replace: bool = False,
    submit: bool = False,
    via: Via = "auto",
) -> Outcome:
    check_text(text)
    keys = Keys(call, window)
    to = Destination(terminal=window and apps.terminal(window, False), quirks=apps.quirks(window))
    route = routes(text, via, to)[0]
    call.progress["typed"] = 0
    if replace:
        await keys.command(Chord(modifiers=["ctrl"], key="a"))
    if route == "keys":
        await keys.type(text, to.may_be_masked)
    else:
        await pasting.paste(keys, text, apps.paste_key(window, to.terminal is not None))
    if submit:
        await keys.command(Chord(key="Return"))
    return Outcome(window=window, extra={"via": route, **call.progress})
