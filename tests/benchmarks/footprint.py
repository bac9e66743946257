"""Memory, file descriptors and idle CPU, and how they and the time grow with the job.

`python -m tests.benchmarks.footprint soak` makes 100,000 calls and 1,000 connects instead.
"""

import functools
import random
import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from cuctl.protocol import memory
from tests.support.rig import Rig, wait_until
from tests.support.toolkits import SYSTEM_PYTHON

from .measuring import Client, compositors, fresh_text, head, in_turns, row, timed

IDLE_S = 20
WINDOWS = """import gi, sys; gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
for number in range(int(sys.argv[1])): Gtk.Window(title=f"Window {number}", child=Gtk.Button(label="OK")).show_all()
Gtk.main()"""


def server(rig):
    supervisor = psutil.Process(rig.status()["supervisor"]["pid"])
    return [supervisor, *supervisor.children(recursive=True)]


def megabytes(processes):
    return sum(each.memory_full_info().pss for each in processes) / 1e6


def allocated(processes):
    """Megabytes of PSS without mapped files, whose share moves with whatever else runs on the machine."""
    rollups = (Path(f"/proc/{each.pid}/smaps_rollup").read_text() for each in processes)
    return sum(int(re.search(r"Pss_Anon: +(\d+)", each)[1]) for each in rollups) * 1024 / 1e6


def mixed_call(wire, window, choices):
    """Cheap calls more often than dear ones, so that 100,000 take minutes."""
    calls = [
        (40, "desktop_state", {}),
        (20, "elements", {}),
        (10, "status", {}),
        (10, "focus", {"window": window}),
        (8, "wait_for", {"until": "window", "window": window}),
        (6, "no_such_tool", {}),
        (3, "read_text", {}),
        (1, "set_element_text", {"name": "Email", "text": str(choices.random())}),
        (0.5, "key", {"keys": ["End"], "expect": window}),
        (0.4, "type_text", {"name": "Notes", "text": f"{choices.random()}\n", "replace": True}),
        (0.4, "click", {"name": "Submit"}),
        (0.4, "screenshot", {}),
    ]
    [(_, tool, arguments)] = choices.choices(calls, [weight for weight, *_ in calls])
    result = wire.attempt(tool, **arguments)
    assert bool(result.get("isError")) == (tool == "no_such_tool"), result


def used(rig):
    """An agent with the lease, once every kind of call has been made."""
    window, wire, choices = rig.form("gtk3").id, Client(rig.env), random.Random(1)
    wire.call("acquire_desktop")
    for _ in range(1500):
        mixed_call(wire, window, choices)
    return wire, lambda: mixed_call(wire, window, choices)


def soak(rig):
    wire, call = used(rig)
    head("Supervisor and workers", "Calls", "Connects", "PSS, MB", "Without files", "File descriptors")
    for part in range(11):
        for number in range(10_000 * bool(part)):
            call()
            if number % 100 == 0:
                other = Client(rig.env)
                other.call("desktop_state")
                other.close()
        wait_until(lambda: rig.status()["supervisor"]["clients"] == 2)
        time.sleep(memory.IDLE_S + 1)
        processes = server(rig)
        descriptors = sum(each.num_fds() for each in processes)
        row(10_000 * part, 100 * part, megabytes(processes), allocated(processes), descriptors)
    wire.close()


def at_rest(rig):
    wire, _ = used(rig)
    wire.call("release_desktop")
    bridge = psutil.Process(wire.process.pid)
    processes = [*server(rig), bridge]

    def seconds():
        return sum(sum(each.cpu_times()[:2]) for each in processes)

    before, at_once = seconds(), megabytes(processes)
    time.sleep(IDLE_S)
    head("After use", "", "")
    row("PSS of all processes, one bridge included, at once, MB", at_once)
    row("The same after the wait, MB", megabytes(processes))
    row("Of that, the supervisor", megabytes(processes[:1]))
    row("PSS of a bridge, MB", megabytes([bridge]))
    row(f"CPU over {IDLE_S} s with no lease, %", f"{(seconds() - before) / IDLE_S * 100:.2f}")
    wire.close()


def look_at_once(wires):
    with ThreadPoolExecutor(len(wires)) as pool:
        list(pool.map(lambda wire: [wire.call("desktop_state") for _ in range(20)], wires))


def type_anew(wire, size):
    result = wire.call("type_text", name="Notes", replace=True, text=fresh_text(size))
    assert '"verified"' in result["content"][0]["text"]


def growth(rig):
    head("Ten times the job", "", "Milliseconds", "PSS of the server, MB")
    for count in (20, 200):
        with rig.scope():
            rig.spawn([SYSTEM_PYTHON, "-c", WINDOWS, str(count)])
            wait_until(lambda count=count: len(rig.windows()) == count, 120)
            wire = Client(rig.env)
            wire.call("acquire_desktop")
            for tool, arguments in (("desktop_state", {}), ("click", {"name": "OK"})):
                [took] = in_turns([functools.partial(wire.call, tool, **arguments)], 7)
                row(f"`{tool}` among {count} windows", took, megabytes(server(rig)))
            wire.close()
    wire = Client(rig.env)
    for rows in (2000, 20_000):
        with rig.scope():
            rig.form("gtk3", rows=rows)
            [took] = in_turns([functools.partial(wire.call, "elements")], 7)
            row(f"`elements` of a list of {rows:,} rows", took, megabytes(server(rig)))
    with rig.scope():
        rig.form("gtk3")
        wire.call("acquire_desktop")
        for size in ((1 << 20) // 10, 1 << 20):
            [took] = in_turns([functools.partial(type_anew, wire, size)], 7)
            row(f"`type_text` of {size:,} characters", took, megabytes(server(rig)))
        wire.close()
    for count in (5, 50):
        wires = [Client(rig.env) for _ in range(count)]
        took = timed(functools.partial(look_at_once, wires))
        row(f"{count} agents, 20 looks each at once", took, megabytes(server(rig)))
        for wire in wires:
            wire.close()


def main(words):
    for measure in [soak] if "soak" in words else [at_rest, growth]:
        with Rig(compositors(words)[0]) as rig:
            measure(rig)


if __name__ == "__main__":
    main(sys.argv[1:])
