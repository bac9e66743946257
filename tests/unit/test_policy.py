import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuctl.protocol.errors import CuctlError
from cuctl.supervisor import presets
from cuctl.supervisor.policy import Policy, PolicyError, PolicyFile, Preset, parse

CLEAN = """# Mine
deny_app_ids = ["org.signal.*", "Bänk"]
lease_idle_s = 60

[[preset]]
name = "editor"
argv = ["mousepad"]
app_id = "org.xfce.mousepad"
opens = ["file"]
"""


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.rstrip().encode(),
        CLEAN.replace("\n", "  \n\t").replace(" = ", "=").replace('"', "'").encode(),
        CLEAN.replace(" = ", "\xa0=\xa0").encode(),
    ],
    ids=["bom", "crlf", "no final newline", "loose spacing", "no-break spaces"],
)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    policy = parse(saved)
    assert policy == parse(CLEAN.encode())
    assert (policy.deny_app_ids, policy.lease_idle_s, policy.preset[0].argv) == (
        ["org.signal.*", "Bänk"],
        60,
        ["mousepad"],
    )


@pytest.mark.parametrize(
    ("text", "line", "fix"),
    [
        (CLEAN.replace("deny_app_ids", "deny_apps"), 2, "did you mean deny_app_ids"),
        (CLEAN.replace("60", '"soon"'), 3, "lease_idle_s"),
        (CLEAN + "unrestricted = true\n", 10, "move it above"),
        (CLEAN + '\n[[preset]]\nname = "b"\nargv = "b"\napp_id = "b"\n', 13, "must be a list"),
        (CLEAN + '\n[[preset]]\nname = "b"\nargv = ["b"]\n', 11, "needs app_id"),
        (CLEAN.replace("[[preset]]", "[preset]"), 5, "double brackets"),
        (CLEAN.replace('"editor"', "“editor”"), 6, "straight quotes"),
        ('\nshared = "no"', 2, "true or false"),
        ('deny_tools = ["typetext"]', 1, "did you mean type_text"),
        (CLEAN + CLEAN[CLEAN.index("[[") :], 5, "rename one"),
    ],
    ids=range(10),
)
def test_an_error_names_the_line_and_the_fix(text, line, fix):
    with pytest.raises(PolicyError, match=rf"line {line}\b") as error:
        parse(text.encode())
    assert fix in str(error.value)


def test_another_encoding_is_refused_and_not_guessed():
    with pytest.raises(PolicyError, match=r"line 2.*save the file as UTF-8"):
        parse(CLEAN.encode("latin-1"))


@given(st.binary(max_size=40) | st.text('[]="#\n prsetnam_dly1', max_size=60).map(str.encode))
def test_any_file_gives_a_policy_or_a_line(data):
    try:
        assert isinstance(parse(data), Policy)
    except PolicyError as error:
        assert "line " in str(error)


def test_a_broken_file_keeps_the_last_deny_list_and_without_one_denies_all(tmp_path):
    path = tmp_path / "policy.toml"
    path.write_text("oops")
    file = PolicyFile(str(path))
    file.refresh()
    assert file.error and file.current.denies("anything")
    for text, broken in ((CLEAN, False), ("oops", True)):
        path.write_text(text)
        file.refresh()
        assert bool(file.error) is broken
        assert file.current.denies("ORG.Signal.Signal") and not file.current.denies("anything")
    path.unlink()
    file.refresh()
    assert (file.error, file.current) == (None, Policy())


def test_exceptions_apply_to_the_built_in_list_only():
    policy = Policy(deny_app_ids=["bank"], allow_app_ids=["bank", "org.keepassxc.*"])
    assert [policy.denies(it) for it in ("bank", "org.keepassxc.KeePassXC", "1Password", "foot")] == [
        True,
        False,
        True,
        False,
    ]


@pytest.mark.parametrize(
    "command",
    [
        "bash", "/bin/sh -c x", "python3.12 x.py", "env mousepad", "sudo mousepad", "foot sh", "xfce4-terminal -e x",
        "flatpak run --command=sh org.gnome.TextEditor", "flatpak run org.wezfurlong.wezterm start x",
        "flatpak install x",
    ],
)  # fmt: skip
def test_presets_that_could_run_anything(command):
    assert presets.why_restricted(command.split())


def test_a_link_to_a_shell_is_a_shell(tmp_path):
    (tmp_path / "notes").symlink_to("/bin/sh")
    assert presets.why_restricted([str(tmp_path / "notes")])


@pytest.mark.parametrize("command", ["foot", "mousepad --disable-server", "flatpak run org.gnome.TextEditor"])
def test_presets_of_apps(command):
    assert presets.why_restricted(command.split()) is None


@given(st.text(max_size=12) | st.sampled_from(["--help", "-x:y", "javascript:1", "/x", "HTTPS://a", "~/x"]))
def test_what_is_opened_is_one_argument_of_an_allowed_scheme(target):
    preset = Preset(name="a", argv=["app"], app_id="a", opens=["https", "file"])
    try:
        program, argument = presets.command(preset, target, False, None)
    except CuctlError as error:
        assert error.code == "invalid_argument"
    else:
        assert program == "app" and argument.lower().startswith(("/", "https:", "file:"))
