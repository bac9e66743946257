"""What a walk asks of nearly every object. GTK 3 can tell it of all its objects in one reply."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from .app import App, Obj, role_named
from .vocabulary import SHOWING
from .wire import Reply

CACHE = "/org/a11y/atspi/cache"
# That reply covers every window and closed menu. Asking singly costs about this many times more an object.
SINGLY = 6
FEW = 50  # children


class Entry(NamedTuple):
    obj: Obj
    application: Obj
    parent: Obj
    place: int
    child_count: int
    interfaces: list[str]
    name: str
    role: int
    description: str
    states: list[int]


def ask_in_bulk(app: App) -> Reply | None:
    """Where that is likely to be quicker. Despite the interface's name, the reply is made afresh."""
    worth = app.quirks.tells_in_bulk and app.bulk_size <= SINGLY * app.walk_size
    return app.call((app.name, CACHE), "Cache", "GetItems") if worth else None


class Facts:
    """Good for one walk. The app is asked for whatever its reply left out.

    Some is asked ahead of need: an app that animates may paint a frame before each turn of questions.
    """

    def __init__(self, app: App, reply: Sequence[Sequence[Any]] = ()) -> None:
        self._app = app
        self._entries = {entry.obj: entry for entry in map(Entry._make, reply)}
        self._names: dict[Obj, Reply] = {}
        self._asked_children: dict[Obj, Reply] = {}
        self._children: dict[Obj, list[Obj]] = {}
        claimed: dict[Obj, list[Entry]] = defaultdict(list)
        for entry in sorted(self._entries.values(), key=lambda it: it.place):
            claimed[entry.parent].append(entry)
        for obj, entry in self._entries.items():
            # The reply misses objects that came without an event, and some objects name the wrong parent.
            if entry.child_count >= 0 and [it.place for it in claimed[obj]] == list(range(entry.child_count)):
                self._children[obj] = [it.obj for it in claimed[obj]]
            elif 0 < entry.child_count <= FEW and entry.states[0] & SHOWING:
                self._asked_children[obj] = app.ask(obj, "GetChildren")

    def ask_ahead(self, obj: Obj) -> None:
        if obj not in self._entries:
            self._names[obj] = self._app.get(obj, "Accessible", "Name")

    async def role_and_states(self, obj: Obj) -> tuple[str, int]:
        if entry := self._entries.get(obj):
            return role_named(entry.role), entry.states[0] | entry.states[1] << 32
        role = self._app.ask(obj, "GetRole")
        states = await self._app.states(obj)
        return role_named(await role), states

    async def name(self, obj: Obj) -> str:
        if asked := self._names.get(obj):
            return await asked or ""
        entry = self._entries.get(obj)
        return entry.name if entry else await self._app.name_of(obj)

    async def description(self, obj: Obj) -> str:
        entry = self._entries.get(obj)
        return entry.description if entry else await self._app.get(obj, "Accessible", "Description") or ""

    async def children(self, obj: Obj) -> list[Obj]:
        if obj in self._children:
            return self._children[obj]
        return await self._app.children(obj, self._asked_children.get(obj))
