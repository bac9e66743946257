"""A desk with a policy and an audit log of its own, for tests and benchmarks.

with Rig("niri") as rig:
    probe = rig.probe()
    agent = rig.agent()
    agent.call("acquire_desktop")
"""

import contextlib
import json
import os
import shlex
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

import psutil
from anyio.from_thread import start_blocking_portal

from cuctl.protocol.process import Process, environment_of
from cuctl.supervisor.instances import Instance, outside_any_session

from .agent import CUCTL, Agent
from .log import Log
from .owner import Owner
from .toolkits import form, python_app

COMPOSITORS = ("niri", "sway")
DESK = "t"
# What a config for niri starts from.
ANIMATED_NIRI = "hotkey-overlay { skip-at-startup; }\nxwayland-satellite { off; }\n"
STILL_NIRI = ANIMATED_NIRI + "animations { off; }\n"


def wait_until(condition, timeout=30):
    """Returns its first true value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.01)
    return value


@contextlib.contextmanager
def frozen(pid):
    process = Process.of(pid)
    process.kill(signal.SIGSTOP)
    try:
        wait_until(lambda: process.state() == "T")
        yield process
    finally:
        process.kill(signal.SIGCONT)


def scratch_home():
    return Path(tempfile.mkdtemp(prefix="cu", dir="/tmp"))  # short, for the sockets' sake


def processes_in(home):
    """All that still run with that HOME. Each has its name in `info`, since it may end at any moment."""
    return [
        each
        for each in psutil.process_iter(["name"])
        if environment_of(each.pid).get("HOME") == str(home) and Process.of(each.pid).alive()
    ]


def scratch_environment(home):
    """Nothing in it leads to the session, the files or the system bus of whoever runs the tests."""
    (home / "run").mkdir(mode=0o700)
    kept = {
        name: value
        for name, value in outside_any_session().items()
        if not name.startswith(("XDG_", "CUCTL_"))
    }
    return kept | {
        "HOME": str(home),
        "XDG_RUNTIME_DIR": str(home / "run"),
        "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={home}/system-bus",
        "LANG": "C.UTF-8",
        "LC_ALL": "C.UTF-8",
    }


class Rig:
    def __init__(self, compositor, size="1920x1080", config=None, policy="", env=None):
        """`config` is the text of the compositor's config. niri reloads `config_path` when it changes."""
        self.compositor = compositor
        self.home = scratch_home()
        self.env = scratch_environment(self.home) | (env or {})  # outside the desk
        self.directory = self.home / "run" / "cuctl-desks" / DESK
        self.config_path = self.home / "compositor.conf"
        self.policy_path = self.home / ".config" / "cuctl" / "policy.toml"
        self.audit_path = self.home / ".local" / "state" / "cuctl" / "audit.jsonl"
        self.base_policy = policy
        self._options = ["--compositor", compositor, "--size", size]
        if config is not None:
            self.config_path.write_text(config)
            self._options += ["--config", str(self.config_path)]
        self._stack = contextlib.ExitStack()
        self._owner = None
        self._watcher = None

    def __enter__(self):
        with contextlib.ExitStack() as stack:
            stack.callback(shutil.rmtree, self.home, ignore_errors=True)
            self.set_policy(self.base_policy)
            self.cuctl("desk", "start", DESK, *self._options)
            stack.callback(self.cuctl, "desk", "stop", DESK, check=False)
            self.portal = stack.enter_context(start_blocking_portal())
            stack.callback(lambda: self._owner and self._owner.close())
            self.desk_env = self.env | json.loads((self.directory / "desk.json").read_text())["environment"]
            self.instance = Instance(str(self.directory / os.readlink(self.directory / "compositor")))
            self.runtime = self.instance.runtime
            stack.enter_context(self._stack)
            self._watcher = self.agent("watcher")
            self._watcher.call("status")  # answered once every worker is up
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *error):
        self._stack.close()

    @contextlib.contextmanager
    def scope(self, free_lease=True):
        """Afterwards the agents and apps started inside are gone, and policy and flags are as before."""
        outer, self._stack = self._stack, contextlib.ExitStack()
        before = {window["id"] for window in self.windows()}
        try:
            yield self
        finally:
            self._stack.close()
            self._stack = outer
            self.set_policy(self.base_policy)
            wait_until(lambda: not (free_lease and self.status()["lease"]["held"]))
            for path in (self.runtime.stop, self.runtime.marker):
                Path(path).unlink(missing_ok=True)
            for number, pid in self.pids().items():
                if number not in before:
                    with contextlib.suppress(ProcessLookupError):
                        os.kill(pid, signal.SIGKILL)  # launched through a preset
            wait_until(lambda: {window["id"] for window in self.windows()} <= before)

    def enter(self, context):
        return self._stack.enter_context(context)

    def freeze(self, pid):
        """Until the scope ends, at the latest."""
        return self.enter(frozen(pid))

    def cuctl(self, *words, input="", check=True, env=None):
        done = subprocess.run(
            [CUCTL, *words],
            env=self.env | (env or {}),
            input=input,
            capture_output=True,
            text=True,
            timeout=90,
        )
        assert not (check and done.returncode), done.stderr
        return done

    def set_policy(self, text):
        self.policy_path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.policy_path.with_suffix(".draft")
        draft.write_text(text)
        draft.replace(self.policy_path)

    def audit(self):
        return [json.loads(line) for line in self.audit_path.read_text().splitlines()]

    def agent(self, name="test", options=("--desk", DESK), env=None, mode="legacy"):
        agent = Agent(self.portal, self.env | (env or {}), options, name, mode)
        self._stack.callback(agent.close)
        return agent

    def host_agent(self, name="test", env=None):
        """An agent to which this niri is its owner's own session, lock screen and all, and not a desk."""
        return self.agent(name, (), self.host_env() | (env or {}))

    def host_env(self):
        """Leads to this niri through another runtime directory, and so to a supervisor of its own."""
        run = self.home / "host"
        if not run.exists():
            run.mkdir(mode=0o700)
            for name in (Path(self.instance.socket).name, self.desk_env["WAYLAND_DISPLAY"], "bus"):
                (run / name).symlink_to(self.directory / name)
            self._stack.callback(self._end_host, Instance(str(run / Path(self.instance.socket).name)))
        return {"XDG_RUNTIME_DIR": str(run)}

    def _end_host(self, instance):
        for name in os.listdir(instance.runtime.path) if os.path.isdir(instance.runtime.path) else ():
            if name.isdigit():
                supervisor = Process.of(int(name))
                supervisor.kill(signal.SIGTERM)
                wait_until(lambda supervisor=supervisor: not supervisor.alive())
        shutil.rmtree(instance.directory)

    def status(self):
        """Survives a supervisor that was just killed."""
        return wait_until(lambda: (reply := self._watcher.attempt("status")).is_error is False and reply.json)

    def windows(self):
        """As `desktop_state` lists them."""
        reply = wait_until(lambda: not (reply := self._watcher.attempt("desktop_state")).is_error and [reply])
        return reply[0].get("windows", [])

    def supervisor(self):
        return self.status()["supervisor"]["pid"]

    def worker(self, name):
        return self.status()["workers"][name]["pid"]

    def spawn(self, argv, env=None, **options):
        """On the desk. It is killed, with its children, when the scope ends."""
        options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL} | options
        process = subprocess.Popen(argv, env=self.desk_env | (env or {}), start_new_session=True, **options)

        def end():
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

        self._stack.callback(end)
        return process

    def open(self, argv, app_id, env=None, timeout=90):
        """Spawn, and wait for its window. The result has the window's `id` and `app_id`, and the `process`."""
        before = {window["id"] for window in self.windows()}
        process = self.spawn(argv, env)

        def new():
            return [it for it in self.windows() if it["id"] not in before and it.get("app_id") == app_id]

        return SimpleNamespace(id=wait_until(new, timeout)[0]["id"], app_id=app_id, process=process)

    def open_logged(self, app_id, argv):
        """Opens `argv(path of a new log)`, and waits until it is ready. The result also has the `log`."""
        log = Log(self.home / f"{app_id}-{time.monotonic_ns()}.jsonl")
        window = self.open(argv(str(log.path)), app_id)
        window.log = log
        log.wait("ready")
        return window

    def probe(self, app_id="probe", *options):
        """A window that logs all raw input (apps/probe.py)."""
        return self.open_logged(app_id, lambda log: python_app("probe", log, app_id, *options))

    def form(self, toolkit, **options):
        """Opens toolkits.form. The result is its App, with the window's `id` and the `process`."""
        app = self.enter(form(toolkit, self.home, **options))
        window = self.open(app.argv, app.app_id)
        app.id, app.process = window.id, window.process
        app.log.wait("ready")
        return app

    def agents_terminal(self, typed):
        """A foot in which a connected `cuctl serve` runs. The lines typed into it go to the file `typed`."""
        hello = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"})
        answer = self.home / f"answer-{time.monotonic_ns()}"
        answer.touch()
        script = f"(echo '{hello}'; sleep 600) | {shlex.quote(CUCTL)} serve --desk {DESK} > {answer} & cat > {typed}"
        terminal = self.open(["foot", "sh", "-c", script], "foot")
        wait_until(answer.read_text)
        return terminal

    @property
    def owner(self):
        """To niri their input is physical. To a sway desk it is just another keyboard's and pointer's."""
        self._owner = self._owner or Owner(self.portal, str(self.directory / "wayland-sway"))
        return self._owner

    def niri(self, request):
        """Behind cuctl's back: `rig.niri({"Action": {"CenterColumn": {}}})`."""
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(self.instance.socket)
            connection.sendall(json.dumps(request).encode() + b"\n")
            reply = json.loads(connection.makefile().readline())
        assert "Ok" in reply, reply
        return reply["Ok"]

    def sway(self, *words):
        """swaymsg, behind cuctl's back."""
        command = ["swaymsg", "-r", "-s", str(self.directory / "sway.sock"), *words]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)

    def focus(self, window):
        """Behind cuctl's back."""
        if self.compositor == "niri":
            self.niri({"Action": {"FocusWindow": {"id": window}}})
        else:
            self.sway(f"[con_id={window}] focus")
        wait_until(lambda: self.focused() == window)

    def focused(self):
        return next((window["id"] for window in self.windows() if window["focused"]), None)

    def pids(self):
        """Of each window, by its id."""
        if self.compositor == "niri":
            return {window["id"]: window["pid"] for window in self.niri("Windows")["Windows"]}
        nodes, found = [self.sway("-t", "get_tree")], {}
        for node in nodes:
            nodes += node["nodes"] + node["floating_nodes"]
            if "pid" in node:
                found[node["id"]] = node["pid"]
        return found
