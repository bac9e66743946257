"""niri's config: which file it is, what its keys are bound to, and why niri refuses it."""

import contextlib
import os
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import psutil

from ..protocol.process import environment_of
from . import kdl

SYSTEM_CONFIG = "/etc/niri/config.kdl"
INCLUDE_DEPTH = 10  # niri's own limit
_ALIASES = {"control": "ctrl", "win": "super", "mod5": "iso_level3_shift", "mod3": "iso_level5_shift"}

Chord = tuple[frozenset[str], str]


class Bind(NamedTuple):
    path: str
    node: kdl.Node

    @property
    def key(self) -> str:
        return self.node.name

    def runs(self, command: str) -> str | None:
        """The program, if this runs `cuctl COMMAND` for the whole session and not for one desk."""
        action = next((each for each in self.node.children if each.name in ("spawn", "spawn-sh")), None)
        words = action.arguments if action else []
        if words[1:] == [command] and os.path.basename(words[0]) == "cuctl":
            return words[0]
        if action and (action.name == "spawn-sh" or "-c" in words):
            in_script = (
                rf"""(?:^|[;&|]|\bexec )\s*["']?((?:[^\s"';&|]*/)?cuctl)["']? +{command}\s*(?:$|[;&|>]|2>)"""
            )
            return found[1] if words and (found := re.search(in_script, words[-1])) else None
        return None


def chord(key: str, mod: str = "mod") -> Chord:
    """Equal for two spellings of one key. Given what Mod stands for, also for Mod+X and Super+X."""
    *modifiers, trigger = (part.strip() for part in key.lower().split("+"))
    named = (mod.lower() if each == "mod" else each for each in modifiers)
    return frozenset(_ALIASES.get(each, each) for each in named), trigger


class Keys(NamedTuple):
    binds: dict[Chord, Bind]
    mod: str

    def bound(self, key: str) -> Bind | None:
        return self.binds.get(chord(key, self.mod))

    def running(self, command: str) -> Bind | None:
        return next((bind for bind in self.binds.values() if bind.runs(command)), None)


def _home(environment: Mapping[str, str]) -> str:
    return environment.get("HOME") or os.path.expanduser("~")


def _given_to_niri(environment: Mapping[str, str]) -> str | None:
    """niri hides NIRI_CONFIG from its children, so its own process is asked."""
    named = re.search(r"/niri\.[^/]*\.(\d+)\.sock$", environment.get("NIRI_SOCKET", ""))
    with contextlib.suppress(psutil.Error):
        if named:
            niri = psutil.Process(int(named[1]))
            options = "\0".join(niri.cmdline()).partition("\0--\0")[0]
            option = re.search(r"\0(?:--config|-c)[\0=]?([^\0]+)", options)
            given = option[1] if option else environment_of(niri.pid).get("NIRI_CONFIG")
            return given and os.path.join(niri.cwd(), given)
    return None


def user_config(environment: Mapping[str, str]) -> str:
    return f"{environment.get('XDG_CONFIG_HOME') or _home(environment) + '/.config'}/niri/config.kdl"


def config_path(environment: Mapping[str, str]) -> str:
    """The file need not exist: niri writes it at its first start."""
    if given := _given_to_niri(environment) or environment.get("NIRI_CONFIG"):
        return os.path.abspath(given)
    own = user_config(environment)
    return SYSTEM_CONFIG if not os.path.exists(own) and os.path.exists(SYSTEM_CONFIG) else own


def _sections(path: str, home: str, within: tuple[str, ...] = ()) -> Iterator[tuple[str, kdl.Node]]:
    with open(path, encoding="utf-8") as file:
        try:
            nodes = kdl.parse(file.read())
        except (ValueError, RecursionError) as error:
            raise ValueError(f"{path}: {error}") from None
    for node in nodes:
        if node.name != "include" or not node.arguments:
            yield path, node
            continue
        # Relative to the file as it was named, not to what a symlink leads to.
        name = node.arguments[0]
        included = home + name[1:] if name.startswith("~/") else os.path.join(os.path.dirname(path), name)
        if included in within or len(within) + 1 >= INCLUDE_DEPTH:
            raise ValueError(f"{path}: its includes go round in a circle, or too deep")
        if node.properties.get("optional") != "true" or os.path.exists(included):
            yield from _sections(included, home, (*within, path))


def keys(environment: Mapping[str, str]) -> Keys:
    """The binds that take effect, includes followed. Raises OSError or ValueError."""
    written: dict[Chord, Bind] = {}
    mod = "super"
    for path, section in _sections(config_path(environment), _home(environment)):
        for node in section.children:
            if section.name == "binds":
                written.pop(chord(node.name), None)  # a later file's bind replaces it, and goes last
                written[chord(node.name)] = Bind(path, node)
            elif (section.name, node.name) == ("input", "mod-key") and node.arguments:
                mod = node.arguments[0]
    effective: dict[Chord, Bind] = {}
    for bind in written.values():
        effective.setdefault(chord(bind.key, mod), bind)  # of Mod+X and Super+X, the first wins
    return Keys(effective, mod)


def stop_key(environment: Mapping[str, str]) -> str | None:
    """The key that runs `cuctl stop`, such as Mod+Shift+Escape. None too if the config cannot be read."""
    with contextlib.suppress(OSError, ValueError):
        if bind := keys(environment).running("stop"):
            return bind.key
    return None


def fault(report: str) -> str:
    """The innermost cause in what `niri validate` has printed, as one line."""
    causes = re.findall(r"(?:×|─▶) +(.+)", report)
    return causes[-1].strip() if causes else " ".join(report.split())
