"""Reading the audit log, across its rotations."""

import contextlib
import json
import os
from collections.abc import Iterator
from typing import IO, Any

from ..protocol.runtime import audit_files

Entry = dict[str, Any]


class AuditReader:
    """It takes no lock, so a reader that is suspended cannot hold up the log."""

    def __init__(self) -> None:
        self.damaged = 0  # lines that were no entries
        # By inode, which stays theirs while they are open; oldest first.
        self._files: dict[int, IO[bytes]] = {}

    def _find_files(self) -> set[int]:
        found: dict[int, IO[bytes]] = {}
        # Newest first: a rotation meanwhile then shows a file twice, and hides none.
        for path in audit_files():
            with contextlib.suppress(FileNotFoundError), contextlib.ExitStack() as unless_new:
                file = unless_new.enter_context(open(path, "rb"))
                inode = os.fstat(file.fileno()).st_ino
                if inode not in self._files and inode not in found:
                    unless_new.pop_all()
                found.setdefault(inode, self._files.get(inode, file))
        self._files |= dict(reversed(found.items()))
        return set(found)

    def skip_to_end(self) -> None:
        self._find_files()
        for file in self._files.values():
            file.seek(0, os.SEEK_END)

    def entries(self) -> Iterator[Entry]:
        """Those not given yet, oldest first."""
        present = self._find_files()
        for inode, file in list(self._files.items()):
            if os.fstat(file.fileno()).st_size < file.tell():
                file.seek(0)  # someone emptied it
            for line in file:
                if not line.endswith(b"\n"):
                    file.seek(-len(line), os.SEEK_CUR)  # still being written
                    break
                if entry := _parse(line):
                    yield entry
                else:
                    self.damaged += 1
            if inode not in present:
                self._files.pop(inode).close()


def _parse(line: bytes) -> Entry | None:
    with contextlib.suppress(ValueError, RecursionError):
        match json.loads(line):
            case {"time": str(), "client": str(), "tool": str(), "outcome": str()} as entry:
                return entry
    return None
