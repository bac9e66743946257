"""The task suite, again and again: `python -m tests.benchmarks.tasks [RUNS] [WORD OF A TASK'S NAME…]`."""

import math
import statistics
import sys
import traceback

from tests.support.rig import Rig
from tests.support.tasks import TASKS, perform

from .measuring import compositors, head, row


def tokens(script):
    """An estimate: four bytes of text, or a patch of 28x28 pixels, make one."""
    images = [reply.image for reply in script.replies if reply.blobs]
    patches = sum(math.ceil(image.width / 28) * math.ceil(image.height / 28) for image in images)
    return patches + sum(len(reply.text.encode()) for reply in script.replies) // 4


def main(words):
    runs, compositor = next((int(word) for word in words if word.isdigit()), 20), compositors(words)[0]
    chosen = [name for name in TASKS if set(name.split()) & set(words)] or TASKS
    title = f"On {compositor}. The clients are scripts, not models; time is that inside calls; medians."
    head(title, "Task", "Passed", "Calls", "Result tokens", "Seconds")
    failed = False
    with Rig(compositor) as rig:
        for name in (name for name in chosen if TASKS[name].only in (None, compositor)):
            passed = []
            for _ in range(runs):
                try:
                    passed.append(perform(rig, TASKS[name]))
                except AssertionError:
                    failed = True
                    traceback.print_exc()
            figures = [(len(each.replies), tokens(each), each.seconds) for each in passed]
            row(name, f"{len(passed)} of {runs}", *map(statistics.median_high, zip(*figures, strict=True)))
    return failed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
