"""The audit worker appends to the log, which the supervisors of all desks share."""

import contextlib
import fcntl
import itertools
import os
from pathlib import Path

from ..protocol.audit import Append
from ..protocol.channel import Link
from ..protocol.errors import CuctlError
from ..protocol.messages import Done
from ..protocol.runtime import audit_files, audit_path, private_directory

ROTATE_AT = 10 << 20


def append(path: Path, line: bytes, again: bool = False) -> None:
    # The lock is on the directory, which rotation leaves in place.
    directory = os.open(private_directory(str(path.parent.resolve())), os.O_RDONLY)
    try:
        fcntl.flock(directory, fcntl.LOCK_EX)
        files = [Path(each) for each in audit_files(str(path))]
        if again and any(file.exists() and line in file.read_bytes() for file in files[:2]):
            return
        if path.exists() and path.stat().st_size + len(line) > ROTATE_AT:
            for older, newer in itertools.pairwise(reversed(files)):
                with contextlib.suppress(FileNotFoundError):
                    newer.replace(older)
        with open(os.open(path, os.O_RDWR | os.O_APPEND | os.O_CREAT, 0o600), "ab") as file:
            if path.is_file():  # it may be a link to /dev/null
                os.fchmod(file.fileno(), 0o600)
            # A full disk can leave half a line, which must not spoil the next.
            torn = file.tell() and os.pread(file.fileno(), 1, file.tell() - 1) != b"\n"
            file.write(b"\n" + line if torn else line)
    finally:
        os.close(directory)


async def main(link: Link) -> None:
    async def write(request: Append) -> Done:
        try:
            append(Path(audit_path()), f"{request.line}\n".encode(), request.again)
        except OSError as error:
            raise CuctlError("upstream_error", str(error)) from None
        return Done()

    await link.serve([write])
