"""The built-in lists of what an agent must keep away from. All are globs, matched without regard to case."""

# Password managers and authentication prompts, by app id or layer namespace.
DENIED_APP_IDS = (
    "*keepass*", "*1password*", "*bitwarden*", "*enpass*", "*lastpass*", "*dashlane*", "*nordpass*",
    "*proton*pass*", "*qtpass*", "*goldwarden*", "*keyguard*", "org.gnome.World.Secrets", "*seahorse*",
    "*kwallet*", "*ksecretd*", "*authenticator*", "*polkit*", "*policykit*", "*soteria*", "*pinentry*",
    "*gcr-prompter*", "*gcr.prompter*", "*keyring*prompt*", "*askpass*", "*kdesu*", "lxqt-sudo",
    "cuctl-desk-view",  # it shows a desk's denied apps too
)  # fmt: skip

# Layer namespaces of programs that run what is typed into them.
LAUNCHERS = (
    "*launcher*", "*spotlight*", "fuzzel", "rofi", "wofi", "tofi", "anyrun", "walker", "vicinae", "sherlock",
    "*menu", "yofi", "kickoff", "nwg-drawer", "sirula", "onagre", "*krunner*", "albert",
)  # fmt: skip

# Programs that run whatever they are given, so that a preset of one would be a preset of anything.
RUNS_ANYTHING = (
    "sh", "bash", "rbash", "dash", "ash", "zsh", "fish", "ksh", "mksh", "csh", "tcsh", "nu", "elvish", "xonsh",
    "pwsh", "busybox", "python", "pypy", "ipython", "perl", "ruby", "irb", "node", "nodejs", "deno", "bun", "php",
    "lua", "luajit", "tclsh", "wish", "guile", "gjs", "julia", "rscript", "awk", "gawk", "mawk", "env", "sudo",
    "doas", "su", "run0", "pkexec", "runuser", "setpriv", "nohup", "setsid", "nice", "ionice", "chrt", "taskset",
    "timeout", "time", "stdbuf", "xargs", "find", "watch", "flock", "script", "strace", "gdb", "chroot",
    "unshare", "nsenter", "bwrap", "systemd-run", "dbus-launch", "dbus-run-session", "flatpak-spawn", "uwsm",
    "app2unit", "xdg-open", "gio", "gtk-launch", "ssh", "tmux", "screen", "npx", "uv", "uvx", "pipx", "make",
    "niri", "swaymsg", "cuctl",
)  # fmt: skip

# Their arguments can be a command.
TERMINALS = (
    "foot", "footclient", "alacritty", "kitty", "ghostty", "wezterm", "wezterm-gui", "konsole", "gnome-terminal",
    "kgx", "console", "ptyxis", "blackbox", "tilix", "terminator", "terminology", "*-terminal", "lxterminal",
    "qterminal", "xterm", "uxterm", "urxvt", "st", "rio", "contour", "sakura", "cosmic-term",
    "x-terminal-emulator", "xdg-terminal-exec",
)  # fmt: skip
