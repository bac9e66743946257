"""One application on the bus: the calls it answers, and the events it has sent."""

import asyncio
import contextlib
import re
import time
from typing import Any

from dbus_fast import Variant

from ...protocol.dbus import PROPERTIES, ROOT
from ...protocol.errors import CuctlError
from ...protocol.geometry import Rect
from . import quirks
from .lines import Lines
from .vocabulary import ROLES, SHOWING, VISIBLE
from .wire import Reply, Wire

Obj = tuple[str, str]  # bus name, object path
NULL = "/org/a11y/atspi/null"
ATSPI = "org.a11y.atspi."
ACCESSIBLE = ATSPI + "Accessible"
PADDING = re.compile("(?<=[\U00010000-\U0010ffff])\ufeff")
MAX_TEXT = 2_000_000
MAX_DEPTH = 200  # broken apps have cycles


def address_of(obj: Obj) -> str:
    return obj[0] + obj[1]


def object_at(address: str) -> Obj:
    name, slash, path = address.partition("/")
    return name, slash + path


def real(reference: Any) -> Obj | None:
    return (reference[0], reference[1]) if reference and reference[0] and reference[1] != NULL else None


def box_from(extents: Any) -> Rect | None:
    return Rect(*extents) if extents and min(extents[2:]) > 0 and min(extents[:2]) > -(2**30) else None


def role_named(number: int | None) -> str:
    return "invalid" if number is None else ROLES[number] if number < len(ROLES) else "unknown"


