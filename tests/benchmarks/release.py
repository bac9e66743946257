"""How soon held input comes up after a crash, and how late a press can go out after a stop, by the app's log."""

import os
import random
import signal
import statistics
import sys
import time

from tests.support.holding import HOLDS
from tests.support.rig import DESK, Rig, wait_until

from .measuring import compositors, head, row

RUNS = 8


def after_a_crash(rig, agent, probe, what, number):
    agent.call("acquire_desktop")
    probe.log.clear()
    worker = rig.worker("input")
    call, up = HOLDS[what](agent, probe)
    began = time.monotonic()
    os.kill(worker, number)
    took = probe.log.wait(*up)["time"] - began
    call.result()
    rig.cuctl("recover", "--desk", DESK, input="yes\n")
    time.sleep(1.2)  # a worker that dies young again and again is restarted later and later
    return took * 1000


def after_a_stop(rig, agent, probe, pause):
    """From the flag to the stamp that the last press was sent with. Negative if that was before the flag."""
    agent.call("acquire_desktop")
    probe.log.clear()
    call = agent.start("type_text", text="ab" * 10_000, expect="probe", via="keys")
    probe.log.wait("key_down")
    time.sleep(pause)
    began = time.monotonic()
    rig.runtime.set_stop()
    reply = call.result()
    assert reply["observed"] == "uncertain", reply
    wait_until(lambda: not os.path.exists(rig.runtime.marker))
    rig.cuctl("resume")
    agent.call("acquire_desktop")
    agent.call("key", keys=["End"], expect="probe")
    probe.log.wait("key_up", "End")
    return (probe.log.events("key_down")[-2]["sent"] - began) * 1000


def main(words):
    head(f"Milliseconds, of {RUNS} runs ({3 * RUNS} of the stop)", "", "", "median", "worst")
    for compositor in compositors(words):
        with Rig(compositor) as rig:
            probe, agent = rig.probe(), rig.agent()
            for number in (signal.SIGKILL, signal.SIGSTOP):
                for what in HOLDS:
                    times = [after_a_crash(rig, agent, probe, what, number) for _ in range(RUNS)]
                    row(
                        compositor,
                        f"{number.name} to the {what} coming up",
                        statistics.median(times),
                        max(times),
                    )
            pauses = random.Random(1)
            times = [after_a_stop(rig, agent, probe, pauses.uniform(0, 0.05)) for _ in range(3 * RUNS)]
            row(compositor, "stop flag to the last press", statistics.median(times), max(times))


if __name__ == "__main__":
    main(sys.argv[1:])
