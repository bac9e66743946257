"""Whether another Wayland client keeps up with its input, as the kernel sees it.

A compositor drops a client whose socket is full, and Wayland tells a sender nothing of that.
"""

import contextlib
import os
import socket
import struct
from pathlib import Path

import psutil

from ...protocol.process import Process

# From linux/sock_diag.h and linux/unix_diag.h.
NETLINK_SOCK_DIAG, SOCK_DIAG_BY_FAMILY = 4, 20
NAME, PEER, QUEUES = 0, 2, 4
SHOW = 0x01 | 0x04 | 0x10
QUESTION = struct.Struct("=IHHII BBHIIIq")
ATTRIBUTES_AT = 32


def _describe(inode: int) -> dict[int, bytes]:
    """The attributes of a Unix socket. Empty if it is gone, or in a network namespace of its own."""
    with socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, NETLINK_SOCK_DIAG) as kernel:
        header = (QUESTION.size, SOCK_DIAG_BY_FAMILY, 1, 0, 0)
        kernel.send(QUESTION.pack(*header, socket.AF_UNIX, 0, 0, 0xFFFFFFFF, inode, SHOW, -1))
        answer = kernel.recv(4096)
    found, at = {}, ATTRIBUTES_AT
    while at < len(answer) and struct.unpack_from("=H", answer, 4)[0] == SOCK_DIAG_BY_FAMILY:
        size, kind = struct.unpack_from("=HH", answer, at)
        found[kind] = answer[at + 4 : at + size]
        at += (size + 3) & ~3
    return found


def _number(attributes: dict[int, bytes], kind: int) -> int:
    return struct.unpack_from("=I", attributes[kind])[0] if kind in attributes else 0


def _peer_name(inode: int) -> bytes | None:
    peer = _number(_describe(inode), PEER)
    return _describe(peer).get(NAME) if peer else None


class App:
    def __init__(self, pid: int, our_connection: int) -> None:
        """`our_connection` is a file descriptor, and tells which compositor is meant."""
        self.process = Process.of(pid)
        self._socket: int | None = None
        with contextlib.suppress(OSError):
            compositor = _peer_name(os.fstat(our_connection).st_ino)
            sockets = (int(name[8:-1]) for name in self._files() if name.startswith("socket:"))
            # The first is the toolkit's. Later ones may be a library's that never reads.
            self._socket = next((each for each in sockets if _peer_name(each) == compositor), None)

    @property
    def observable(self) -> bool:
        return self._socket is not None

    def behind(self) -> bool:
        """It is stopped, or has input that it has not read."""
        if self.process.state() in "Tt":
            return True
        return self._socket is not None and _number(_describe(self._socket), QUEUES) > 0

    def working(self) -> bool:
        """It, or a helper such as a browser's renderer, wants the CPU."""
        try:
            helpers = psutil.Process(self.process.pid).children(recursive=True)
        except psutil.Error:
            return False
        return any(each.state() in "RD" for each in [self.process, *(Process.of(h.pid) for h in helpers)])

    def polling(self) -> bool:
        """Its main thread sleeps where event loops do, or the kernel does not say where."""
        try:
            place = Path(f"/proc/{self.process.pid}/wchan").read_text()
        except OSError:
            return True
        return place == "0" or "poll" in place or "select" in place

    def may_hold(self, pipe: int) -> bool:
        """Whether it has the other end of our `pipe`, or keeps that from us."""
        try:
            return os.readlink(f"/proc/self/fd/{pipe}") in self._files()
        except OSError:
            return True

    def _files(self) -> list[str]:
        found = []
        for link in sorted(Path(f"/proc/{self.process.pid}/fd").iterdir(), key=lambda path: int(path.name)):
            with contextlib.suppress(FileNotFoundError):
                found.append(os.readlink(link))
        return found
