"""Refs such as e12. All sessions share them, so that one `cuctl call` can use what another listed."""

import contextlib
import weakref
from collections import OrderedDict
from pathlib import Path
from typing import NamedTuple

from ...protocol.atspi import Node
from ...protocol.runtime import write_atomically
from ..call import Call
from ..hub import Hub

KEPT = 200_000
BLOCK = 200


class Identity(NamedTuple):
    """An object that changes its name, or whose row shows other words, is another element."""

    window: int
    address: str
    role: str
    name: str
    record: str

    @classmethod
    def of(cls, window: int, node: Node) -> "Identity":
        return cls(window, node.address, node.role, node.name, node.record)


class Refs:
    def __init__(self, ledger: Path) -> None:
        """`ledger` outlives the supervisor: an agent's old refs must not be issued again by the next one."""
        self._ledger = ledger
        self._refs: OrderedDict[Identity, str] = OrderedDict()
        self._identities: dict[str, Identity] = {}
        self._last = 0
        with contextlib.suppress(OSError, ValueError):
            self._last = int(ledger.read_text())
        self._reserved = self._last

    def issue(self, identity: Identity) -> str:
        if ref := self._refs.get(identity):
            self._refs.move_to_end(identity)
            return ref
        self._last += 1
        if self._last > self._reserved:
            self._reserved = self._last + max(BLOCK, self._last // 4)
            write_atomically(str(self._ledger), b"%d" % self._reserved)
        ref = self._refs[identity] = f"e{self._last}"
        self._identities[ref] = identity
        if len(self._refs) > KEPT:
            del self._identities[self._refs.popitem(last=False)[1]]
        return ref

    def issued_for(self, identity: Identity) -> str | None:
        return self._refs.get(identity)

    def meaning(self, ref: str) -> Identity | None:
        return self._identities.get(ref)


_of_hub: weakref.WeakKeyDictionary[Hub, Refs] = weakref.WeakKeyDictionary()


def refs_of(call: Call) -> Refs:
    if call.hub not in _of_hub:
        _of_hub[call.hub] = Refs(Path(call.hub.runtime.path, "refs"))
    return _of_hub[call.hub]


def ref_for(call: Call, window: int, node: Node) -> str:
    return refs_of(call).issue(Identity.of(window, node))
