"""Typing against wtype: from the call until the app's own log holds the text and the call has returned."""

import math
import random
import shutil
import statistics
import string
import subprocess
import time

from tests.support.rig import COMPOSITORS, Rig

RUNS = 7


def text_of(length, seed):
    alphabet = string.ascii_letters + string.digits + "      ,.!?"
    characters = random.Random(seed).choices(alphabet, k=length)
    if length > 100:
        characters[79::80] = "\n" * (length // 80)
    return "".join(characters)


def measure(compositor):
    with Rig(compositor) as rig:
        form, agent = rig.form("gtk3"), rig.agent()
        agent.call("acquire_desktop")

        def ours(text):
            reply = agent.call("type_text", text=text, expect=form.id)
            assert reply["verification"]["state"] == "verified", reply

        def wtype(text):
            return subprocess.run(["wtype", "--", text], env=rig.desk_env, capture_output=True).stderr

        def timed(send, text):
            agent.call("type_text", name="Notes", text="", replace=True)
            form.log.clear()
            began = time.perf_counter()
            if send(text):
                return math.nan
            took = time.perf_counter() - began
            if form.log.state().get("Notes") != text:
                form.log.wait("change", "Notes", text)
                took = time.perf_counter() - began
            return took * 1000

        runs = [
            (
                timed(ours, text_of(100, seed)),
                timed(wtype, text_of(100, seed)),
                timed(ours, text_of(10_000, seed)),
            )
            for seed in range(RUNS)
        ]
    return map(statistics.median, zip(*runs, strict=True))


def main():
    print(f"median of {RUNS}, ms, into GTK 3; cuctl through the bridge with guards and read-back")
    print(f"{'':6}{'cuctl 100':>11}{'wtype 100':>11}{'ratio':>7}{'cuctl 10,000':>14}")
    for compositor in filter(shutil.which, COMPOSITORS):
        short, theirs, long = measure(compositor)
        print(f"{compositor:6}{short:11.0f}{theirs:11.0f}{short / theirs:7.2f}{long:14.0f}")
        if math.isnan(theirs):
            print("      wtype typed nothing: the compositor rejected its keymap")


if __name__ == "__main__":
    main()
