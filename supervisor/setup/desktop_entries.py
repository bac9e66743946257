"""The installed apps, from their desktop entries, as presets."""

import contextlib
import difflib
import glob
import os
import re
import shlex
from typing import Any, NamedTuple

from ...protocol.runtime import xdg_home
from .. import sensitive
from ..policy import Policy, matches
from ..presets import why_restricted
from . import installation
from . import text as texts
from .text import Unfit

# Other schemes, such as vscode: or steam:, can be commands.
SCHEMES = ("http", "https", "mailto")
_ESCAPES = {"s": " ", "n": "\n", "t": "\t", "r": "\r", "\\": "\\"}
_FIELD = re.compile(r"%[fFuUickdDnNvm]")
_TARGETS = ("%f", "%F", "%u", "%U")


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


class Entry(NamedTuple):
    id: str
    keys: dict[str, str]

    @property
    def title(self) -> str:
        return self.keys.get("Name") or self.id

    @property
    def name(self) -> str:
        """The end of an id such as com.spotify.Client says too little."""
        return "-".join(_words(self.title if "." in self.id else self.id)) or self.id

    @property
    def listed(self) -> bool:
        return self.keys.get("NoDisplay") != "true"

    def _exec(self) -> list[str]:
        try:
            words = [re.sub(r"\\([$`])", r"\1", word) for word in shlex.split(self.keys.get("Exec", ""))]
        except ValueError as error:
            raise Unfit(
                f"The Exec line of {self.id}.desktop is broken ({error}). Write its preset yourself."
            ) from None
        if len(words) > 2 and words[0] == "env" and words[1].startswith("BAMF_DESKTOP_FILE_HINT="):
            return words[2:]  # every snap has this hint to a dock
        if "X-Flatpak" in self.keys:
            return [it for it in words if not it.startswith(("--command=", "--file-forwarding", "@@"))]
        return words

    def _opens(self, words: list[str]) -> list[str]:
        """What is opened goes last, so the entry must take it there."""
        if words[-1] not in _TARGETS:
            return []
        types = self.keys.get("MimeType", "").split(";")
        schemes = [
            each for each in SCHEMES if f"x-scheme-handler/{each}" in types and words[-1] in ("%u", "%U")
        ]
        return schemes or (
            ["file"] if any(each and not each.startswith("x-scheme") for each in types) else []
        )

    def _app_ids(self, argv: list[str]) -> list[str]:
        """An entry only hints at it: apps go by the entry's id, by its window class, or by their program."""
        found = [self.id, self.keys.get("StartupWMClass", "")]
        if len(argv) == 1 and not found[1]:
            found.append(os.path.basename(argv[0]))
        return list({each.casefold(): glob.escape(each) for each in found if each}.values())

    def preset(self, policy: Policy) -> dict[str, Any]:
        """Raises Unfit for an app that agents may not start."""
        words = self._exec()
        argv = [word.replace("%%", "%") for word in words if not _FIELD.search(word.replace("%%", ""))]
        if not argv or not installation.runnable(self.keys.get("TryExec", argv[0])):
            raise Unfit(f"The program of {self.title} is not installed. Install it first.")
        if self.keys.get("Terminal") == "true":
            raise Unfit(f"{self.title} runs in a terminal, and has no window of its own to launch.")
        app_ids, opens = self._app_ids(argv), self._opens(words)
        if any(map(policy.denies, app_ids)):
            raise Unfit(
                f"Agents may not see or use {self.title}. See deny_app_ids and allow_app_ids in the policy."
            )
        if not policy.unrestricted and (why := why_restricted(argv)):
            raise Unfit(
                f"`{shlex.join(argv)}` cannot be a preset: {why}. Write one for the app's own program."
            )
        opened = {"opens": opens} if opens and not why_restricted(argv, True) else {}
        return {"name": self.name, "argv": argv, "app_id": app_ids if app_ids[1:] else app_ids[0], **opened}

    @property
    def is_terminal(self) -> bool:
        named = matches(self.id.rpartition(".")[2], sensitive.TERMINALS)
        return named or "TerminalEmulator" in self.keys.get("Categories", "").split(";")


def _read(path: str, name: str) -> Entry:
    keys, group = {}, ""
    for line in (texts.read(path) or "").removeprefix("\ufeff").split("\n"):
        key, equals, value = (part.strip() for part in line.partition("="))
        if key.startswith("["):
            group = key
        elif equals and group == "[Desktop Entry]":
            keys[key] = re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[0]), value)
    return Entry(name.removesuffix(".desktop"), keys)


def installed() -> list[Entry]:
    """An entry hides those of the same id in later directories."""
    shared = (os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share").split(":")
    found: dict[str, Entry] = {}
    for base in filter(os.path.isabs, [xdg_home("XDG_DATA_HOME", "~/.local/share"), *shared]):
        for name in sorted(glob.glob("**/*.desktop", root_dir=f"{base}/applications", recursive=True)):
            with contextlib.suppress(OSError, Unfit):
                entry = _read(f"{base}/applications/{name}", name.replace("/", "-"))
                if entry.keys:
                    found.setdefault(entry.id, entry)
    apps = [
        it
        for it in found.values()
        if it.keys.get("Type") == "Application" and it.keys.get("Hidden") != "true"
    ]
    return sorted(apps, key=lambda entry: entry.name)


def offered(policy: Policy) -> list[Entry]:
    """Those worth a preset. A terminal would be a shell for the agent, so it has to be asked for by name."""
    found = []
    for entry in installed():
        with contextlib.suppress(Unfit):
            if entry.listed and not entry.is_terminal and entry.preset(policy):
                found.append(entry)
    return found


def find(wanted: str) -> Entry:
    """By path, by id, by name, or by whole words of a name."""
    if "/" in wanted:
        if not (entry := _read(wanted, os.path.basename(wanted))).keys:
            raise Unfit(f"{wanted} is not a desktop entry. `cuctl allow` lists the apps.")
        return entry
    entries, words = installed(), _words(wanted)
    same = [it for it in entries if wanted.casefold() in (it.id.casefold(), f"{it.id}.desktop".casefold())]
    named = [it for it in entries if words in (_words(it.name), _words(it.title))]
    partly = [
        it for it in entries if it.listed and words and set(words) <= set(_words(f"{it.id} {it.title}"))
    ]
    match same or [it for it in named if it.listed] or named or partly:
        case [entry]:
            return entry
        case []:
            close = difflib.get_close_matches(wanted.casefold(), [it.name for it in entries if it.listed], 1)
            hint = f"Did you mean {close[0]}?" if close else "`cuctl allow` lists them."
            raise Unfit(f"No installed app is called {wanted!r}. {hint}")
        case several:
            raise Unfit(f"{wanted!r} fits several apps. Name one of: {', '.join(it.id for it in several)}")
