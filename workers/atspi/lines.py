"""Connections that carry nothing but actions, for an app that runs its handlers while it dispatches them.

A GTK 3 handler may run a dialog to its end. Until then the connection that brought the action answers nothing, and
if a message waits on it, or it is closed, the app's next key press deadlocks the app.
"""

from collections.abc import Hashable

from .wire import Wire

# Not every such dialog is one that we can see, so a connection also sits out this many actions. They are used again,
# since an app keeps each for ever and visits them all at each key press.
RESTING = 8


class Lines:
    def __init__(self, address: str, pid: int) -> None:
        self._peer = address, pid
        self._used: dict[Wire, frozenset[Hashable]] = {}  # oldest first, with the dialogs that were open then

    async def free(self, dialogs: frozenset[Hashable]) -> Wire:
        """One whose last action cannot have opened any of the modal `dialogs` that are open now."""
        idle = [wire for wire, then in self._used.items() if dialogs <= then and not wire.closed]
        wire = idle[0] if len(idle) > RESTING else await Wire.to_peer(*self._peer, lends=True)
        self._used.pop(wire, None)
        self._used[wire] = dialogs
        return wire

    def close(self) -> None:
        for wire in self._used:
            wire.close()
