"""python -m tests.chaos [--faults N] [--seed N] [--compositor NAME]"""

import argparse
import collections
import itertools
import random
import shutil
import signal
import sys

from tests.support.rig import COMPOSITORS

from .faults import FAULTS
from .round import run

parser = argparse.ArgumentParser(
    description="Faults while agents work, in rounds that each end the compositor."
)
parser.add_argument("--faults", type=int, default=1000, help="at least this many")
parser.add_argument("--seed", type=int, default=1, help="of the first round; each next one has the next")
parser.add_argument("--compositor", choices=COMPOSITORS, default=next(filter(shutil.which, COMPOSITORS)))
options = parser.parse_args()

signal.signal(signal.SIGTERM, signal.default_int_handler)  # the desk must not be left behind
total = collections.Counter()
for seed in itertools.count(options.seed):
    faults = [*FAULTS, *["together"] * 6, *["press stop", "cancel calls", "kill input", "freeze input"] * 2]
    random.Random(seed).shuffle(faults)
    wrong, tally = run(options.compositor, seed, faults)
    total += tally
    print(f"{options.compositor}, seed {seed}: so far {dict(total)}", *wrong[:10], sep="\n  ", flush=True)
    if wrong or total["faults"] >= options.faults:
        sys.exit(bool(wrong))
