"""The atspi worker's requests."""

import asyncio
import contextlib
import gc
import time
from collections.abc import AsyncIterator

from ...protocol import atspi as p
from ...protocol.channel import Link
from ...protocol.errors import CuctlError
from ...protocol.messages import Answer
from . import acting, boxes, fields, frames, prose, reading
from .app import MAX_TEXT, object_at
from .bus import Bus
from .facts import ask_in_bulk
from .frames import Frame
from .walk import Walk

PATIENCE_S = 3.0  # for an app to answer, beyond the work it was asked
QUIET_S, MAX_QUIET_S = 0.025, 0.25


class Worker:
    def __init__(self) -> None:
        self.bus = Bus()

    @contextlib.asynccontextmanager
    async def _at(self, place: p.Place, seconds: float = 0, acts: bool = False) -> AsyncIterator[Frame]:
        sent = {}
        try:
            async with asyncio.timeout(PATIENCE_S) as limit:
                frame = await frames.find(self.bus, place)
                limit.reschedule(time.monotonic() + PATIENCE_S + seconds)
                sent = {"may_have_sent": True} if acts else {}
                yield frame
        except TimeoutError:
            raise CuctlError(
                "deadline_exceeded",
                "This window's app is busy or hung. Wait and try again, or take a screenshot.",
                **sent,
            ) from None
        # Calls to an app that has left come back empty, which must not pass for an empty window.
        if not (acts or self.bus.holds(frame.app)):
            raise CuctlError("not_accessible", "This window's app has left the accessibility bus.")

    async def tree(self, request: p.ReadTree) -> p.Tree:
        # Asked while the window is still being looked for. What is showing may need no reading at all.
        known = self.bus.known(request.place.window) if request.scope != "showing" else []
        bulk = {app: ask_in_bulk(app) for app in known}
        async with self._at(request.place, request.budget) as frame:
            fresh = request.fresh or request.details
            read = await reading.window(frame, request.scope, request.budget, fresh, bulk.get(frame.app))
            if read.version == request.since:
                return p.Tree(version=read.version, cut=read.cut, unchanged=True)
            nodes = await self._detailed(frame, read) if request.details else read.nodes
        loading = bool(frame.app.quirks.event_lag) and read.lacks_page()
        return p.Tree(
            nodes=nodes, cut=read.cut, crowded=read.crowded(), version=read.version, loading=loading
        )

    async def away(self, request: p.ScrolledAway) -> p.Names:
        async with self._at(request.place) as frame:
            kept = frame.app.trees.get((request.place.window.id, "showing"))
            lines = {
                it: [object_at(it), *await frame.app.ancestors(object_at(it))] for it in request.addresses
            }
        return p.Names(names=[it for it, line in lines.items() if kept and not kept.away.isdisjoint(line)])

    async def _detailed(self, frame: Frame, read: reading.Reading) -> list[p.Node]:
        nodes = [node.model_copy() for node in read.nodes]
        items = [read.items[object_at(node.address)] for node in nodes]
        for node, box in zip(nodes, await boxes.of_all(frame, items), strict=True):
            node.box = box
        controls = [node for node in nodes if node.kind == "control"]
        actions = await asyncio.gather(*(frame.app.actions(object_at(node.address)) for node in controls))
        for node, names in zip(controls, actions, strict=True):
            node.actions = acting.worth_showing(names)
        return nodes

    async def text(self, request: p.ReadText) -> p.Text:
        async with self._at(request.place, request.budget) as frame:
            if request.address:
                item, cut = await reading.element(frame, object_at(request.address), request.budget, MAX_TEXT)
                roots = [item]
            else:
                walk = Walk(frame.app, "every_row", request.budget, MAX_TEXT)
                roots, cut = await walk.run_window(frame.top.obj, frame.popups), walk.cut
        return p.Text(text="\n".join(filter(None, map(prose.text_of, roots))), cut=cut)

    async def inspect(self, request: p.Inspect) -> p.Detail:
        async with self._at(request.place, 2) as frame:
            return await acting.inspect(frame, object_at(request.address))

    async def reveal(self, request: p.Reveal) -> p.Box:
        async with self._at(request.place, 2) as frame:
            box = await boxes.reveal(frame, object_at(request.address))
            box.extents = await frame.app.box(object_at(request.address))
            return box

    async def focused(self, request: p.GetFocused) -> p.Focused:
        async with self._at(request.place) as frame:
            obj = await fields.focused(frame)
            return p.Focused(field=await fields.read(frame, obj, request.with_text) if obj else None)

    async def field(self, request: p.ReadField) -> p.Field:
        deadline = time.monotonic() + request.seconds
        async with self._at(request.place, request.seconds) as frame:
            while True:
                events = frame.app.events
                field = await fields.read(frame, object_at(request.address))
                left = deadline - time.monotonic()
                if (
                    left <= 0
                    or field.password
                    or field.length == request.length
                    or field.text == request.text
                ):
                    return field
                await frame.app.event_after(events, min(left, 0.1))

    async def quiet(self, request: p.Quiet) -> Answer:
        async with self._at(request.place) as frame:
            app, events = frame.app, frame.app.events
            await app.round_trip()
            deadline = time.monotonic() + MAX_QUIET_S
            await app.event_after(app.read_at.get(request.place.window.id, -1), app.quirks.event_lag)
            while time.monotonic() < deadline:
                pause = app.last_event + QUIET_S - time.monotonic()
                if pause <= 0 or not await app.event_after(app.events, pause):
                    break
                await asyncio.sleep(0.005)  # a burst would wake us for each of its events
            if app.events != events:
                frame = await frames.find(self.bus, request.place)
        return Answer(yes=frame.unmapped)

    async def event(self, request: p.AwaitEvent) -> Answer:
        async with self._at(request.place, request.seconds) as frame:
            app = frame.app
            seen = app.read_at.get(request.place.window.id, app.events)
            heard = await app.event_after(seen, request.seconds)
            app.read_at[request.place.window.id] = app.events
        return Answer(yes=heard)

    async def options(self, request: p.GetOptions) -> p.Names:
        async with self._at(request.place) as frame:
            return p.Names(names=await acting.option_names(frame.app, object_at(request.address)))

    async def do(self, request: p.DoAction) -> Answer:
        async with self._at(request.place, acts=True) as frame:
            return Answer(yes=await acting.do(frame.app, object_at(request.address), request.index))

    async def grab_focus(self, request: p.GrabFocus) -> Answer:
        async with self._at(request.place, 1) as frame:
            return Answer(yes=await acting.grab_focus(frame.app, object_at(request.address)))

    async def highlight(self, request: p.Highlight) -> Answer:
        async with self._at(request.place) as frame:
            return Answer(yes=await acting.highlight(frame.app, object_at(request.address)))

    async def set_text(self, request: p.SetText) -> Answer:
        async with self._at(request.place, acts=True) as frame:
            obj = object_at(request.address)
            return Answer(yes=await frame.app.act(obj, "EditableText", "SetTextContents", "s", request.text))

    async def set_number(self, request: p.SetNumber) -> Answer:
        async with self._at(request.place, acts=True) as frame:
            return Answer(yes=await frame.app.set_number(object_at(request.address), request.number))

    async def choose(self, request: p.Choose) -> Answer:
        async with self._at(request.place, acts=True) as frame:
            chosen = await acting.choose(frame.app, object_at(request.address), request.index, request.name)
        return Answer(yes=chosen)


async def main(link: Link) -> None:
    worker = Worker()

    async def connect_early() -> None:
        """Browsers join the bus only if accessibility is on when they start."""
        with contextlib.suppress(CuctlError):
            await worker.bus.connected()

    # A walk makes objects by the thousand, which would start one collection after another.
    gc.set_threshold(50_000)
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(connect_early())
        handlers = (
            worker.tree, worker.text, worker.inspect, worker.reveal, worker.focused, worker.field, worker.quiet,
            worker.event, worker.options, worker.do, worker.grab_focus, worker.set_text, worker.set_number,
            worker.choose, worker.away, worker.highlight,
        )  # fmt: skip
        await link.serve(handlers)
