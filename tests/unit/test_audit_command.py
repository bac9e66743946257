"""`cuctl audit`, on logs that the audit worker's own code writes and rotates."""

import json
import os
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuctl.protocol.errors import CuctlError
from cuctl.protocol.runtime import audit_path
from cuctl.supervisor.audit_reading import AuditReader
from cuctl.supervisor.cli import lines
from cuctl.supervisor.cli.commands.audit import audit
from cuctl.supervisor.cli.commands.watch import _for_waybar
from cuctl.workers import audit as worker
from tests.support.agent import CUCTL


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    monkeypatch.setattr(worker, "ROTATE_AT", 400)  # three lines

    def write(number, hours_ago=0, **fields):
        time = (datetime.now(UTC) - timedelta(hours=hours_ago)).isoformat()
        entry = {"id": number, "time": time, "client": "Robot", "tool": "click", "outcome": "sent"} | fields
        worker.append(Path(audit_path()), json.dumps(entry).encode() + b"\n")

    return write


def test_it_filters(write, capsys):
    def shown(**options):
        audit(json=True, **options)
        return [json.loads(line)["id"] for line in capsys.readouterr().out.splitlines()]

    assert shown() == []
    write(0, hours_ago=50)
    write(1, hours_ago=2, tool="key", outcome="app_denied")
    write(2, client="Other one", desk="work")
    write(3, verification="mismatch")
    write(4, tool="key")
    assert os.path.exists(f"{audit_path()}.1") and shown() == [0, 1, 2, 3, 4]
    assert shown(tool="key") == [1, 4] and shown(tool="key", last=1) == [4]
    assert shown(client="other") == shown(desk="work") == [2]
    assert shown(outcome="app_denied") == [1] and shown(failed=True) == [1, 3]
    assert shown(since="1h") == [2, 3, 4]
    assert shown(since=f"{datetime.now() - timedelta(days=1):%F %H:%M}") == [1, 2, 3, 4]
    with pytest.raises(CuctlError, match="10m"):
        audit(since="lately")


def test_it_follows_across_rotations(write):
    write(0)
    with subprocess.Popen([CUCTL, "audit", "-f", "--json"], stdout=subprocess.PIPE) as follower:
        try:
            assert json.loads(follower.stdout.readline())["id"] == 0
            for burst in ([1], range(2, 10), range(10, 18)):
                for number in burst:
                    write(number)
                assert [json.loads(follower.stdout.readline())["id"] for _ in burst] == list(burst)
        finally:
            follower.kill()


def test_a_line_is_given_only_whole_and_damage_hides_nothing_else(write):
    write(0)
    reader, path = AuditReader(), Path(audit_path())
    line = path.read_bytes()
    path.write_bytes(b"\xff\n[]\n" + line + line[:20])
    assert len(list(reader.entries())) == 1 and reader.damaged == 2
    path.write_bytes(path.read_bytes() + line[20:])
    assert len(list(reader.entries())) == 1
    path.unlink()
    write(1)
    assert [entry["id"] for entry in reader.entries()] == [1]


VALUES = st.recursive(
    st.text() | st.integers(), lambda it: st.lists(it) | st.dictionaries(st.text(), it), max_leaves=4
)


@given(st.text(), VALUES)
def test_nothing_in_a_log_or_a_name_steers_a_terminal_or_a_bar(text, value):
    text += "\x1b]0;\x07\x9b\u202e\n<b>&{0}"
    entry = dict.fromkeys(("time", "client", "tool", "outcome"), text)
    entry |= dict.fromkeys(("desk", "arguments", "verification", "duration_ms"), value)
    assert lines.call_line(entry, "%T").isprintable()
    bar = _for_waybar([{"desk": text, "state": "active", "client": text, "pid": 1}])
    assert all(each.isprintable() and "<" not in each and "&{" not in each for each in bar.values())
