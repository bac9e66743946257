"""A worker's death costs its own calls, and nothing else."""

import os
import signal
import socket
import stat
import subprocess
from pathlib import Path

import psutil
import pytest
import zmq

from cuctl.protocol.messages import Header, Hello, pack
from cuctl.protocol.process import Process
from tests.support.rig import DESK, wait_until
from tests.support.toolkits import SYSTEM_PYTHON

# A call that needs each worker, and one that does not.
CALLS = {
    "compositor": ("desktop_state", {}),
    "input": ("key", {"keys": ["a"], "expect": "probe"}),
    "atspi": ("elements", {}),
    "capture": ("screenshot", {}),
}


def has_unread_request(pid):
    """The columns of `ss` are: kind, state, unread bytes, unsent bytes, path, inode, peer's path, peer's inode."""
    listed = subprocess.run(["ss", "-xpH"], capture_output=True, text=True, check=True).stdout
    rows = [line.split() for line in listed.splitlines()]
    channels = {row[7] for row in rows if row[4].endswith("/workers")}
    return any(row[5] in channels and f"pid={pid}," in row[-1] and int(row[2]) for row in rows)


@pytest.mark.parametrize("name", CALLS)
def test_a_killed_worker_fails_its_own_call_and_the_next_works(rig, agent, name):
    rig.probe()
    tool, arguments = CALLS[name]
    before, bystander = rig.status()["workers"], rig.agent()
    worker = rig.freeze(before[name]["pid"])
    call = agent.start(tool, **arguments)
    wait_until(lambda: has_unread_request(worker.pid))
    if name != "compositor":
        bystander.call("desktop_state")
    worker.kill()
    assert call.result()["error"] == "worker_lost"
    agent.call(tool, **arguments)
    after = rig.status()
    assert {each for each in before if after["workers"][each] != before[each]} == {name}
    assert after["workers"][name]["restarts"] == before[name]["restarts"] + 1
    assert (after["input_dirty"], after["lease"]["held"]) == (False, True)


@pytest.mark.parametrize("name", ["audit", "guardian"])
def test_no_call_and_no_audit_line_is_lost_with(rig, agent, name):
    probe, lines = rig.probe(), len([it for it in rig.audit() if it["tool"] == "key"])
    for key in "abc":
        worker = Process.of(rig.worker(name))
        worker.kill()
        wait_until(lambda worker=worker: name == "audit" or not worker.alive())
        agent.call("key", keys=[key], expect="probe")
        probe.log.wait("key_up", key)
    assert len([it for it in rig.audit() if it["tool"] == "key"]) == lines + 3


@pytest.mark.only("sway")
@pytest.mark.parametrize("name", ["compositor", "audit", "guardian"])
def test_a_frozen_worker_is_replaced(rig, agent, name):
    worker = rig.freeze(rig.worker(name))
    reply = agent.attempt("desktop_state")
    assert reply.get("error") == ("worker_lost" if name == "compositor" else None)
    wait_until(lambda: not worker.alive())
    agent.call("desktop_state")
    wait_until(lambda: [it["tool"] for it in rig.audit()[-2:]] == ["desktop_state"] * 2)


@pytest.mark.only("sway")
def test_a_hello_without_the_token_is_ignored(rig):
    before = rig.status()
    with zmq.Context() as context, context.socket(zmq.DEALER) as impostor:
        impostor.routing_id = b"0" * 32
        impostor.connect(f"ipc://{rig.runtime.path}/{before['supervisor']['pid']}/workers")
        impostor.send_multipart(pack(Header(kind="hello"), Hello(capabilities=["forged"])))
    # Leaving the context has delivered it.
    assert rig.status()["capabilities"] == rig.status()["capabilities"] == before["capabilities"]


@pytest.mark.only("sway")
def test_sockets_are_private_and_local(rig, agent):
    assert stat.S_IMODE(os.stat(rig.runtime.path).st_mode) == 0o700
    supervisor = psutil.Process(rig.status()["supervisor"]["pid"])
    sockets = [
        each
        for process in (supervisor, *supervisor.children(True))
        for each in process.net_connections("all")
    ]
    assert {each.family for each in sockets} == {socket.AF_UNIX}
    for path in {each.laddr for each in sockets if each.laddr}:
        assert stat.S_IMODE(Path(path).parent.stat().st_mode) == 0o700, path


@pytest.mark.only("sway")
@pytest.mark.skipif(os.getuid() != 0, reason="only root can act as another user")
def test_another_user_is_turned_away_even_with_a_way_to_the_socket(rig):
    """The child enters the directory as root, and the socket is opened up, so only the uid check is left."""
    mode = os.stat(rig.runtime.socket).st_mode
    code = """import socket; s = socket.socket(socket.AF_UNIX); s.connect('supervisor'); print('connected')
try: s.sendall(b'{"for":"status"}\\n'); print(s.recv(99))
except ConnectionError: print(b'')"""
    try:
        os.chmod(rig.runtime.socket, 0o777)
        os.chmod(rig.runtime.path, 0o711)
        done = subprocess.run(
            [SYSTEM_PYTHON, "-Ic", code], cwd=rig.runtime.path, user=65534, capture_output=True
        )
    finally:
        os.chmod(rig.runtime.path, 0o700)
        os.chmod(rig.runtime.socket, mode)
    assert done.stdout == b"connected\nb''\n"


@pytest.mark.only("sway")
def test_a_supervisor_that_is_told_to_end_lets_go_first(rig, agent):
    probe, supervisor = rig.probe(), Process.of(rig.status()["supervisor"]["pid"])
    agent.start("key", keys=["F5"], expect="probe", hold_ms=10_000)
    probe.log.wait("key_down", "F5")
    supervisor.kill(signal.SIGTERM)
    wait_until(lambda: not supervisor.alive())
    assert "may act" in rig.cuctl("status", "--desk", DESK).stdout
    probe.log.wait("key_up", "F5")
