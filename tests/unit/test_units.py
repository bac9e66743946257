"""The unit files, as systemd itself reads them."""

import os
import shutil
import subprocess

import pytest

from cuctl.supervisor import service

pytestmark = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")


def verify(directory, texts):
    for name, text in texts.items():
        (directory / name).write_text(text)
    command = [
        "systemd-analyze",
        "--user",
        "verify",
        "--recursive-errors=no",
        *(directory / it for it in texts),
    ]
    env = {"PATH": os.environ["PATH"], "HOME": str(directory), "XDG_RUNTIME_DIR": str(directory)}
    return subprocess.run(command, env=env | {"SYSTEMD_LOG_LEVEL": "debug"}, capture_output=True, text=True)


def test_systemd_accepts_the_units_and_would_not_a_mistake(tmp_path):
    texts = service.unit_texts()
    assert verify(tmp_path, texts).returncode == 0
    for name, text in texts.items():
        assert verify(tmp_path, {name: text.replace("KillMode", "KilMode")}).returncode


@pytest.mark.parametrize("folder", ["my apps é 100%h $HOME", 'o\'brien "x" \\n\nUser=root'])
def test_an_installation_may_lie_anywhere(tmp_path, monkeypatch, folder):
    python = tmp_path / folder / "python"
    python.parent.mkdir()
    python.write_text('#!/bin/sh\nprintf "%s|" "$0" "$@"')
    python.chmod(0o755)
    monkeypatch.setattr(service, "CUCTL", [str(python), "-P"])
    done = verify(tmp_path, {service.UNIT: service.unit_texts()[service.UNIT]})
    assert done.returncode == 0
    # systemd prints the command as it has understood it, quoted for a shell.
    line = next(it for it in done.stdout.splitlines() if "Command Line:" in it and "supervise" in it)
    words = line.partition("Command Line: ")[2].replace("\\nUser", "\nUser")
    assert subprocess.check_output(["sh", "-c", words], text=True) == f"{python}|-P|supervise|"
