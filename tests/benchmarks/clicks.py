"""Clicks by name on 10 px buttons, in random layouts of a real, animated niri, judged by the app's own log.

tests/support/aiming.py explains the outcomes.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

from tests.support.aiming import OUTCOMES, click_around
from tests.support.looks import LOOKS
from tests.support.stage import staged


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", default="1")
    parser.add_argument("--layouts", type=int, default=28, help="in each look")
    parser.add_argument("--looks", nargs="+", default=list(LOOKS), choices=LOOKS)
    parser.add_argument("--size", default="1440x900")
    parser.add_argument("--keep", type=Path, help="a folder for the frame and the layout of each miss")
    options, total, start = parser.parse_args(), Counter(), time.monotonic()
    print(f"{'look':14}", *(f"{name:>9}" for name in OUTCOMES))
    with staged(options.size) as stage:
        agent = stage.rig.agent()
        agent.call("acquire_desktop")
        for look in options.looks:
            total += (tally := click_around(stage, agent, look, options.seed, options.layouts, options.keep))
            print(f"{look:14}", *(f"{tally[name]:9}" for name in OUTCOMES), flush=True)
    print(f"{'all':14}", *(f"{total[name]:9}" for name in OUTCOMES))
    share = total["hit"] / (total.total() - total["hidden"])
    print(f"{share:.1%} of the buttons in view were hit, in {time.monotonic() - start:.0f} s")
    raise SystemExit(share < 0.99 or total["elsewhere"] > 0)


if __name__ == "__main__":
    main()
