"""Getting a text into the focused field, and reading it back."""

import asyncio

from ...protocol.atspi import Field
from ...protocol.compositor import Window
from ...protocol.errors import CuctlError
from ...protocol.keyboard import Chord
from .. import observing
from ..call import Call
from ..elements import Element
from ..results import Outcome, unverified
from . import apps, pasting
from .fields import Reader
from .focus import focus_field
from .keys import Keys
from .readback import Insertion
from .routes import Destination, Route, Via, check_text, needs_brackets, routes, unbracketed

DEBOUNCE_S = 0.25
RESUME = (
    "The first `typed` characters were delivered, and any `in_flight` after them may have been. "
    "Check the field if there are some, then send the rest without replace."
)


def _ctrl(key: str) -> Chord:
    return Chord(modifiers=["ctrl"], key=key)


def _destination(window: Window | None, field: Field | None) -> Destination:
    if field and not field.terminal:
        return Destination(field.editable, field.editable and not field.multi_line, None, apps.quirks(window))
    return Destination(terminal=window and apps.terminal(window, bool(field)), quirks=apps.quirks(window))


class _Entry:
    def __init__(self, keys: Keys, field: Field | None, text: str) -> None:
        self.keys, self.text = keys, text
        self.to = _destination(keys.window, field)
        self.paste_key = apps.paste_key(keys.window, self.to.terminal is not None)
        self.reader: Reader | None = None
        self.doubt: str | None = None

    async def require_text_stays_text(self) -> None:
        terminal = self.to.terminal
        if not (terminal and needs_brackets(self.text, terminal)):
            return
        if not await pasting.brackets_pastes(self.keys, terminal, self.paste_key):
            raise unbracketed()

    async def clear(self) -> None:
        """Where it can, it only selects: a refusal that follows then leaves the field whole."""
        if terminal := self.to.terminal:
            chords = [_ctrl("u")] if terminal.line_mode else [_ctrl("e"), _ctrl("u")]
        else:
            chords = [_ctrl("a")] if self.text else [_ctrl("a"), Chord(key="BackSpace")]
        for chord in chords:
            await self.keys.command(chord)

    async def send(self, choices: list[Route]) -> Route:
        try:
            return await self._first_open(choices)
        except BaseException:
            if any((progress := self.keys.call.progress).values()):
                progress["resume"] = RESUME
            raise

    async def _first_open(self, choices: list[Route]) -> Route:
        if choices[0] == "keys":
            return await self._type()
        try:
            return await self._paste()
        except CuctlError as error:
            if error.code != "clipboard_unsaved":
                raise
            if "keys" in choices:
                return await self._type()
            if "input_method" in choices and await self.keys.commit(self.text):
                return "input_method"
            advice = "This text cannot go as keys. Type it in parts, or ask the owner to copy something else."
            raise CuctlError(error.code, f"{error.detail} {advice}") from None

    async def _type(self) -> Route:
        await self.keys.type(self.text, one_by_one=self.to.may_be_masked)
        return "keys"

    async def _paste(self) -> Route:
        pasted = await pasting.paste(
            self.keys, self.text, self.paste_key, self.reader and self.reader.arrived
        )
        if pasted.displaced:
            self.doubt = "Something else was copied during the paste, and may have been pasted instead."
        elif not pasted.fetched:
            self.doubt = "The app did not take the paste. Check that a field has focus, or use via keys."
        return "paste"

    async def outcome(self, route: Route) -> Outcome:
        if route == "keys":
            await self.keys.caught_up()
        outcome = Outcome(window=self.keys.window, extra={"via": route, **self.keys.call.progress})
        if verification := self.reader and await self.reader.verification():
            outcome.verification = verification
        elif route == "paste":
            outcome.verification = unverified("clipboard_paste")
        if self.doubt and outcome.verification["state"] != "verified":
            outcome.observed, outcome.extra["detail"] = "uncertain", self.doubt
        return outcome


async def enter_text(
    call: Call,
    window: Window | None,
    text: str,
    replace: bool = False,
    submit: bool = False,
    via: Via = "auto",
    element: Element | None = None,
) -> Outcome:
    """Into `element`, else into the field that has focus in `window`, which must be focused and allowed input."""
    check_text(text)
    # GTK and Qt select all of a field that gains the focus, and typing would wipe it.
    append = element is not None and await focus_field(call, element)
    keys = Keys(call, window, confirmed=element is not None)
    await keys.caught_up()
    field = await keys.field.checked(with_text=True)
    entry = _Entry(keys, field, text)
    choices = routes(text, via, entry.to)
    if replace and keys.field.accessible and not (entry.to.field or entry.to.terminal):
        raise CuctlError(
            "invalid_argument", "No editable field has focus, so nothing can be replaced. Name one."
        )
    call.progress["typed"] = 0
    await entry.require_text_stays_text()

    readable = field if field and entry.to.field and not field.password else None
    held = bool(replace and readable and readable.text == text and not readable.partial)
    if readable:
        kept = "" if replace else readable.text
        insertion = Insertion.into(kept, None if replace or append else readable.selection, text)
        entry.reader = Reader(call, readable, insertion)
    if replace and not held:
        await entry.clear()
    elif append and not replace and entry.to.field:
        await keys.command(_ctrl("End"))
    outcome = await entry.outcome(await entry.send(choices) if text and not held else "keys")

    if submit and outcome.went_wrong:
        outcome.extra["submitted"] = False
        outcome.extra.setdefault("detail", "Enter was not pressed, since the field holds something else.")
    elif submit:
        if entry.to.field:
            # Apps enable their default button some time after the text (GTK's file dialog: 150 ms), and a
            # dialog that the text raised would take the Enter before it has even appeared.
            await asyncio.sleep(DEBOUNCE_S)
            await observing.await_effect(call, window)
        await keys.command(Chord(key="Return"))
        outcome.extra["submitted"] = True
    if not call.may_have_sent:
        outcome.accepted, outcome.observed = False, "unchanged"
    return outcome
