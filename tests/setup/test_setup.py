"""`cuctl setup`, a second `setup` and `--undo`, in a scratch home."""

import json
import os
import re
import shutil
import subprocess
import tomllib

import pytest

from cuctl.supervisor import niri_config, policy, service
from cuctl.supervisor.setup import jsonc, starter

from .home import CLAUDE, CODEX, CURSOR, DOTFILES, GEMINI, NIRI, OPENCODE, POLICY, SYSTEMCTL, TOKEN, write

BASH = shutil.which("bash")


def only_gained(before, after):
    """One run of bytes came in, and all others are where they were."""
    head = next((at for at, (a, b) in enumerate(zip(before, after, strict=False)) if a != b), len(before))
    return len(after) > len(before) and after.endswith(before[head:])


def test_setup_twice_and_undo(home):
    home.furnish()
    home.app("org.example.Notes", "notes %F", MimeType="text/plain;")
    before = home.snapshot()
    shown = home.run("setup", "--dry-run", "--allow", "notes")
    assert home.snapshot() == before
    assert f'+ command = "{home.program}"' in shown

    said = home.run("setup", "--yes", "--allow", "notes")
    after = home.snapshot()
    assert "no systemd user manager" in said
    assert "no session bus" in said
    assert TOKEN not in said
    program = str(home.program)
    plain = {"command": program, "args": ["serve"]}
    assert json.loads(home.read(CLAUDE))["mcpServers"] == {"cuctl": {"type": "stdio", **plain}}
    assert json.loads(home.read(CURSOR))["mcpServers"]["cuctl"] == {"type": "stdio", **plain}
    assert tomllib.loads(home.read(CODEX))["mcp_servers"]["cuctl"] == plain
    assert jsonc.parse(home.read(GEMINI))["mcpServers"] == {"cuctl": plain}
    assert jsonc.parse(home.read(OPENCODE))["mcp"]["cuctl"] == {
        "type": "local",
        "command": [program, "serve"],
    }
    assert [each.argv for each in policy.parse(after[POLICY][0]).preset] == [["notes"]]
    # The usual key is taken, in an include and under another spelling.
    assert niri_config.stop_key(os.environ) == "Mod+Shift+BackSpace"
    assert "\tMod+Shift+BackSpace allow-when-locked=true allow-inhibiting=false" in home.read(NIRI)
    for name in (*DOTFILES.keys() - {".config/niri/parts/keys.kdl"}, "dotfiles/cursor.json"):
        assert only_gained(before[name][0], after[name][0]), name
    assert {name: after[name][1] for name in before} == {name: before[name][1] for name in before}
    for name in (CODEX, GEMINI):
        assert not re.search(r"(?<!\r)\n", home.read(name))
    backups = [state for name, state in after.items() if name.startswith(".local/state/cuctl/setup/")]
    assert (before["dotfiles/niri.kdl"][0], "-rw-------") in backups

    assert "Nothing has changed" in home.run("setup", "--allow", "notes")
    home.run("setup", "--undo", "--dry-run")
    assert home.snapshot() == after
    home.run("setup", "--undo", "--yes")
    assert home.snapshot() == before
    assert "nothing to undo" in home.run("setup", "--undo")


def test_undo_keeps_what_the_owner_has_edited_since(home):
    home.furnish()
    home.run("setup", "--yes")
    edits = {
        "dotfiles/niri.kdl": ('spawn "foot"', 'spawn "kitty"'),
        CLAUDE: ('"numStartups": 7', '"numStartups": 8'),
        CODEX: ("'o3'", "'o4'"),
        GEMINI: ("none yet", "one now"),
        CURSOR: ('"hub"', '"club"'),
        OPENCODE: ("// keep", "// kept"),
    }
    for name, edit in edits.items():
        home.edit(name, *edit)
    home.edit(POLICY, "# confirm_lease = false", "confirm_lease = true")
    rules = home.read(POLICY)
    assert "Kept ~/.config/cuctl/policy.toml" in home.run("setup", "--undo", "--yes")
    assert home.read(POLICY) == rules
    for name, edit in edits.items():
        assert home.read(name) == DOTFILES[name].replace(*edit)


