import pytest

from cuctl.supervisor.setup import starter

from .home import POLICY, write

WEB = "text/html;x-scheme-handler/https;x-scheme-handler/vscode;"


@pytest.mark.parametrize(
    ("entry", "command", "keys", "preset"),
    [
        ("org.x.Pad", "pad %U", {"MimeType": "text/plain"}, ("pad", ["pad"], ["org.x.Pad", "pad"], ["file"])),
        (
            "web",
            "web --new %u",
            {"MimeType": WEB, "StartupWMClass": "W[1]"},
            ("web", ["web", "--new"], ["web", "W[[]1]"], ["https"]),
        ),
        (
            "odd",
            r'odd "a b" "\\$5 \\"q\\"" 100%% %i --file=%f',
            {"MimeType": "text/plain"},
            ("odd", ["odd", "a b", '$5 "q"', "100%"], ["odd"], []),
        ),
        (
            "com.x.Client",
            "flatpak run --branch=stable --command=x --file-forwarding com.x.Client @@u %U @@",
            {"X-Flatpak": "com.x.Client", "Name": 'X "Müsic"\x1b'},
            ("x-müsic", ["flatpak", "run", "--branch=stable", "com.x.Client"], ["com.x.Client"], []),
        ),
        (
            "s_s",
            "env BAMF_DESKTOP_FILE_HINT=/s.desktop cuctl-snap",
            {},
            ("s-s", ["cuctl-snap"], ["s_s", "cuctl-snap"], []),
        ),
        ("foot", "foot %F", {"MimeType": "inode/directory"}, ("foot", ["foot"], ["foot"], [])),
    ],
)
def test_allow_makes_a_preset_from_a_desktop_entry(home, entry, command, keys, preset):
    home.app(entry, command, **keys)
    write(home.bin / "cuctl-snap", "", 0o755)
    assert "\x1b" not in home.run("allow")
    said = home.run("allow", entry)
    assert [tuple(each.model_dump().values()) for each in starter.current().preset] == [preset]
    assert ("any command" in said) == (entry == "foot")


@pytest.mark.parametrize(
    "mine",
    [
        "\ufeff# Mine.\r\nconfirm_lease = true",
        'preset = [\n  { name = "a", argv = ["a"], app_id = "a" }, # mine\n]\n',
        "preset = []\n",
    ],
)
def test_allow_keeps_the_rest_of_the_policy(home, mine):
    home.app("firefox-esr", "firefox-esr")
    home.write(POLICY, mine)
    home.run("allow", "Firefox")
    after = home.read(POLICY)
    assert "firefox-esr" in [each.name for each in starter.current().preset]
    left = iter(after)
    assert all(char in left for char in mine)
    assert "already" in home.run("allow", "firefox-esr.desktop")
    assert home.read(POLICY) == after


def test_allow_refuses_what_agents_must_not_start(home):
    home.app("org.keepassxc.KeePassXC", "keepassxc")
    home.app("script", "sh -c 'a; b'")
    home.app("vim", "vim", Terminal="true")
    home.app("gone", "gone")
    home.write(".local/share/applications/gone.desktop", "[Desktop Entry]\nHidden=true\n")
    home.app("office-calc", "office --calc")
    home.app("office-writer", "office --writer")
    home.write(POLICY, '[[preset]]\nname = "office-calc"\nargv = ["other"]\napp_id = "other"\n')
    before = home.snapshot()
    for name, why in {
        "keepassxc": "may not see or use",
        "script": "a shell",
        "vim": "runs in a terminal",
        "gone": "No installed app",
        "office": "office-calc, office-writer",
        "ofice-calc": "Did you mean office-calc?",
        "office-calc": "--name NAME",
    }.items():
        assert why in home.run("allow", "office-writer", name, check=False)
    assert home.snapshot() == before
    assert [line.split()[0] for line in home.run("allow").splitlines()] == ["office-calc", "office-writer"]
    home.run("allow", "office calc", "--name", "sheet")
    assert starter.current().preset[1].name == "sheet"
    home.write(POLICY, "confirm_lease = yes\n")
    assert "line 1" in home.run("allow", "office-writer", check=False)
