"""MCP clients as they come: old, new, odd and broken."""

import os
import signal
import socket
from pathlib import Path

import mcp.client.session
import mcp_types
import pytest
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, KNOWN_PROTOCOL_VERSIONS, LATEST_MODERN_VERSION

from cuctl.supervisor.connecting import MAX_MESSAGE
from tests.support.holding import HOLDS
from tests.support.rig import wait_until
from tests.support.wire import HELLO, body, wire_to

sway = pytest.mark.only("sway")


@sway
@pytest.mark.parametrize("revision", [*KNOWN_PROTOCOL_VERSIONS, "auto"])
def test_the_sdk_works_on_each_revision(rig, monkeypatch, revision):
    if old := revision in HANDSHAKE_PROTOCOL_VERSIONS:
        # The client has no option for offering an older one.
        monkeypatch.setattr(mcp.client.session, "LATEST_HANDSHAKE_VERSION", revision)
    agent = rig.agent("Robot", mode="legacy" if old else revision)
    assert agent.client.protocol_version == (LATEST_MODERN_VERSION if revision == "auto" else revision)
    assert "click" in agent.tools()
    agent.refused("lease_required", "clipboard_read")
    assert agent.call("acquire_desktop", screenshot=True).image.size == (1456, 819)
    assert agent.call("status")["lease"]["client"] == "Robot"


@sway
def test_initialize_may_follow_discover(rig):
    wire = wire_to(rig, hello=False)
    meta = {
        mcp_types.PROTOCOL_VERSION_META_KEY: LATEST_MODERN_VERSION,
        mcp_types.CLIENT_INFO_META_KEY: HELLO["clientInfo"],
        mcp_types.CLIENT_CAPABILITIES_META_KEY: {},
    }
    assert (
        LATEST_MODERN_VERSION in wire.ask("server/discover", {"_meta": meta})["result"]["supportedVersions"]
    )
    assert wire.ask("initialize", HELLO)["result"]["protocolVersion"] == HELLO["protocolVersion"]
    assert wire.call("acquire_desktop")["lease"] == "acquired"


@sway
def test_a_cancelled_call_lets_go_and_gets_no_answer(rig):
    probe, wire = rig.probe(), wire_to(rig)
    wire.call("acquire_desktop")
    number, up = HOLDS["key"](wire, probe)
    wire.notify("notifications/cancelled", {"requestId": number})
    probe.log.wait(*up, timeout=8)
    assert wire.call("key", keys=["x"], expect="probe")["accepted"]
    assert [entry["outcome"] for entry in rig.audit()[-2:]] == ["cancelled", "sent"]


@sway
def test_a_supervisor_that_dies_fails_the_call_in_flight_and_no_other(rig):
    wire, modern = wire_to(rig), rig.agent(mode="auto")
    number = wire.start("wait_for", until="window", window="none-such", timeout_ms=30_000)
    waiting = modern.start("wait_for", until="window", window="none-such", timeout_ms=30_000)
    modern.call("status")
    old = wire.call("status")["supervisor"]["pid"]
    os.kill(old, signal.SIGKILL)
    lost = wire.read()
    assert lost["id"] == number and lost["result"]["isError"] and body(lost)["error"] == "supervisor_lost"
    assert waiting.result()["error"] == "supervisor_lost"
    # Both start a supervisor at once, and one of those serves both.
    asking = modern.start("status")
    assert wire.call("acquire_desktop")["lease"] == "acquired"
    status = wire.call("status")
    assert status["lease"]["client"] == "wire", "the handshake was replayed"
    assert asking.result()["supervisor"]["pid"] == status["supervisor"]["pid"] != old


@pytest.mark.only("niri")
def test_with_no_session_or_two_each_call_explains_until_there_is_one(rig):
    run = Path(rig.host_env()["XDG_RUNTIME_DIR"])
    real, other = run / Path(rig.instance.socket).name, run / f"niri.wayland-9.{os.getpid()}.sock"
    other.touch()
    among_two = rig.host_agent()
    detail = among_two.refused("niri_unavailable", "screenshot")["detail"]
    assert str(real) in detail and str(other) in detail and "NIRI_SOCKET" in detail
    other.unlink()
    real.rename(run / "away")
    with_none = rig.host_agent()
    assert "click" in with_none.tools()
    assert "--desk" in with_none.refused("niri_unavailable", "status")["detail"]
    assert "--desk" in among_two.refused("niri_unavailable", "status")["detail"]
    (run / "away").rename(real)
    for agent in (with_none, among_two):
        assert agent.call("status")["compositor"]["name"] == "niri"


def frame(arguments):
    return (
        b'{"jsonrpc":"2.0","id":"bad","method":"tools/call","params":{"name":"key","arguments":%s}}'
        % arguments
    )


@sway
def test_a_bad_message_is_refused_and_the_talk_goes_on(rig, agent):
    wire, before = wire_to(rig), agent.call("status")["supervisor"]["pid"]
    for line, answered_to in [
        (b"not json", None),
        (b"\xff\xfe\0", None),
        (b"[]", None),
        (b'{"jsonrpc":"2.0","id":"bad"}', "bad"),
        (b'{"jsonrpc":"2.0","id":"bad","method":7}', "bad"),
        (b'{"jsonrpc":"2.0","id":"bad","method":"no/such"}', "bad"),
        (b'{"jsonrpc":"2.0","id":"bad","method":"tools/call","params":{}}', "bad"),
        (frame(b'{"text":"\\ud800"}'), "bad"),
        (frame(b'{"keys":%s}' % (b"[" * 500 + b"]" * 500)), "bad"),
        (frame(b'{"keys":%s}' % (b"[" * 100_000 + b"]" * 100_000)), "bad"),
        (frame(b'{"keys":[%s1]}' % (b"[]," * 1_000_000)), "bad"),
        (frame(b'{"text":"%s"}' % (b"x" * MAX_MESSAGE)), "bad"),
    ]:
        wire.write(line)
        answer = wire.read()
        assert answer["id"] == answered_to and answer["error"]["message"], line[:100]
        assert wire.ask("ping", {})["result"] == {}
    assert wire.call("key", keys=["x"], expect=",[{" * 300_000)["error"] == "lease_required", (
        "text is no nesting"
    )
    assert "50,000 values" in wire.call("key", keys=str([[]] * 50_000), expect="none")["detail"]
    status = agent.call("status")
    assert status["lease"]["yours"] and status["supervisor"]["pid"] == before


@sway
@pytest.mark.parametrize(
    "sent",
    [b"hello\n", b'{"for":"what"}\n', b"[" * 100_000 + b"\n", b'{"for":"mcp"}\n' + b"x" * (MAX_MESSAGE + 2)],
    ids=["no json", "no purpose", "nested", "too long"],
)
def test_without_a_bridge_a_bad_peer_is_dropped(rig, agent, sent):
    with socket.socket(socket.AF_UNIX) as peer:
        peer.settimeout(8)
        peer.connect(rig.runtime.socket)
        peer.sendall(sent)
        peer.makefile().read()
    assert agent.call("status")["lease"]["yours"]


@sway
def test_a_client_that_stops_reading_loses_its_lease_and_holds_nobody_up(rig):
    deaf, other = wire_to(rig), rig.agent()
    deaf.call("acquire_desktop")
    for _ in range(100):
        deaf.send("tools/list", {})
    assert other.call("screenshot").blobs and other.call("status")["lease"]["client"] == "wire"
    wait_until(lambda: not Path(rig.runtime.lease).read_text())
    other.call("acquire_desktop")
