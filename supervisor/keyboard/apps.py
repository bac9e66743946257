"""What the process behind a window tells us about how it takes text."""

import contextlib
import os
import re
import termios
from dataclasses import dataclass
from pathlib import Path

import psutil

from ...protocol import procfs
from ...protocol.compositor import Window
from ...protocol.keyboard import Chord

# For terminals whose process we cannot look into, such as those on Xwayland.
TERMINAL_IDS = re.compile(
    r"(.*\.)?(foot(client)?|kitty|alacritty|wezterm|ghostty|konsole|console|ptyxis|tilix|terminator|blackbox"
    r"|rio|st|st-256color|u?xterm|urxvt|.*terminal(-server)?)",
    re.IGNORECASE,
)
LINE_LIMIT = 4095  # bytes; beyond it, the kernel's line editor drops input silently


@dataclass(frozen=True)
class Terminal:
    line_mode: bool  # the kernel edits the line, so a tab is text and a line has a limit
    foreground: int | None = None  # the process that reads it


@dataclass(frozen=True)
class Quirks:
    # Chromium cuts keysyms to 16 bits, so an emoji typed as a key arrives as another character.
    narrow_keysyms: bool = False
    # A page may rewrite a field after each key, from a timer, and drop the keys in between.
    web: bool = False


def quirks(window: Window | None) -> Quirks:
    """Browsers and Electron apps are known by the files beside their program."""
    with contextlib.suppress(OSError):
        if window and window.pid:
            home = Path(f"/proc/{window.pid}/root{os.readlink(f'/proc/{window.pid}/exe')}").parent
            chromium = (home / "resources.pak").exists()
            return Quirks(narrow_keysyms=chromium, web=chromium or (home / "libxul.so").exists())
    return Quirks()


def _ptys(pid: int | None) -> set[str]:
    found = set()
    with contextlib.suppress(OSError):
        for link in Path(f"/proc/{pid}/fd").iterdir():
            with contextlib.suppress(OSError):
                if os.readlink(link).endswith("/ptmx"):
                    details = Path(f"/proc/{pid}/fdinfo/{link.name}").read_text()
                    found.update(re.findall(r"tty-index:\s*(\d+)", details))
    return {f"/dev/pts/{index}" for index in found}


def terminal(window: Window, known: bool) -> Terminal | None:
    """`known`: accessibility says that it is one. Of a process with several ptys we know no more than that."""
    ptys = _ptys(window.pid)
    if not (known or ptys or TERMINAL_IDS.fullmatch(window.app_id)):
        return None
    with contextlib.suppress(OSError, termios.error, psutil.Error, ValueError):
        (pty,) = ptys
        with open(os.open(pty, os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK), "rb") as device:
            line_mode = bool(termios.tcgetattr(device)[3] & termios.ICANON)
        for child in psutil.Process(window.pid).children():
            tty, foreground = (procfs.stat(child.pid) or [])[4:6]
            if int(tty) == os.stat(pty).st_rdev:
                return Terminal(line_mode, int(foreground))
    return Terminal(line_mode=False)


def bytes_read(pid: int | None) -> int | None:
    with contextlib.suppress(OSError):
        return int(Path(f"/proc/{pid}/io").read_text().split()[1])
    return None


def paste_key(window: Window | None, in_terminal: bool) -> Chord:
    if in_terminal:
        return Chord(modifiers=["ctrl", "shift"], key="v")
    if window and window.app_id.lower().startswith("emacs"):  # there, ctrl+v scrolls
        return Chord(modifiers=["shift"], key="Insert")
    return Chord(modifiers=["ctrl"], key="v")
