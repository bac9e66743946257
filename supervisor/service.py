"""The systemd user units, and the supervisor's word to their manager. The bridge imports this."""

import contextlib
import os
import socket

from ..protocol.runtime import xdg_home
from .cli import CUCTL

UNIT = "cuctl.service"
DESK_UNIT = "cuctl-desk@.service"
RESTART_ME = 75  # an exit status, which the unit names too


def unit_directory() -> str:
    return f"{xdg_home('XDG_CONFIG_HOME', '~/.config')}/systemd/user"


def _command_line(words: list[str]) -> str:
    """As `ExecStart=` reads it."""
    # systemd refuses these in a program's path, though not in an argument.
    if any(each in "\"'\\\x7f" or each < " " for each in words[0]):
        words = ["/bin/sh", "-c", 'exec "$0" "$@"', *words]
    escaped = (
        "".join(
            chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\x{byte:02x}"
            for byte in os.fsencode(word)
        ).replace("%", "%%")
        for word in words
    )
    # The colon keeps $ as it is.
    return ":" + " ".join(f'"{word}"' for word in escaped)


def unit_texts() -> dict[str, str]:
    """By file name. Their commands run this very installation, whatever the manager's PATH."""
    from importlib.resources import files

    return {
        name: (files("cuctl.systemd") / name).read_text().replace("=cuctl ", f"={_command_line(CUCTL)} ")
        for name in (UNIT, DESK_UNIT)
    }


class Manager:
    """The service manager that started this process. If none did, nobody hears."""

    def __init__(self) -> None:
        # Taken out of the environment, so that no worker speaks for us.
        self.address = os.environ.pop("NOTIFY_SOCKET", "")
        self.interval = (
            int(os.environ.pop("WATCHDOG_USEC", 30_000_000)) / 3e6
        )  # seconds between signs of life

    def tell(self, *fields: str) -> None:
        if self.address:
            address = f"\0{self.address[1:]}" if self.address.startswith("@") else self.address
            with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
                sender.settimeout(1)
                sender.connect(address)
                sender.send("\n".join(fields).encode())
