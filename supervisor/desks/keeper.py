"""The process that brings a desk up, parents all of it, and clears it away when it ends."""

import ctypes
import json
import os
import pwd
import select
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from ...protocol.errors import CuctlError
from ...protocol.process import Process
from ...protocol.runtime import write_atomically, xdg_home
from .. import niri_config
from ..instances import DESK_RECORD, OWNER_VARIABLES, outside_any_session
from .cleanup import clear_away

T = TypeVar("T")
HERE = Path(__file__).parent
START_S = 30.0
PR_SET_CHILD_SUBREAPER = 36
# Distributions keep at-spi-bus-launcher off PATH, each in its own place.
LIBEXEC = "/usr/libexec:/usr/lib:/usr/lib/at-spi2-core"
PACKAGES = {"dbus-daemon": "dbus", "at-spi-bus-launcher": "at-spi2-core"}


def _first(directory: Path, pattern: str) -> Path | None:
    return next((path for path in directory.glob(pattern) if path.is_socket()), None)


class Keeper:
    def __init__(self, directory: Path, compositor: str, size: str, config: str | None) -> None:
        self.directory = directory
        self.compositor = compositor
        self.size = size
        self.config = config
        self.children: dict[str, subprocess.Popen[Any]] = {}
        self.environment = {
            "XDG_RUNTIME_DIR": str(directory),
            "XDG_SESSION_TYPE": "wayland",
            "XDG_CURRENT_DESKTOP": compositor,
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={directory}/bus",
            "GSETTINGS_BACKEND": "memory",  # the host's dconf database is not ours to write
            "GDK_BACKEND": "wayland",
            "GSK_RENDERER": "cairo",
            "QT_QPA_PLATFORM": "wayland",
            "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
            "MOZ_ENABLE_WAYLAND": "1",
            "ACCESSIBILITY_ENABLED": "1",
            "LIBGL_ALWAYS_SOFTWARE": "1",
            **{name: os.environ[name] for name in OWNER_VARIABLES if name in os.environ},
        }

    def log(self, program: str) -> Path:
        return self.directory / f"{program}.log"

    def spawn(self, program: str, *args: str, env: dict[str, str] | None = None, **options: Any) -> None:
        path = shutil.which(program, path=f"{os.environ.get('PATH', os.defpath)}:{LIBEXEC}")
        if path is None:
            package = PACKAGES.get(program, program)
            raise CuctlError("unsupported", f"A desk needs {program}. Install the {package} package.")
        own = {"XDG_CACHE_HOME": str(self.directory / "cache")}
        with open(self.log(program), "wb") as log:
            self.children[program] = subprocess.Popen(
                [path, *args],
                env=outside_any_session() | self.environment | own | (env or {}),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                **options,
            )

    def until(self, program: str, found: Callable[[], T | None]) -> T:
        deadline = time.monotonic() + START_S
        while not (value := found()):
            if self.children[program].poll() is not None or time.monotonic() > deadline:
                said = self.log(program).read_text(errors="replace").strip().splitlines()
                raise CuctlError("upstream_error", f"{program} did not start: {' | '.join(said[-3:])}")
            time.sleep(0.005)
        return value

    def start_buses(self) -> None:
        self.spawn("dbus-daemon", "--nofork", f"--config-file={HERE / 'bus.conf'}")
        self.until("dbus-daemon", lambda: _first(self.directory, "bus"))
        self.spawn("at-spi-bus-launcher", "--launch-immediately", "--a11y=1")
        self.until("at-spi-bus-launcher", lambda: _first(self.directory, "at-spi/bus*"))

    def start_sway(self) -> None:
        """Its sockets appear in the desk as `sway.sock` and `wayland-sway`."""
        home, user = self.directory / "sway", {}
        if os.getuid() == 0:
            # sway refuses to run as root, and another user cannot enter our directory.
            nobody = pwd.getpwnam("nobody")
            home.symlink_to(tempfile.mkdtemp(prefix="cuctl-sway-", dir="/tmp"))
            home = home.resolve()
            os.chown(home, nobody.pw_uid, nobody.pw_gid)
            user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        else:
            home.mkdir()
        own = Path(self.config).read_text() if self.config and self.compositor == "sway" else ""
        lines = ["xwayland disable", "swaynag_command -", "default_border none", "focus_follows_mouse no"]
        lines += ["mouse_warping none", f"output * mode --custom {self.size}", own]
        (home / "config").write_text("\n".join(lines))
        (home / "config").chmod(0o644)
        env = {
            "XDG_RUNTIME_DIR": str(home),
            "SWAYSOCK": str(home / "ipc"),
            "WLR_BACKENDS": "headless",
            "WLR_RENDERER": "pixman",
            "WLR_LIBINPUT_NO_DEVICES": "1",
        }
        self.spawn("sway", "--unsupported-gpu", "--config", str(home / "config"), env=env, **user)
        (self.directory / "wayland-sway").symlink_to(self.until("sway", lambda: _first(home, "wayland-*")))
        (self.directory / "sway.sock").symlink_to(self.until("sway", lambda: _first(home, "ipc")))

    def start_niri(self) -> Path:
        config = self.config or str(HERE / "niri.kdl")
        # niri would start with its defaults, and say so only on the screen.
        self.spawn("niri", "validate", "--config", config, env={"NO_COLOR": "1"})
        if self.children["niri"].wait():
            why = niri_config.fault(self.log("niri").read_text(errors="replace"))
            raise CuctlError("invalid_argument", f"`niri validate` refuses {config}: {why}")
        env = {"WAYLAND_DISPLAY": "wayland-sway", "vblank_mode": "0", "NO_COLOR": "1"}
        # Apps that niri spawns inherit its environment, and should keep the user's caches.
        env["XDG_CACHE_HOME"] = xdg_home("XDG_CACHE_HOME", "~/.cache")
        env["MESA_SHADER_CACHE_DIR"] = str(self.directory / "cache")
        self.spawn("niri", "--config", config, env=env)
        socket = self.until("niri", lambda: _first(self.directory, "niri.*.sock"))
        # Its one output has a default size until sway has given it the whole screen.
        width, height = self.size.split("x")
        ask = ["niri", "msg", "--json", "outputs"]
        sized = f'"width":{width},"height":{height},"refresh'.encode()
        asking = outside_any_session() | {"NIRI_SOCKET": str(socket)}
        self.until("niri", lambda: sized in subprocess.run(ask, env=asking, capture_output=True).stdout)
        return socket

    def start(self) -> None:
        self.start_buses()
        self.start_sway()
        if self.compositor == "niri":
            socket = self.start_niri()
            self.environment |= {"NIRI_SOCKET": str(socket), "WAYLAND_DISPLAY": socket.name.split(".")[1]}
        else:
            socket = self.directory / "sway.sock"
            self.environment |= {"SWAYSOCK": str(socket), "WAYLAND_DISPLAY": "wayland-sway"}
        (self.directory / "compositor").symlink_to(socket.name)
        (self.directory / "keeper.pid").write_text(f"{os.getpid()}\n")  # for cuctl-desk@.service
        record = {"keeper": Process.of(os.getpid()), "size": self.size, "environment": self.environment}
        write_atomically(str(self.directory / DESK_RECORD), json.dumps(record).encode())

    def outlive_children(self) -> None:
        """Reap orphans until a compositor ends, which ends the desk."""
        vital = {child.pid for name, child in self.children.items() if name in ("sway", "niri")}
        while os.wait()[0] not in vital:
            pass


def _end_with(process: int) -> None:
    select.select([process], [], [])
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)


def main() -> None:
    """Prints one line, `ready` or why not."""
    directory, compositor, size, config, ends_with = sys.argv[1:]
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    keeper = Keeper(Path(directory), compositor, size, config or None)
    try:
        if ends_with:
            threading.Thread(target=_end_with, args=[os.pidfd_open(int(ends_with))], daemon=True).start()
        keeper.start()
        print("ready", flush=True)
        os.close(1)
        keeper.outlive_children()
        # `cuctl desk stop` removes the record first. Anything else is a crash, after which a service restarts.
        sys.exit(os.path.exists(f"{directory}/{DESK_RECORD}"))
    except (CuctlError, OSError) as error:
        print(error, flush=True)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        clear_away(Path(directory), Process.of(os.getpid()))


if __name__ == "__main__":
    main()
