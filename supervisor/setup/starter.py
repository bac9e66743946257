"""The starter policy, and adding presets to a policy."""

import re
import shutil
from collections.abc import Sequence

from ...protocol.runtime import policy_path
from .. import policy
from . import desktop_entries, toml
from . import text as texts
from .desktop_entries import Entry
from .dialog import Dialog
from .text import Unfit, short

STARTER = """\
# What agents may do on this desktop. cuctl reads this file again whenever you save it.
# Each setting is shown with its default; remove the # to change it. Keep settings above the presets.

# Apps that agents can neither see nor use, besides password managers: app ids or globs.
# deny_app_ids = []
# Exceptions to the built-in list, to an agent's own terminal and to launchers.
# allow_app_ids = []
# Tools that agents do not get.
# deny_tools = []
# Ask you in a notification before an agent takes the desktop.
# confirm_lease = false
# Seconds after which an idle agent loses the desktop.
# lease_idle_s = 300
# Hold back while you type or point.
# yield_to_user = true
# Let agents type into password fields.
# allow_secret_fields = false
# Let agents use every niri action and any preset, and so run any command.
# unrestricted = false
# One supervisor for all agents.
# shared = true
# The only folder that screenshots can be saved in.
# capture_dir = "~/Pictures/cuctl"

# Presets are the apps that agents may start. `cuctl allow APP` adds one.
"""
SHELL_WARNING = "is a terminal: an agent that starts it can run any command as you."


def parse(text: str) -> policy.Policy:
    try:
        return policy.parse(texts.encode(text))
    except policy.PolicyError as error:
        raise Unfit(f"{short(policy_path())}: {error}.") from None


def current() -> policy.Policy:
    return parse(texts.read(policy_path()) or "")


def with_preset(text: str, entry: Entry, name: str | None = None) -> tuple[str, str]:
    """The new text, and the preset's name. One that runs the same command already is left as it is."""
    rules = parse(text)
    preset = entry.preset(rules) | ({"name": name} if name else {})
    for each in rules.preset:
        if each.argv == preset["argv"] and name in (None, each.name):
            return text, each.name
    if any(each.name == preset["name"] for each in rules.preset):
        raise Unfit(f"Another preset is named {preset['name']}. Run `cuctl allow {entry.id} --name NAME`.")
    added = toml.add_item(text, "preset", preset)
    if len(parse(added).preset) == len(rules.preset):
        raise Unfit(f"{entry.id}.desktop holds text that a policy cannot. Write its preset yourself.")
    return added, preset["name"]


def _pick(dialog: Dialog) -> list[Entry]:
    if not (entries := desktop_entries.offered(current())):
        return []
    dialog.say("Agents can use the windows that you open, and start only the apps that you pick:")
    cells = [f"{number:3} {entry.name}" for number, entry in enumerate(entries, 1)]
    width = max(map(len, cells)) + 1
    across = max(1, (shutil.get_terminal_size().columns - 2) // width)
    for start in range(0, len(cells), across):
        dialog.say("".join(cell.ljust(width) for cell in cells[start : start + across]).rstrip())
    numbered = {str(number): entry for number, entry in enumerate(entries, 1)}
    while True:
        words = re.findall(r"[^\s,]+", dialog.answer("Which? Numbers or names, or Enter for none:"))
        if words in (["y"], ["yes"], ["n"], ["no"], ["none"]):
            return []
        try:
            picked = [numbered.get(word) or desktop_entries.find(word) for word in words]
            return [entry for entry in picked if entry.preset(current())]
        except Unfit as error:
            dialog.say(str(error), "yellow")


def install(dialog: Dialog, picked: Sequence[Entry]) -> None:
    new = texts.read(policy_path()) is None
    if new and not (picked or dialog.yes or dialog.dry_run):
        picked = _pick(dialog)
    for entry in picked:
        if entry.is_terminal:
            dialog.say(f"{entry.title} {SHELL_WARNING}", "yellow")

    def edit(text: str) -> str:
        text = text or (STARTER if new else "")
        for entry in picked:
            text, _ = with_preset(text, entry)
        return text

    if dialog.change(policy_path(), edit) and not current().preset:
        dialog.say("Agents can start no app yet. `cuctl allow APP` adds one.")