class App:
    def __init__(self, bus: Wire, name: str, pid: int) -> None:
        self.name = name
        self.pid = pid
        self.root: Obj = (name, ROOT)
        self.quirks = quirks.Quirks()
        self.events = 0
        self.last_event = 0.0
        self.focus: Obj | None = None  # the last to announce that it has it
        self.frames: dict[int, Obj] = {}  # by window id
        self.modal: frozenset[Obj] = frozenset()  # its modal dialogs, as last seen
        self.parents: dict[Obj, Obj] = {}  # as walked: an object's own Parent often disagrees
        self.trees: dict[tuple[int, str], Any] = {}  # the last reading of each window, by scope
        self.read_at: dict[int, int] = {}  # `events` when each window was last read
        self.probed: tuple[int, int, int] | None = None  # `events` at the last hit test, and its point
        self.bulk_size = self.walk_size = 0  # objects in its last bulk reply, and in its last whole window
        self._bus = bus
        self._direct = bus
        self._lines: Lines | None = None
        self._greeting: asyncio.Task[None] | None = None
        self._waking: asyncio.Task[None] | None = None
        self._heard = asyncio.Event()

    async def greet(self) -> None:
        """Learn its toolkit, and move to its private socket, which spares each call two hops."""
        if self._greeting is None:
            self._greeting = asyncio.create_task(self._greet())
        await asyncio.shield(self._greeting)
        if self._direct.closed:
            self._direct = self._bus

    async def _greet(self) -> None:
        toolkit, version = (self.get(self.root, "Application", each) for each in ("ToolkitName", "Version"))
        address = await self.call(self.root, "Application", "GetApplicationBusAddress")
        self.quirks = quirks.of(await toolkit or "", await version or "")
        if address:
            with contextlib.suppress(OSError, ValueError):
                self._direct = await Wire.to_peer(address, self.pid)
                self._lines = Lines(address, self.pid) if self.quirks.acts_in_dispatch else None

    async def wake_pages(self, page: Obj) -> None:
        if self._waking is None:
            self._waking = asyncio.create_task(self._wake(page))
        await asyncio.shield(self._waking)

    async def _wake(self, page: Obj) -> None:
        """Ask for each kind of fact once, and wait for the last kind to arrive."""
        self.ask(page, "GetRelationSet")
        self.ask(page, "GetAttributes")
        self.get(page, "Action", "NActions")
        self.get(page, "Accessible", "Description")
        await self.at_point(page, 0, 0)
        for _ in range(30):
            if await self.box(page):
                break
            await asyncio.sleep(0.02)

    def leave(self) -> None:
        if self._direct is not self._bus:
            self._direct.close()
        if self._lines:
            self._lines.close()
        self.heard()

    def heard(self, of_content: bool = True) -> None:
        self.events += 1
        if of_content:
            self.last_event = time.monotonic()
        self._heard.set()
        self._heard.clear()

    async def event_after(self, count: int, seconds: float) -> bool:
        """Wait until `events` has passed `count`."""
        if self.events == count:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._heard.wait()
        return self.events != count

    async def round_trip(self) -> None:
        """Over the bus, as events travel: those sent before the answer have then arrived."""
        await self._bus.call(self.root, ACCESSIBLE, "GetRole")

    def _wire(self, obj: Obj) -> Wire:
        return self._direct if obj[0] == self.name else self._bus

    def ask(self, obj: Obj, member: str) -> Reply:
        return self._wire(obj).call(obj, ACCESSIBLE, member)

    def call(self, obj: Obj, interface: str, member: str, signature: str = "", *body: Any) -> Reply:
        return self._wire(obj).call(obj, ATSPI + interface, member, signature, body)

    def get(self, obj: Obj, interface: str, name: str) -> Reply:
        return self._wire(obj).call(obj, PROPERTIES, "Get", "ss", (ATSPI + interface, name))

    async def act(self, obj: Obj, interface: str, member: str, signature: str = "", *body: Any) -> bool:
        """For a call that may run the app's own handlers."""
        return bool(await (await self._line(obj)).call(obj, ATSPI + interface, member, signature, body))

    async def set_number(self, obj: Obj, number: float) -> bool:
        body = (ATSPI + "Value", "CurrentValue", Variant("d", float(number)))
        return bool(await (await self._line(obj)).call(obj, PROPERTIES, "Set", "ssv", body))

    @property
    def acts_safely(self) -> bool:
        """No for GTK 3 in a sandbox, where all goes over the bus: a dialog that an action ran would hang the app."""
        return self._lines is not None or not self.quirks.acts_in_dispatch

    async def _line(self, obj: Obj) -> Wire:
        if not (self._lines and obj[0] == self.name):
            return self._wire(obj)
        try:
            return await self._lines.free(self.modal)
        except OSError:
            raise CuctlError("not_accessible", "This window's app takes no more connections.") from None

    async def name_of(self, obj: Obj) -> str:
        return await self.get(obj, "Accessible", "Name") or ""

    async def role(self, obj: Obj) -> str:
        return role_named(await self.ask(obj, "GetRole"))

    async def states(self, obj: Obj) -> int:
        """0 for an object that is gone."""
        words = await self.ask(obj, "GetState")
        states = words[0] | words[1] << 32 if words else 0
        return states | SHOWING if self.quirks.visible_is_showing and states & VISIBLE else states

    async def children(self, obj: Obj, asked: Reply | None = None) -> list[Obj]:
        return [
            child for each in await (asked or self.ask(obj, "GetChildren")) or () if (child := real(each))
        ]

    async def interfaces(self, obj: Obj) -> set[str]:
        return {name.removeprefix(ATSPI) for name in await self.ask(obj, "GetInterfaces") or ()}

    async def ancestors(self, obj: Obj) -> list[Obj]:
        """Nearest first, short of the application."""
        found: list[Obj] = []
        while len(found) < MAX_DEPTH:
            parent = self.parents.get(obj) or real(await self.get(obj, "Accessible", "Parent"))
            if parent is None or parent == self.root:
                break
            found.append(obj := parent)
        return found

    async def box(self, obj: Obj) -> Rect | None:
        """In the toolkit's own coordinates. None where it has no area or no position."""
        return box_from(await self.extents(obj))

    def extents(self, obj: Obj) -> Reply:
        return self.call(obj, "Component", "GetExtents", "u", self.quirks.coordinates)

    async def at_point(self, obj: Obj, x: float, y: float) -> Obj | None:
        kind = self.quirks.coordinates
        return real(await self.call(obj, "Component", "GetAccessibleAtPoint", "iiu", int(x), int(y), kind))

    async def text(self, obj: Obj, limit: int | None = None) -> str | None:
        """The caller has made sure that it is no password. None if it has no text."""
        end = -1
        if limit or self.quirks.needs_text_length:
            length = await self.get(obj, "Text", "CharacterCount")
            if not length:
                return None if length is None else ""
            end = min(length, limit or MAX_TEXT)
        text = await self.call(obj, "Text", "GetText", "ii", 0, end)
        return PADDING.sub("", text) if text and self.quirks.pads_text else text

    async def is_rich(self, obj: Obj) -> bool:
        return (await self.ask(obj, "GetAttributes") or {}).get("tag") not in ("input", "textarea")

    async def without_placeholder(self, obj: Obj, text: str) -> str:
        """A page's editor may keep its last line open with one more line break, which the caret never passes."""
        if not text.endswith("\n") or not (self.quirks.extra_newline or await self.is_rich(obj)):
            return text
        passed = self.quirks.extra_newline and await self.get(obj, "Text", "CaretOffset") == len(text)
        return text if passed else text[:-1]

    async def actions(self, obj: Obj) -> list[str]:
        """By index, since GetActions gives translated names, and in Chromium empty ones."""
        count = await self.get(obj, "Action", "NActions") or 0
        names = [self.call(obj, "Action", "GetName", "i", index) for index in range(min(count, 32))]
        return [await name or "" for name in names]
