"""Apps to type into, each with a log of what it received."""

import contextlib
import os
import signal
import subprocess
import sys
import time

from cuctl.workers.wayland.connection import Connection

from .toolkits import APPS, SYSTEM_PYTHON, Log


def _logged(rig, app_id, argv):
    log = Log(rig.home / f"{app_id}-{time.monotonic_ns()}.jsonl")
    window = rig.open(argv(str(log.path)), app_id)
    window.log = log
    log.wait("ready")
    return window


def open_terminal(rig, mode="bracketed"):
    """foot around apps/terminal_reader.py."""
    reader = [sys.executable, str(APPS / "terminal_reader.py")]
    return _logged(rig, f"reader-{mode}", lambda log: ["foot", f"--app-id=reader-{mode}", *reader, log, mode])


def open_editor(rig):
    """One text field, named Text, in an app that is off the accessibility bus."""
    return _logged(rig, "editor", lambda log: [SYSTEM_PYTHON, "-B", str(APPS / "editor.py"), log])


@contextlib.contextmanager
def suspended(window):
    os.kill(window.process.pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(window.process.pid, signal.SIGCONT)


def copy(rig, contents):
    """As the owner would, from an app that stays. Returns that app's process."""
    directory = rig.home / f"copy-{time.monotonic_ns()}"
    directory.mkdir()
    for kind, data in contents.items():
        (directory / kind.replace("/", "%")).write_bytes(data)
    process = rig.spawn([sys.executable, str(APPS / "copier.py"), directory], stdout=subprocess.PIPE)
    with process.stdout:
        assert process.stdout.readline() == b"copied\n"
    return process


def _wl_paste(rig, *options):
    return subprocess.run(["wl-paste", *options], env=rig.desk_env, capture_output=True, timeout=30).stdout


def clipboard_types(rig):
    return _wl_paste(rig, "--list-types").decode().splitlines()


def clipboard(rig):
    """By type, as wl-paste sees it."""
    kinds = [kind for kind in clipboard_types(rig) if kind != "SAVE_TARGETS"]  # GTK 3 never answers that one
    return {kind: _wl_paste(rig, "--no-newline", "--type", kind) for kind in kinds}


@contextlib.contextmanager
def input_method(rig):
    """The owner's input method. Yields a function that says whether it has been dismissed."""
    events = []

    async def start():
        display = os.path.join(rig.desk_env["XDG_RUNTIME_DIR"], rig.desk_env["WAYLAND_DISPLAY"])
        connection = await Connection.open(display, lost=lambda: None)
        manager = connection.bind("zwp_input_method_manager_v2")
        method = manager.get_input_method(connection.seat)
        method.dispatcher["unavailable"] = events.append
        await connection.sync()
        return connection, manager, method

    connection, *_kept = rig.portal.call(start)
    try:
        yield lambda: rig.portal.call(connection.sync) or bool(events)
    finally:
        rig.portal.call(connection.close)
