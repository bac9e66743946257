"""The stop and resume keys in niri's config."""

import os
import re
import shutil
import tempfile

from .. import kdl, niri_config
from . import installation, niri
from . import text as texts
from .dialog import Dialog, Facts
from .text import Unfit, short

# The first that is free is taken.
CANDIDATES = {
    "stop": ("Mod+Shift+Escape", "Mod+Shift+BackSpace", "Mod+Shift+Pause", "Mod+Shift+F12"),
    "resume": ("Mod+Ctrl+Shift+Escape", "Mod+Ctrl+Shift+BackSpace", "Mod+Ctrl+Shift+F11"),
}
ALWAYS = {"allow-when-locked": "true", "allow-inhibiting": "false"}
KEY = re.compile(r"[A-Za-z]\w*(\+\w+)*", re.ASCII)


def bind_line(key: str, program: str, command: str) -> str:
    flags = " ".join(f"{name}={value}" for name, value in ALWAYS.items())
    title = f'hotkey-overlay-title="{command.title()} AI Agents"'
    return f'{key} {flags} repeat=false {title} {{ spawn {kdl.quote(program)} "{command}"; }}'


def lacking(bind: niri_config.Bind) -> str:
    """What keeps it from working under a lock, or in a virtual machine's window."""
    given = bind.node.properties
    return " ".join(f"{name}={value}" for name, value in ALWAYS.items() if given.get(name) != value)


def _block(text: str) -> kdl.Node | None:
    try:
        return next((node for node in kdl.parse(text) if node.name == "binds"), None)
    except ValueError as error:
        raise Unfit(f"niri's config is broken: {error}. `niri validate` shows the fault.") from None


def add(text: str, lines: list[str]) -> str:
    """A file may have only one `binds`, and niri before 25.11 has no includes."""
    block = _block(text)
    indent = (block and block.children and texts.indent_at(text, block.children[0].start)) or "    "
    body = "".join(f"{indent}{line}\n" for line in lines)
    if block is None:
        return texts.append(text, f"binds {{\n{body}}}\n")
    if block.body is None:
        return texts.insert(text, block.end, f" {{\n{body}}}")
    at = texts.next_line(text, block.body)
    return texts.insert(text, at, body) if at else texts.insert(text, block.body, f"\n{body}")


def _written(text: str) -> dict[str, kdl.Node]:
    block = _block(text)
    return {text[node.start : node.end]: node for node in block.children} if block else {}


def without(text: str, facts: Facts) -> str:
    """Less the binds that still are as setup wrote them."""
    for line in facts["lines"].values():
        if node := _written(text).get(line):
            semicolon = re.compile(r"[ \t]*;").match(text, node.end)
            text = texts.cut(text, node.start, semicolon.end() if semicolon else node.end)
    block = _block(text)
    if facts["made_block"] and block and re.fullmatch(r"binds \{\s*\}", text[block.start : block.end]):
        return texts.cut_paragraph(text, block.start, block.end)
    return text


def _validate(path: str, text: str) -> None:
    """On a draft beside it, where relative includes are found: niri loads the real one the moment it is saved."""
    beside = os.path.dirname(path) if os.path.isdir(os.path.dirname(path)) else None
    with tempfile.NamedTemporaryFile(prefix=".cuctl-", suffix=".kdl", dir=beside) as draft:
        draft.write(texts.encode(text))
        draft.flush()
        if why := niri.objection(draft.name):
            raise Unfit(f"`niri validate` refuses the change ({why}), so it was not made.")


def _free_key(keys: niri_config.Keys, taken: list[str], command: str, wanted: str | None) -> str:
    for key in [wanted] if wanted else CANDIDATES[command]:
        if not keys.bound(key) and all(
            niri_config.chord(key, keys.mod) != niri_config.chord(it, keys.mod) for it in taken
        ):
            return key
    raise Unfit(f"{wanted or 'Each usual key'} is bound already. Name a free one with --{command}-key.")


def install(dialog: Dialog, wanted: dict[str, str | None]) -> None:
    """`wanted` has the key that the owner names, if any, for stop and for resume."""
    environment = installation.session_environment()
    source = niri_config.config_path(environment)
    if (instance := installation.session()) and instance.desk:
        return dialog.skip("this is a desk, which has no keyboard. Run it in your own session.")
    if (text := texts.read(source)) is None:
        return dialog.skip(f"there is no {short(source)}. Start niri once, then run `cuctl setup` again.")
    if why := niri.objection(source):
        raise Unfit(f"{short(source)} is broken already ({why}). `niri validate` shows the fault.")
    if not shutil.which("niri"):
        if any(wanted.values()):
            raise Unfit("Only niri can check a key's name, and it is not on PATH.")
        dialog.say("niri is not on PATH, so `niri validate` cannot check this.", "yellow")
    try:
        keys = niri_config.keys(environment)
    except ValueError as error:
        raise Unfit(f"{error}. `niri validate` shows the fault.") from None
    path = niri_config.user_config(environment) if source == niri_config.SYSTEM_CONFIG else source
    if path != source:
        dialog.say(f"Your own config starts as a copy of {source}.")

    earlier = dialog.facts(path)
    ours = {command: line for command, line in earlier.get("lines", {}).items() if line in _written(text)}
    chosen: dict[str, str] = {}
    lines: dict[str, str] = {}
    for command, key in wanted.items():
        bind = keys.bound(key) if key else keys.running(command)
        program = bind and bind.runs(command)
        if (
            bind
            and program
            and not (bind.path == source and ours.get(command) == text[bind.node.start : bind.node.end])
        ):
            dialog.say(f"Your own {bind.key} runs `cuctl {command}`; kept as it is.")
            if command == "stop" and lacking(bind):
                dialog.say(f"Add {lacking(bind)} to it, so that it always works.", "yellow")
            dialog.warn_if_missing(program)
            continue
        chosen[command] = bind.key if bind and program else _free_key(keys, [*chosen.values()], command, key)
        lines[command] = bind_line(chosen[command], installation.program(), command)

    def edit(text: str) -> str:
        stale = {command: line for command, line in ours.items() if lines.get(command, line) != line}
        text = without(text, {"lines": stale, "made_block": False})
        missing = [line for line in lines.values() if line not in _written(text)]
        return add(text, missing) if missing else text

    facts = {"lines": ours | lines, "made_block": earlier.get("made_block") or _block(text) is None}
    if lines and dialog.change(path, edit, facts, lambda new: _validate(path, new), seed=text):
        dialog.say(" ".join(f"{key} {command}s all agents." for command, key in chosen.items()))
    return None


def undo(dialog: Dialog) -> None:
    dialog.revert(without)
    if not dialog.dry_run and (key := niri_config.stop_key(installation.session_environment())):
        dialog.say(f"{key} still runs `cuctl stop`.")
