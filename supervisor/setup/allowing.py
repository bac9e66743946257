"""`cuctl allow`. It asks nothing, and `setup --undo` does not take it back."""

from collections.abc import Sequence

from ...protocol.runtime import policy_path
from . import desktop_entries, starter
from . import text as texts
from .dialog import show
from .text import Unfit, short


def list_apps() -> None:
    rules = starter.current()
    allowed = [each.argv for each in rules.preset]
    for entry in desktop_entries.offered(rules):
        show(f"{entry.name:30} {entry.title}{' (allowed)' * (entry.preset(rules)['argv'] in allowed)}")


def allow(apps: Sequence[str], name: str | None) -> None:
    """All of them, or none."""
    path, said = policy_path(), []
    old = texts.read(path)
    text = starter.STARTER if old is None else old
    for entry in map(desktop_entries.find, apps):
        before, (text, preset) = text, starter.with_preset(text, entry, name)
        said += text[len(before) :].strip().splitlines() if text.startswith(before) else []
        said += [f"Agents {'already may' if text == before else 'may now'} launch {preset}."]
        said += [f"{entry.title} {starter.SHELL_WARNING}"] * entry.is_terminal
    if text != old:
        if texts.read_only(path):
            raise Unfit(f"{short(path)} is read-only. Add the preset where it is generated.")
        texts.save(path, text)
    for line in said:
        show(line)
