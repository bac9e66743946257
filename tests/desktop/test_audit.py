import stat
import subprocess
from pathlib import Path

import pytest

from tests.support.rig import DESK, wait_until
from tests.support.toolkits import SYSTEM_PYTHON

CANARY = "Zq7canary"
NAMED_BUTTON = f"""
import gi; gi.require_version("Gtk", "3.0")
from gi.repository import GLib, Gtk
GLib.set_prgname("named"); Gtk.Window(child=Gtk.Button(label="{CANARY}")).show_all(); Gtk.main()
"""


def test_each_call_is_one_line_in_our_own_words(rig, agent):
    rig.probe()
    rig.set_policy('[[preset]]\nname = "gone"\nargv = ["no-such-app"]\napp_id = "x"')
    before = len(rig.audit())
    agent.call("key", keys=["ctrl+s", "Enter", "p"], expect="probe")
    agent.call("type_text", text="hello", expect="probe")
    agent.attempt("launch", preset="gone")
    agent.attempt("click", nonsense=1)
    agent.attempt("no_such_tool")
    lines = rig.audit()[before:]
    assert [(it["tool"], it["arguments"], it["outcome"]) for it in lines] == [
        ("key", {"expect": {"length": 5}, "keys": ["ctrl+s", "Enter", {"length": 1}]}, "sent"),
        ("type_text", {"expect": {"length": 5}, "text": {"length": 5}}, "sent"),
        ("launch", {"preset": "gone"}, "upstream_error"),
        ("click", {}, "invalid_argument"),
        ("unknown", {}, "invalid_argument"),
    ]
    assert lines[0]["changes"]["opened"] == 1 and all(
        isinstance(count, int) for count in lines[0]["changes"].values()
    )
    assert all(
        it["client"] == "test" and it["time"] and it["duration_ms"] >= 0 and it["v"] == 1 for it in lines
    )
    assert [stat.S_IMODE(path.stat().st_mode) for path in (rig.audit_path.parent, rig.audit_path)] == [
        0o700,
        0o600,
    ]


@pytest.mark.only("sway")
def test_a_failed_write_shows_in_status_and_fails_no_call(rig):
    agent = rig.agent(env={"CUCTL_SHARED": "0"})
    kept = rig.audit_path.rename(rig.home / "audit.kept")
    rig.audit_path.mkdir()
    try:
        agent.call("desktop_state")
        assert "Is a directory" in agent.call("status")["audit"]["last_error"]
    finally:
        rig.audit_path.rmdir()
        kept.rename(rig.audit_path)


def without_waiting(schema):
    return {"timeout_ms": 0} if "timeout_ms" in schema.get("properties", {}) else {}


def with_canary(schema):
    """Values of that schema's type, each with the canary somewhere in it."""
    match schema["type"]:
        case "array":
            return [[each] for each in with_canary(schema["items"])]
        case "object":
            inner = [
                without_waiting(schema) | {name: each}
                for name, part in schema.get("properties", {}).items()
                for each in with_canary(part)
            ]
            return [
                {CANARY: {CANARY: CANARY}},
                {"tool": CANARY},
                {"tool": "type_text", "text": CANARY, "expect": "none"},
                *inner,
            ]
    return [CANARY]


# Enough to get each tool past validation, so that the canary goes all the way.
VALID = {
    "wait_for": {"until": "text", "text": "Name"},
    "launch": {"preset": "editor"},
    "drag": {"from": {"name": "Name"}, "to": {"name": "Email"}, "duration_ms": 0},
    "scroll": {"name": "Name", "notches_y": 1},
    "key": {"keys": ["End"], "expect": "form-gtk3"},
    "type_text": {"text": "a", "name": "Name"},
    "set_element_text": {"text": "a", "name": "Name"},
    "set_value": {"value": "true", "name": "Subscribe"},
    "clipboard_write": {"text": "a"},
    **{tool: {"name": "Name"} for tool in ("click", "pointer_move", "activate_element")},
}


def test_a_canary_reaches_no_log_or_state_file(rig, agent):
    rig.set_policy('[[preset]]\nname = "editor"\nargv = ["mousepad"]\napp_id = "*mousepad"\nopens = ["file"]')
    rig.probe("probe", "red", CANARY)
    rig.open([SYSTEM_PYTHON, "-c", NAMED_BUTTON], "named")
    assert CANARY in agent.call("elements").text
    agent.call("click", name=CANARY)
    app = rig.form("gtk3", title=CANARY)
    subprocess.run(
        ["wl-copy", CANARY],
        env=rig.desk_env,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        check=True,
    )
    wait_until(lambda: agent.call("clipboard_read").get("text") == CANARY)
    assert CANARY in agent.call("desktop_state").text
    agent.call("type_text", name="Notes", text=f"{CANARY}\n{CANARY}", via="paste")
    agent.call("key", keys=list(CANARY), expect=app.id)
    assert CANARY in agent.call("read_text").text
    agent.attempt(CANARY, **{CANARY: CANARY})
    sent = 0
    for tool in agent.tools().values():
        properties, quick = tool.input_schema["properties"], without_waiting(tool.input_schema)
        for name, schema in {**properties, CANARY: {"type": "string"}}.items():
            for value in with_canary(schema):
                agent.attempt(tool.name, **VALID.get(tool.name, {}) | quick | {name: value})
                sent += 1
    assert sent > 150 and app.log.state()["Name"].count(CANARY)

    files = [
        path
        for folder in (rig.audit_path.parent, Path(rig.runtime.path))
        for path in folder.rglob("*")
        if path.is_file()
    ]
    assert {rig.audit_path, Path(rig.runtime.log)} <= set(files)
    for path in files:
        assert CANARY.lower() not in path.read_text(errors="replace").lower(), path
    assert '["Z","q"' not in rig.audit_path.read_text()
    assert "File " not in Path(rig.runtime.log).read_text(), "no input may crash a tool"
    assert CANARY not in rig.cuctl("status", "--desk", DESK, "--json").stdout
