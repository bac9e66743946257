"""The clipboard, as other apps fill it and see it."""

import subprocess
import sys
import time

from .toolkits import APPS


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


def clipboard(rig):
    """By type, as wl-paste sees it."""
    offered = _wl_paste(rig, "--list-types").decode().splitlines()
    kinds = [kind for kind in offered if kind != "SAVE_TARGETS"]  # GTK 3 never answers that one
    return {kind: _wl_paste(rig, "--no-newline", "--type", kind) for kind in kinds}
