"""What an agent is offered, and the same from a shell."""

import json

import pytest
from PIL import Image

from tests.support.rig import DESK

pytestmark = pytest.mark.only("sway")

CONTRACT = """status desktop_state screenshot elements read_text wait_for acquire_desktop release_desktop launch focus
close_window niri_action click pointer_move drag scroll key type_text activate_element set_element_text set_value
clipboard_read clipboard_write batch"""


def test_the_surface_is_small_flat_and_annotated(rig):
    agent = rig.agent()
    tools = agent.tools()
    assert set(tools) == set(CONTRACT.split())
    listed = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools.values()]
    assert len(json.dumps({"tools": listed}, separators=(",", ":"), ensure_ascii=False).encode()) <= 14_000
    assert 500 < len(agent.client.instructions) < 1900

    def check(schema):
        assert schema["type"] in ("object", "array", "string", "integer", "number", "boolean")
        assert not schema.keys() & {"$ref", "anyOf", "oneOf", "allOf"}
        for part in (*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])):
            check(part)

    for tool in tools.values():
        assert tool.title and tool.description and tool.annotations.read_only_hint is not None
        check(tool.input_schema)


def test_tools_can_be_taken_away(rig):
    observer = rig.agent(options=("--desk", DESK, "--tools", "observe"))
    assert set(observer.tools()) == {
        "status",
        "desktop_state",
        "screenshot",
        "elements",
        "read_text",
        "wait_for",
    }
    observer.refused("unsupported", "acquire_desktop")
    rig.set_policy('deny_tools = ["screenshot"]')
    agent = rig.agent()
    assert "screenshot" not in agent.tools() and "screenshot" not in observer.tools()
    agent.refused("unsupported", "screenshot")
    agent.refused("unsupported", "batch", steps=[{"tool": "screenshot"}])
    assert not agent.call("acquire_desktop", screenshot=True).blobs


def test_arguments_are_read_as_models_send_them(rig, agent):
    probe = rig.probe()
    agent.call("key", keys='["a", "b"]', expect=probe.id, hold_ms="1", screenshot=None)
    agent.call("key", keys="c", expect="PROBE")
    region = json.dumps({"x": 0, "y": "0", "width": 50, "height": 50})
    assert (
        agent.call("screenshot", max_width="100")["width"] == 100
        and agent.call("screenshot", region=region).blobs
    )
    assert (
        "Arguments: " in (wrong := agent.refused("invalid_argument", "key", key="d")["detail"])
        and "keys" in wrong
    )
    for tag in ("</parameter>", "</invoke>\n", "</tool_call>"):
        agent.refused("invalid_argument", "type_text", text=f"d{tag}", expect="probe")
    probe.log.wait("key_up", "c")
    assert [it["name"] for it in probe.log.events("key_down")] == ["a", "b", "c"]


def test_a_shell_has_the_same_tools(rig):
    app = rig.form("gtk3")

    def call(*words, **options):
        return rig.cuctl("call", "--desk", DESK, *words, **options)

    assert "type_text: " in (usage := call().stdout) and "auto|keys|paste" in usage
    ref = next(line.split()[0] for line in call("elements").stdout.splitlines() if '"Name"' in line)
    typed = json.loads(call("type_text", "-", input=json.dumps({"element": ref, "text": "Zoë"})).stdout)
    assert typed["verification"]["state"] == "verified" and app.log.state() == {"Name": "Zoë"}
    assert not rig.status()["lease"]["held"]
    for tool, arguments, kind in (
        ("screenshot", "{}", "jpeg"),
        ("acquire_desktop", '{"screenshot": true}', "png"),
    ):
        call(tool, arguments, "--image", str(rig.home / f"shot.{kind}"))
        with Image.open(rig.home / f"shot.{kind}") as image:
            assert (image.size, image.format) == ((1456, 819), kind.upper())
    for words in (
        ("click", "{name: OK}"),
        ("clik",),
        ("click", '{"name": "Nope", "timeout_ms": 0}'),
        ("wait_for", '{"until": "title", "text": "Never", "timeout_ms": 0}'),
        ("type_text", '{"name": "Digits", "text": "a1"}'),
    ):
        done = call(*words, check=False)
        assert done.returncode == 1 and done.stderr.startswith("cuctl: ") and done.stderr.count("\n") == 1


def test_the_demo_passes_its_own_checks(rig):
    done = rig.cuctl("demo", "--picture", str(rig.home / "demo.png"))
    assert done.stdout.count("✓") >= 7 and "demo-" not in rig.cuctl("desk", "list").stdout
    with Image.open(rig.home / "demo.png") as image:
        assert len(image.getcolors(1 << 24)) > 50
