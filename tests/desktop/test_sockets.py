"""Who can reach the supervisor's sockets."""

import os
import socket
import stat
import subprocess
from pathlib import Path

import psutil
import pytest
import zmq

from cuctl.protocol.messages import Header, Hello, pack
from tests.support.toolkits import SYSTEM_PYTHON

pytestmark = pytest.mark.only("sway")


def test_a_hello_without_the_token_is_ignored(rig):
    before = rig.status()
    with zmq.Context() as context, context.socket(zmq.DEALER) as impostor:
        impostor.routing_id = b"0" * 32
        impostor.connect(f"ipc://{rig.runtime.path}/{before['supervisor']['pid']}/workers")
        impostor.send_multipart(pack(Header(kind="hello"), Hello(capabilities=["forged"])))
    # Leaving the context has delivered it.
    assert rig.status()["capabilities"] == rig.status()["capabilities"] == before["capabilities"]


def test_sockets_are_private_and_local(rig, agent):
    assert stat.S_IMODE(os.stat(rig.runtime.path).st_mode) == 0o700
    supervisor = psutil.Process(rig.supervisor())
    sockets = [
        each
        for process in (supervisor, *supervisor.children(True))
        for each in process.net_connections("all")
    ]
    assert {each.family for each in sockets} == {socket.AF_UNIX}
    for path in {each.laddr for each in sockets if each.laddr}:
        assert stat.S_IMODE(Path(path).parent.stat().st_mode) == 0o700, path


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
