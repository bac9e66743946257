"""Finding running compositors: the owner's niri, and desks.

`cuctl stop` and the bridge import this module, so it keeps to `os`.
"""

from __future__ import annotations

import os

from ..protocol.errors import CuctlError
from ..protocol.runtime import Runtime

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

DESK_RECORD = "desk.json"

# What ties a process to one graphical session.
SESSION_VARIABLES = (
    "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "DISPLAY", "XAUTHORITY", "NIRI_SOCKET", "NIRI_CONFIG", "SWAYSOCK",
    "I3SOCK", "DBUS_SESSION_BUS_ADDRESS", "AT_SPI_BUS_ADDRESS", "NOTIFY_SOCKET", "XDG_SESSION_ID",
    "XDG_ACTIVATION_TOKEN", "GTK_IM_MODULE", "QT_IM_MODULE", "XMODIFIERS", "NO_AT_BRIDGE", "GTK_A11Y",
)  # fmt: skip
# Where the owner keeps the policy and the audit log.
OWNER_VARIABLES = ("XDG_CONFIG_HOME", "XDG_STATE_HOME")


class Instance:
    """One running compositor, known by its IPC socket."""

    def __init__(self, socket: str) -> None:
        self.socket = socket
        self.directory, name = os.path.split(socket)
        self.compositor: Literal["niri", "sway"] = "sway" if name.startswith("sway") else "niri"
        self.runtime = Runtime(f"{socket.removesuffix('.sock')}.cuctl")
        is_desk = os.path.exists(f"{self.directory}/{DESK_RECORD}")
        self.desk = os.path.basename(self.directory) if is_desk else None

    def environment(self) -> dict[str, str]:
        """Our environment, pointed at this compositor. MCP clients pass little more than HOME and PATH."""
        if self.desk:
            import json

            with open(f"{self.directory}/{DESK_RECORD}") as file:
                return outside_any_session() | json.load(file)["environment"]
        found = dict(os.environ, NIRI_SOCKET=self.socket, XDG_RUNTIME_DIR=self.directory)
        # niri names its socket niri.DISPLAY.PID.sock
        if len(parts := os.path.basename(self.socket).split(".")) == 4 and parts[2].isdigit():
            from ..protocol.process import environment_of

            found["WAYLAND_DISPLAY"] = parts[1]
            niri = environment_of(int(parts[2]))
            found = {
                name: niri[name] for name in (*OWNER_VARIABLES, "DBUS_SESSION_BUS_ADDRESS") if name in niri
            } | found
        if os.path.exists(bus := f"{self.directory}/bus"):
            found.setdefault("DBUS_SESSION_BUS_ADDRESS", f"unix:path={bus}")
        return found


def outside_any_session() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in SESSION_VARIABLES}


def working_directory() -> str:
    """For a process that outlives its caller, whose own may be removed or unmounted."""
    return home if os.path.isdir(home := os.path.expanduser("~")) else "/"


def runtime_home() -> str:
    if given := os.environ.get("XDG_RUNTIME_DIR"):
        # Within a desk, the directory that holds all desks is still the one meant.
        return given.partition("/cuctl-desks/")[0]
    usual = f"/run/user/{os.getuid()}"
    return usual if os.path.isdir(usual) else f"/tmp/cuctl-{os.getuid()}"


def desk_directory(name: str = "") -> str:
    return f"{runtime_home()}/cuctl-desks/{name}".rstrip("/")


def _names(directory: str) -> list[str]:
    return sorted(os.listdir(directory)) if os.path.isdir(directory) else []


def _niri_sockets(directory: str) -> list[str]:
    """Those whose niri still runs, hung or not. A crashed niri leaves its socket behind."""
    return [
        f"{directory}/{name}"
        for name in _names(directory)
        if name.startswith("niri.")
        and name.endswith(".sock")
        and os.path.exists(f"/proc/{name.split('.')[-2]}")
    ]


def desks() -> dict[str, Instance]:
    found = {}
    for name in _names(desk_directory()):
        directory = desk_directory(name)
        if os.path.exists(f"{directory}/{DESK_RECORD}"):
            found[name] = Instance(os.path.join(directory, os.readlink(f"{directory}/compositor")))
    return found


def desk_runs(name: str) -> bool:
    """A desk whose keeper was killed leaves its record behind."""
    import json

    from ..protocol.procfs import alive

    try:
        with open(f"{desk_directory(name)}/{DESK_RECORD}") as file:
            return alive(*json.load(file)["keeper"])
    except FileNotFoundError:
        return False


def sessions() -> list[Instance]:
    """The compositor that our environment names, else every niri of this user."""
    directory = os.environ.get("XDG_RUNTIME_DIR", "")
    if os.path.exists(f"{directory}/{DESK_RECORD}"):
        return [desks()[os.path.basename(directory)]]
    if os.path.exists(named := os.environ.get("NIRI_SOCKET", "")):
        return [Instance(named)]
    return user_sessions()


def user_sessions() -> list[Instance]:
    return [Instance(socket) for socket in _niri_sockets(runtime_home())]


def everywhere() -> list[Instance]:
    """Every niri session and every desk, each once."""
    return list({each.socket: each for each in (*sessions(), *user_sessions(), *desks().values())}.values())


def find(desk: str | None = None) -> Instance:
    if desk is not None:
        if found := (running := desks()).get(desk):
            return found
        others = f"Use {' or '.join(running)}, or start" if running else "Start"
        raise CuctlError(
            "niri_unavailable", f"There is no desk {desk!r}. {others} it: cuctl desk start {desk}"
        )
    candidates = sessions()
    display = os.environ.get("WAYLAND_DISPLAY")
    candidates = [each for each in candidates if f"/niri.{display}." in each.socket] or candidates
    if len(candidates) == 1:
        return candidates[0]
    if candidates:
        listed = ", ".join(each.socket for each in candidates)
        raise CuctlError(
            "niri_unavailable", f"Several niri sessions run. Set NIRI_SOCKET to one of: {listed}"
        )
    raise CuctlError(
        "niri_unavailable",
        f"No niri session was found in {runtime_home()}. Log in to niri, or pass --desk NAME for a headless desk.",
    )