def test_entries_that_the_owner_has_changed_are_theirs(home):
    home.furnish()
    home.run("setup", "--yes")
    home.edit(CLAUDE, '"serve"', '"serve", "--tools", "observe"')
    home.edit(CURSOR, '"cuctl":', '"desktop":')
    home.edit(NIRI, "Mod+Shift+BackSpace allow", "Mod+F9 allow")
    edited = home.snapshot()
    home.run("setup", "--yes")
    assert home.snapshot() == edited
    home.edit(OPENCODE, '"serve"', '"serve" /* my note */')
    home.edit(CODEX, 'args = ["serve"]', 'args = ["serve"] # my note')
    assert "Mod+F9 still runs" in home.run("setup", "--undo", "--yes")
    for name in (CLAUDE, CURSOR):
        assert home.read(name).encode() == edited[name][0]
    assert "my note" in home.read(OPENCODE)
    assert "my note" in home.read(CODEX)
    assert "cuctl" not in home.read(CODEX)
    assert "resume" not in home.read(NIRI)


def test_a_moved_installation_is_followed(home):
    home.furnish()
    before = home.snapshot()
    home.run("setup", "--yes")
    old = str(home.program)
    home.edit(CLAUDE, '"numStartups": 7', '"numStartups": 8')
    home.install('new "place" \\ é/cuctl')
    home.run("setup", "--yes")
    assert not any(old in home.read(name) for name in DOTFILES)
    assert niri_config.keys(os.environ).running("stop").runs("stop") == str(home.program)
    assert tomllib.loads(home.read(CODEX))["mcp_servers"]["cuctl"]["command"] == str(home.program)
    home.run("setup", "--undo", "--yes")
    home.edit(CLAUDE, '"numStartups": 8', '"numStartups": 7')
    assert home.snapshot() == before


def test_it_asks_for_each_change(home):
    home.furnish()
    home.app("notes", "notes")
    home.app("paint", "paint")
    home.app("foot", "foot")
    before = home.snapshot()
    assert "pass --yes" in home.run("setup", check=False)
    home.run("setup", answers=["", *"nnnnnnnn"])
    assert home.snapshot() == before

    def claude_saves():
        home.edit(CLAUDE, '"numStartups": 7', '"numStartups": 8')
        return "y"

    said = home.run("setup", answers=["7", "2", "what?", "", "n", "no", claude_saves, *"nnnn"])
    assert "foot" not in said
    assert [each.name for each in starter.current().preset] == ["paint"]
    assert {name for name in before if home.snapshot()[name] != before[name]} == {CLAUDE}
    claude = json.loads(home.read(CLAUDE))
    assert (claude["numStartups"], list(claude["mcpServers"])) == (8, ["cuctl"])


def test_an_empty_home_gets_files_only_for_the_clients_it_has(home):
    write(home.bin / "codex", "", 0o755)
    home.set(CODEX_HOME=home.path / "elsewhere", SHELL="/usr/bin/fish")
    said = home.run("setup", "--yes")
    assert "Start niri once" in said
    assert "No key stops agents" in said
    assert "Not found: Claude Code, Gemini CLI, Cursor, opencode" in said
    home.run("setup", "--yes", "--only", "cursor", "codex", "--desk", "auto")
    assert json.loads(home.read(CURSOR))["mcpServers"]["cuctl-auto"]["args"] == ["serve", "--desk", "auto"]
    assert list(tomllib.loads(home.read("elsewhere/config.toml"))["mcp_servers"]) == ["cuctl", "cuctl-auto"]
    assert "complete -c cuctl" in home.read(".config/fish/completions/cuctl.fish")
    home.run("setup", "--undo", "--yes")
    assert home.snapshot() == {}


def test_a_file_that_cannot_be_changed_is_left_and_the_rest_is_done(home):
    home.furnish()
    home.write(CLAUDE, '{\n"a": 1\n"b": 2}')
    home.write(GEMINI, '{"mcpServers": {"cuctl": {"command": "other"}}}')
    home.write(CODEX, 'mcp_servers = "none"')
    home.write("dotfiles/niri.kdl", "binds {\n")
    (home.path / CURSOR).chmod(0o444)
    before = home.snapshot()
    said = home.run("setup", "--yes", check=False)
    assert "~/.claude.json: line 3" in said
    assert "read-only" in said
    assert "Not done: Stop and resume keys, Claude Code, Codex, Gemini CLI." in said
    assert {name for name in before if home.snapshot()[name] != before[name]} == {OPENCODE}


@pytest.mark.parametrize(
    "words",
    [
        ["--allow", "nothing"],
        ["--stop-key", "A { quit; }"],
        ["--desk", "../x"],
        ["--only", "emacs"],
        ["--undo", "--desk", "a"],
    ],
)
def test_a_wrong_argument_changes_nothing(home, words):
    home.run("setup", "--yes", *words, check=False)
    assert home.snapshot() == {}


