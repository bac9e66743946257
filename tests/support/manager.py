"""A stand-in for systemd's user manager, which runs only on a host that booted with it.

It runs the commands of our real units, and listens on a real notify socket.
"""

import codecs
import configparser
import contextlib
import secrets
import shlex
import socket
import socketserver
import subprocess
import sys
import threading

from cuctl.supervisor import service

from .rig import wait_until

SYSTEMCTL = """#!{python} -IS
import socket, sys
manager = socket.socket(socket.AF_UNIX)
manager.connect({path!r})
manager.sendall(" ".join(sys.argv[1:]).encode() + b"\\n")
sys.exit(int(manager.recv(1)))
"""


def settings(name):
    unit = configparser.ConfigParser(interpolation=None)
    unit.read_string(service.unit_texts()[name])
    return unit["Service"]


def command(line, instance=""):
    words = (word.replace("%i", instance).replace("%%", "%") for word in shlex.split(line.removeprefix(":")))
    return [codecs.escape_decode(word)[0] for word in words]


class Manager:
    """Serves cuctl.service in the owner's session, until the rig's scope ends."""

    def __init__(self, rig, env=None, watchdog_s=30):
        self.unit = settings(service.UNIT)
        self.installed = True
        self.process = None
        self.asked = []  # of systemctl
        self.heard = []  # every field sent since the start
        self._rig = rig
        self._env = rig.env | rig.host_env() | (env or {})
        directory = self._env["XDG_RUNTIME_DIR"]
        self._notify = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self._notify.bind(f"{directory}/notify")
        self._told = {"NOTIFY_SOCKET": f"{directory}/notify", "WATCHDOG_USEC": str(int(watchdog_s * 1e6))}

        systemctl = rig.home / "host" / "systemctl"
        systemctl.write_text(SYSTEMCTL.format(python=sys.executable, path=f"{directory}/manager"))
        systemctl.chmod(0o755)
        self.client_env = {"PATH": f"{directory}:{rig.env['PATH']}"} | (env or {})
        self._server = socketserver.UnixStreamServer(f"{directory}/manager", self._answer)
        threading.Thread(target=self._server.serve_forever, args=[0.02]).start()
        threading.Thread(target=self._listen).start()
        rig.enter(contextlib.closing(self))

    def _answer(self, connection, *_):
        self.asked.append(connection.makefile().readline().strip())
        known = self.installed and self.asked[-1] == f"--user start {service.UNIT}"
        if known and not (self.process and self.process.poll() is None):
            self.start()
        connection.sendall(b"0" if known else b"5")

    def _listen(self):
        with self._notify:
            while said := self._notify.recv(4096):
                self.heard += said.decode().split("\n")

    def start(self):
        """Returns once it says that it is ready."""
        self.heard.clear()
        self._env["INVOCATION_ID"] = secrets.token_hex(16)
        self.process = subprocess.Popen(
            command(self.unit["ExecStart"]), env=self._env | self._told, cwd="/", start_new_session=True
        )
        wait_until(lambda: "READY=1" in self.heard)

    def run_stop_hook(self):
        subprocess.run(command(self.unit["ExecStopPost"]), env=self._env, check=True, timeout=30)

    def close(self):
        self._server.shutdown()
        self._server.server_close()
        if self.process:
            self.process.terminate()
            self.process.wait()
        self._notify.shutdown(socket.SHUT_RD)
