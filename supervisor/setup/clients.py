"""Registering the server with MCP clients, in each one's own config file."""

import itertools
import os
import shutil
from types import ModuleType
from typing import Any, NamedTuple

from ...protocol.runtime import xdg_home
from ..cli import desk_option
from . import installation, jsonc, toml
from . import text as texts
from .dialog import Dialog, Facts
from .text import Unfit, short


def command_of(entry: Any) -> list[str]:
    if not isinstance(entry, dict):
        return []
    parts = [entry.get("command", []), entry.get("args", [])]
    return [str(word) for part in parts for word in (part if isinstance(part, list) else [part])]


def _serves(entry: Any, desk: str | None) -> bool:
    """Under whatever name, and through whatever wrapper."""
    words = [part for word in command_of(entry) for part in word.split("=", 1)]
    named = dict(itertools.pairwise(words)).get("--desk")
    return "serve" in words and any(os.path.basename(word) == "cuctl" for word in words) and named == desk


class Client(NamedTuple):
    title: str
    programs: tuple[str, ...]
    directory: str
    paths: tuple[str, ...]  # it reads them all; the first that exists is written to
    table: str
    kind: str | None = None  # its word for a server on standard input and output

    @property
    def path(self) -> str:
        return next((each for each in self.paths if os.path.lexists(each)), self.paths[0])

    @property
    def syntax(self) -> ModuleType:
        return toml if self.path.endswith(".toml") else jsonc

    def installed(self) -> bool:
        return any(map(os.path.exists, (self.directory, self.path))) or any(map(shutil.which, self.programs))

    def entry(self, command: list[str]) -> dict[str, Any]:
        if self.kind == "local":
            return {"type": self.kind, "command": command}
        return ({"type": self.kind} if self.kind else {}) | {"command": command[0], "args": command[1:]}

    def servers(self, text: str, path: str | None = None) -> dict[str, Any]:
        try:
            found = self.syntax.parse(text).get(self.table, {})
            if not isinstance(found, dict):
                raise ValueError(f"{self.table} must hold servers by name")
        except (ValueError, RecursionError) as error:
            raise Unfit(f"{short(path or self.path)}: {error}. Fix that first.") from None
        return found

    def registered(self, desk: str | None) -> dict[str, Any]:
        """The entries that run cuctl, by name."""
        return {
            name: entry
            for path in self.paths
            for name, entry in self.servers(texts.read(path) or "", path).items()
            if _serves(entry, desk)
        }

    def without(self, text: str, facts: Facts) -> str:
        """Less the entries that still are as setup wrote them."""
        before = text
        for name, entry in facts.get("entries", {}).items():
            if self.servers(text).get(name) == entry:
                text = self.syntax.remove(text, self.table, name)
        if text != before and facts["made_table"] and self.syntax is jsonc and not self.servers(text):
            return jsonc.remove(text, self.table)
        return text

    def install(self, dialog: Dialog, desk: str | None) -> None:
        name = f"cuctl-{desk}" if desk else "cuctl"
        entry = self.entry([installation.program(), "serve", *desk_option(desk)])
        earlier = dialog.facts(self.path)
        entries = earlier.get("entries", {})
        # The owner may have narrowed it, as with `--tools observe`.
        for own_name, own in self.registered(desk).items():
            if own != entries.get(own_name):
                dialog.say(f"Already registered as {own_name}; kept as you have it.")
                dialog.warn_if_missing(command_of(own)[0])
                return

        def edit(text: str) -> str:
            if self.servers(text).get(name) == entry:
                return text
            if name in entries:
                text = self.without(text, {"entries": {name: entries[name]}, "made_table": False})
            if name in self.servers(text):
                raise Unfit(f"{short(self.path)} has a server of your own named {name}. Rename or remove it.")
            text = self.syntax.add(text, self.table, name, entry)
            if self.servers(text).get(name) != entry:
                raise Unfit(
                    f"There is no place for it in {short(self.path)}. Add it under {self.table} yourself."
                )
            return text

        made = earlier.get("made_table") or self.table not in self.syntax.parse(texts.read(self.path) or "")
        dialog.change(self.path, edit, {"entries": entries | {name: entry}, "made_table": made})


def known() -> dict[str, Client]:
    home = os.path.expanduser("~")
    claude = os.environ.get("CLAUDE_CONFIG_DIR")
    codex = xdg_home("CODEX_HOME", "~/.codex")
    gemini = f"{xdg_home('GEMINI_CLI_HOME', '~')}/.gemini"
    opencode = f"{xdg_home('XDG_CONFIG_HOME', '~/.config')}/opencode"
    return {
        "claude": Client(
            "Claude Code", ("claude",), claude or f"{home}/.claude", (f"{claude or home}/.claude.json",),
            "mcpServers", "stdio",
        ),
        "codex": Client("Codex", ("codex",), codex, (f"{codex}/config.toml",), "mcp_servers"),
        "gemini": Client("Gemini CLI", ("gemini",), gemini, (f"{gemini}/settings.json",), "mcpServers"),
        "cursor": Client(
            "Cursor", ("cursor", "cursor-agent"), f"{home}/.cursor", (f"{home}/.cursor/mcp.json",),
            "mcpServers", "stdio",
        ),
        "opencode": Client(
            "opencode", ("opencode",), opencode,
            tuple(f"{opencode}/{name}" for name in ("opencode.jsonc", "opencode.json", "config.json")),
            "mcp", "local",
        ),
    }  # fmt: skip
