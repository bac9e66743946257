"""Shell completions, in the place where the owner's shell looks."""

import os

from ...protocol.runtime import xdg_home
from ..cli.app import app
from .dialog import Dialog
from .text import short


def install(dialog: Dialog) -> None:
    data = xdg_home("XDG_DATA_HOME", "~/.local/share")
    match shell := os.path.basename(os.environ.get("SHELL", "")):
        case "bash":
            path = f"{data}/bash-completion/completions/cuctl"
        case "fish":
            path = f"{xdg_home('XDG_CONFIG_HOME', '~/.config')}/fish/completions/cuctl.fish"
        case "zsh":
            path = f"{data}/zsh/site-functions/_cuctl"
        case _:
            return dialog.skip("$SHELL is none of bash, fish and zsh. `cuctl completions SHELL` prints them.")
    dialog.brief = True
    if dialog.provide(path, app.generate_completion(shell=shell)) and shell == "zsh":
        dialog.say(f"zsh needs this before compinit in .zshrc: fpath+=({short(os.path.dirname(path))})")
    return None
