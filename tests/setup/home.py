"""A scratch home with dotfiles as people have them, and `cuctl` run inside it."""

import os
import shutil
import stat
from pathlib import Path
from types import SimpleNamespace

NIRI = ".config/niri/config.kdl"
POLICY = ".config/cuctl/policy.toml"
CLAUDE, CODEX, GEMINI = ".claude.json", ".codex/config.toml", ".gemini/settings.json"
CURSOR, OPENCODE = ".cursor/mcp.json", ".config/opencode/opencode.jsonc"
TOKEN = "s3cret-token"

DOTFILES = {
    "dotfiles/niri.kdl": """\
// Ünïcode, and a decoy: binds { Mod+Q { spawn "cuctl" "stop"; } }
include "parts/keys.kdl"
/-binds {
    Mod+Shift+Pause { spawn "cuctl" "stop"; }
}
/* nested /* binds { */ still a comment */
window-rule {
\tmatch app-id=r#"^org\\.gnome\\."binds \\{"$"#
\topen-floating true
}
binds { // mine
\t// A terminal.
\tMod+T hotkey-overlay-title="a } b" \\
\t\t{ spawn "foot"; }
}
""",
    ".config/niri/parts/keys.kdl": 'binds {\n    shift+super+escape { spawn "swaylock"; }\n}\n',
    CLAUDE: '{\n  "numStartups": 7,\n  "projects": {\n    "/p": {\n      "mcpServers": {}\n    }\n  },\n'
    '  "cost": 1.50\n}',
    CODEX: f"""\
# Mine.\r
model = 'o3'   # for now\r
\r
[mcp_servers.docs]\r
command = "npx"\r
env = {{ KEY = "{TOKEN}" }}\r
\r
[projects."/p"]\r
trust_level = "trusted"\r
""",
    GEMINI: '\ufeff{\r\n    // "mcpServers": {},\r\n    "mcpServers": {}, /* none yet */\r\n'
    '    "ui": {"theme": "caf\\u00e9"}\r\n}\r\n',
    CURSOR: f'{{"mcpServers":{{"hub":{{"url":"https://example.com//mcp","headers":{{"key":"{TOKEN}"}}}}}}}}',
    OPENCODE: '{\n\t"$schema": "https://opencode.ai/config.json",\n\t"mcp": { // servers\n'
    '\t\t"a": {"type": "local", "command": ["a",]}, // keep\n\t},\n}\n',
}  # fmt: skip

# It answers as `systemctl --user` does, and keeps its state and a log in the runtime directory.
SYSTEMCTL = """\
#!/bin/sh
cd "$XDG_RUNTIME_DIR" && [ "$1" = --user ] && shift || exit 9
case "$1" in
    show-environment) exit 0 ;;
    is-enabled) exec test -e enabled ;;
    is-active) exec test -e "$2" ;;
esac
echo "$*" >> log
case "$1" in
    enable) test -f "$HOME/.config/systemd/user/$2" && : > enabled ;;
    start) test -e refuses || : > "$2" ;;
    disable) rm -f enabled "$3" ;;
esac
"""


def write(path, text, mode=0o644):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(errors="surrogateescape"))
    path.chmod(mode)


class Home:
    """`run` stays in this process, which saves a second of imports each time."""

    def __init__(self, root, monkeypatch, capsys):
        self.path, self.runtime, self.bin = root / "home", root / "run", root / "bin"
        self.apps = root / "share" / "applications"
        self._patch, self._capsys = monkeypatch, capsys
        for directory in (self.path, self.runtime, self.bin):
            directory.mkdir()
        for program in ("niri", "grim", "test", "rm"):
            if found := shutil.which(program):
                (self.bin / program).symlink_to(found)
        for name in [name for name in os.environ if name != "LD_LIBRARY_PATH"]:
            monkeypatch.delenv(name)
        self.set(HOME=self.path, XDG_RUNTIME_DIR=self.runtime, PATH=self.bin, XDG_DATA_DIRS=self.apps.parent)
        self.set(SHELL="/bin/bash")
        monkeypatch.setattr("cuctl.supervisor.niri_config.SYSTEM_CONFIG", str(root / "etc" / "config.kdl"))
        self.install("cuctl")

    def set(self, **variables):
        for name, value in variables.items():
            self._patch.setenv(name, str(value))

    def install(self, place):
        """Makes this the path that cuctl is run by."""
        self.program = self.bin / place
        write(self.program, "#!/bin/sh\n", 0o755)
        self._patch.setattr("sys.argv", [str(self.program)])

    def furnish(self):
        for name, text in DOTFILES.items():
            self.write(name, text, 0o600 if name == CLAUDE else 0o640)
        (self.path / NIRI).symlink_to("../../dotfiles/niri.kdl")
        os.link(self.path / CURSOR, self.path / "dotfiles/cursor.json")

    def app(self, name, command, **keys):
        keys = {"Type": "Application", "Name": name.rpartition(".")[2], "Exec": command} | keys
        lines = "".join(f"{key}={value}\n" for key, value in keys.items())
        write(self.apps / f"{name}.desktop", f"[Desktop Entry]\n{lines}[Desktop Action new]\nExec=wrong\n")
        write(self.bin / command.split()[0], "#!/bin/sh\n", 0o755)

    def write(self, name, text, mode=0o644):
        write(self.path / name, text, mode)

    def read(self, name):
        return (self.path / name).read_bytes().decode(errors="surrogateescape")

    def edit(self, name, old, new):
        assert old in self.read(name)
        (self.path / name).write_bytes(self.read(name).replace(old, new).encode())

    def snapshot(self):
        def state(path):
            held = os.readlink(path) if path.is_symlink() else path.is_file() and path.read_bytes()
            return held, stat.filemode(path.lstat().st_mode)

        return {str(path.relative_to(self.path)): state(path) for path in Path(self.path).rglob("*")}

    def run(self, *words, answers=(), check=True):
        """An answer may be a function, which is called while the question is open."""
        from cuctl.supervisor.cli.entry import main

        left = list(answers)

        def readline():
            answer = left.pop(0) if left else None
            return "" if answer is None else f"{answer() if callable(answer) else answer}\n"

        self._patch.setattr("sys.stdin", SimpleNamespace(readline=readline, isatty=lambda: False))
        self._patch.setattr("sys.argv", [str(self.program), *words])
        error = None
        try:
            main()
        except SystemExit as end:
            error = end.code or None
        out = self._capsys.readouterr().out
        assert bool(error) != check, f"{error}\n{out}"
        assert not left
        assert error is None or (error.startswith("cuctl: ") and "\n" not in error)
        return out + (error or "")