@pytest.mark.parametrize(
    "config",
    [
        "",
        "// no line end",
        "binds {}\n",
        "binds\n",
        "binds { Mod+T { quit; }; }",
        "\ufeffprefer-no-csd\r\nbinds {\r\n}\r\n",
    ],
)
def test_keys_go_into_any_shape_of_config(home, config):
    """Where niri is installed, setup itself has it validate the result."""
    home.write(NIRI, config)
    home.run("setup", "--yes", "--only", "keys")
    found = niri_config.keys(os.environ)
    assert (found.running("stop").key, found.running("resume").key) == (
        "Mod+Shift+Escape",
        "Mod+Ctrl+Shift+Escape",
    )
    home.write(NIRI, home.read(NIRI) + "\n// later\n")
    home.run("setup", "--undo", "--yes")
    assert "cuctl" not in home.read(NIRI)
    assert ("Mod+T" in home.read(NIRI)) == ("Mod+T" in config)
    if shutil.which("niri"):
        subprocess.run(["niri", "validate"], check=True, capture_output=True)


def test_the_systems_config_is_copied_and_not_changed(home):
    system = home.path.parent / "etc" / "config.kdl"
    write(system, "binds {\n    Mod+T { quit; }\n}\n")
    home.run("setup", "--yes", "--only", "keys")
    assert only_gained(system.read_text(), home.read(NIRI))
    home.run("setup", "--undo", "--yes")
    assert home.snapshot() == {}


@pytest.mark.only("niri")
def test_niri_checks_a_key_that_the_owner_names(home):
    home.furnish()
    before = home.snapshot()
    assert "invalid key: Escpe" in home.run(
        "setup", "-y", "--only", "keys", "--stop-key", "Mod+Escpe", check=False
    )
    assert "bound already" in home.run("setup", "-y", "--only", "keys", "--stop-key", "Super+t", check=False)
    assert home.snapshot() == before
    home.run("setup", "-y", "--only", "keys")
    home.run("setup", "-y", "--only", "keys", "--stop-key", "Pause")
    home.run("setup", "-y", "--only", "keys")
    assert niri_config.stop_key(os.environ) == "Pause"
    assert "BackSpace" not in home.read(NIRI)


def test_the_service_is_installed_started_and_removed(home):
    write(home.bin / "systemctl", SYSTEMCTL, 0o755)
    log = home.runtime / "log"
    assert "starts at your next login" in home.run("setup", "--yes", "--only", "service")
    for name, text in service.unit_texts().items():
        assert home.read(f".config/systemd/user/{name}") == text
    for name in (f"niri.wayland-1.{os.getpid()}.sock", "graphical-session.target", "refuses"):
        (home.runtime / name).touch()
    assert "did not start" in home.run("setup", "--yes", "--only", "service", check=False)
    (home.runtime / "refuses").unlink()
    assert "Started" in home.run("setup", "--yes", "--only", "service")
    assert "Nothing has changed" in home.run("setup", "--only", "service")
    home.run("setup", "--undo", "--yes")
    assert home.snapshot() == {}
    assert log.read_text().splitlines() == [
        "daemon-reload", "enable cuctl.service", "start cuctl.service", "start cuctl.service",
        "disable --now cuctl.service", "daemon-reload",
    ]  # fmt: skip


def test_a_unit_that_the_owner_has_edited_stays(home):
    write(home.bin / "systemctl", SYSTEMCTL, 0o755)
    unit = ".config/systemd/user/cuctl.service"
    home.run("setup", "--yes", "--only", "service")
    home.edit(unit, "[Service]", "[Service]\nNice=5")
    home.run("setup", "--yes", "--only", "service")
    home.run("setup", "--undo", "--yes")
    assert "Nice=5" in home.read(unit)


def test_the_starter_policy_shows_every_setting_with_its_default():
    settings = re.sub(r"(?m)^# (\w+ = )", r"\1", starter.STARTER)
    assert tomllib.loads(settings) == policy.Policy().model_dump(exclude={"preset"})


def test_bash_completes_commands_and_options(home):
    home.run("setup", "--yes", "--only", "completions")
    script = """. ~/.local/share/bash-completion/completions/cuctl
    function=$(complete -p cuctl); function=${function#*-F }
    try() { COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); COMP_LINE="$*"; ${function%% *}; echo "${COMPREPLY[@]}"; }
    try cuctl doc; try cuctl setup --dry; try cuctl desk li"""
    done = subprocess.run([BASH, "-c", script], capture_output=True, text=True)
    assert done.stdout.split() == ["doctor", "--dry-run", "list"], done.stderr
