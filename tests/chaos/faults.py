"""What goes wrong. Each fault takes the Round, and has passed when it returns."""

import contextlib
import os
import resource
import signal
import subprocess
import sys
import time

import psutil

from cuctl.protocol import marker
from cuctl.protocol.process import Process
from tests.support.rig import DESK, processes_in, wait_until

WORKERS = ("compositor", "input", "atspi", "capture", "audit", "guardian", "clipboard")
VICTIMS = (*WORKERS, "supervisor", "bridge", "app")


def _pids(round):
    status = round.rig.status()
    return {name: each.get("pid") for name, each in status["workers"].items()} | {
        "supervisor": status["supervisor"]["pid"],
        "bridge": round.random.choice(round.agents).bridge(),
        "app": round.app.process.pid,
    }


def _hit(round, kill=(), freeze=()):
    pids = _pids(round)
    killed, frozen = (
        [Process.of(pids[name]) for name in names if pids.get(name)] for names in (kill, freeze)
    )
    # Most often while something is held, where it does the most harm.
    end = time.monotonic() + round.random.choice([0, 1, 1])
    while time.monotonic() < end and not os.path.exists(round.rig.runtime.marker):
        time.sleep(0.002)
    if "app" in kill:
        round.app.killed = time.time()
    for each in frozen:
        each.kill(signal.SIGSTOP)
    for each in killed:
        each.kill()
    if frozen:
        time.sleep(round.random.choice([0.05, 0.2, 0.2, 0.5, 0.5, 0.5, 0.7, 0.7, 1, 4]))
    for each in frozen:
        each.kill(signal.SIGCONT)
    wait_until(lambda: not any(each.alive() for each in killed))


def together(round):
    names = round.random.sample(VICTIMS, round.random.randint(2, 5))
    split = round.random.randint(0, len(names))
    round.history[-1] += f" (kill {names[:split]}, freeze {names[split:]})"
    _hit(round, names[:split], names[split:])


def kill_all_that_could_let_go(round):
    _hit(round, ["guardian", "input", "supervisor"])


def cancel_calls(round):
    for agent in round.agents:
        if agent.pending:
            agent.pending.cancel()


def press_stop(round):
    round.rig.cuctl("stop", "--desk", DESK)
    began = time.monotonic()
    time.sleep(round.random.uniform(0.05, 0.3))
    round.heal()
    wait_until(lambda: not os.path.exists(round.rig.runtime.marker))
    round.stops.append((began, time.monotonic()))
    round.rig.cuctl("resume", "--desk", DESK)


def restart_the_accessibility_bus(round):
    rig = round.rig
    launcher = next(each for each in processes_in(rig.home) if each.info["name"].startswith("at-spi-bus"))
    argv, old = launcher.cmdline(), [Process.of(it.pid) for it in (launcher, *launcher.children())]
    launcher.terminate()
    wait_until(lambda: not any(each.alive() for each in old))
    rig.spawn(argv)
    wait_until(
        lambda: any(
            it.info["name"].startswith("at-spi-bus") and it.children() for it in processes_in(rig.home)
        )
    )
    # GTK joins the bus only when it starts.
    _hit(round, ["app"])
    round.heal()
    wait_until(lambda: not round.observer.attempt("elements", window=round.app.id).is_error)


def drop_the_event_stream(round):
    """A compositor gives up on a reader that has fallen far behind."""
    rig, worker = round.rig, Process.of(round.rig.worker("compositor"))
    worker.kill(signal.SIGSTOP)
    for number in range(100):
        name = f"{number}{'w' * 30_000}" if number < 99 else "last"
        if rig.compositor == "niri":
            rig.niri({"Action": {"SetWorkspaceName": {"name": name}}})
        else:
            rig.sway("rename workspace to", name)
    worker.kill(signal.SIGCONT)
    wait_until(lambda: [it["workspace"] for it in rig.windows()] == ["last"])


def fill_the_audit_disk(round):
    """With a limit on the file's size, which cuts a write short as a full disk does."""
    rig, began = round.rig, time.time()
    worker = psutil.Process(wait_until(lambda: rig.status()["workers"]["audit"].get("pid")))
    worker.rlimit(resource.RLIMIT_FSIZE, (rig.audit_path.stat().st_size + 50, resource.RLIM_INFINITY))
    time.sleep(0.3)
    wait_until(lambda: "too large" in rig.status()["audit"].get("last_error", ""))
    worker.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    round.outages.append((began, time.time()))


def load_both_cores(round):
    rig = round.rig
    before = wait_until(lambda: rig.status()["workers"]["input"].get("pid"))
    with contextlib.ExitStack() as stack:
        for _ in range(4 * os.cpu_count()):
            burner = stack.enter_context(subprocess.Popen([sys.executable, "-S", "-c", "while True: pass"]))
            stack.callback(burner.kill)
        time.sleep(1.5)
    assert rig.worker("input") == before and not marker.abandoned(rig.runtime), (
        "the guardian struck under load"
    )


FAULTS = {
    **{f"kill {name}": lambda round, name=name: _hit(round, kill=[name]) for name in VICTIMS},
    **{f"freeze {name}": lambda round, name=name: _hit(round, freeze=[name]) for name in VICTIMS},
    **{
        fault.__name__.replace("_", " "): fault
        for fault in (
            together, kill_all_that_could_let_go, cancel_calls, press_stop, restart_the_accessibility_bus,
            drop_the_event_stream, fill_the_audit_disk, load_both_cores,
        )
    },
}  # fmt: skip
