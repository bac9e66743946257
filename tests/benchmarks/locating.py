"""How often, how rightly and how fast `locate` places windows on a real niri, by looking alone.

The truth is read from dots that the windows paint on themselves.
"""

import argparse
import time
from collections import Counter

import numpy as np

from cuctl.protocol.geometry import Rect
from cuctl.workers.capture.locate import locate
from tests.support.looks import LOOKS
from tests.support.sketch import errors
from tests.support.stage import staged, true_corners

COLUMNS = ("layouts", "focused", "visible", "placed", "wrong", "wrong mid-scroll")
SLACK = 1.5  # a pixel, and half of one for reading the dots


def as_captured(frame):
    """The strided view that the capture worker passes."""
    buffer = np.zeros((*frame.shape[:2], 4), np.uint8)
    buffer[::-1, :, 2::-1] = frame
    return buffer[::-1, :, 2::-1]


def check(desktop, frame, still, times):
    output = desktop.outputs["winit"]
    corners = true_corners(frame, output.scale)
    slots = {window.id: int(window.title[1:]) for window in desktop.windows.values()}
    truth = {
        id: Rect(*corners[slot], *desktop.windows[id].size) for id, slot in slots.items() if slot in corners
    }
    frame, start = as_captured(frame), time.perf_counter()
    scene = locate(frame, desktop, output)
    times.append(time.perf_counter() - start)
    scene = scene.settled() if still else scene
    return scene, truth, errors(scene, truth, output, SLACK)


def run(stage, look, seed, count, times):
    tally = Counter()
    with stage.dressed(look):
        for index, slot in enumerate(stage.layouts(f"{seed} {look}", count)):
            stage.still_frame()
            stage.act("FocusWindow", id=stage.windows()[slot]["id"])
            moving = check(stage.desktop(), stage.frame(), False, times)[2]
            if menu := index % 7 == 5:
                stage.tell("menu", name=f"w{slot}")
            frame, desktop = stage.still_frame(), stage.desktop()
            scene, truth, wrong = check(desktop, frame, True, times)
            if menu:
                stage.tell("close", name="menu")
            counts = 1, desktop.focused in scene.placed, len(truth), len(truth.keys() & scene.placed.keys())
            tally.update(dict(zip(COLUMNS, (*counts, len(wrong), len(moving)), strict=True)))
            for error in wrong + moving:
                print(f"{look} {index}: window {error}")
    assert tally["visible"], "no window's dots were found, so nothing was checked"
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", default="1")
    parser.add_argument("--layouts", type=int, default=14, help="in each look")
    parser.add_argument("--looks", nargs="+", default=list(LOOKS), choices=LOOKS)
    options, times = parser.parse_args(), []
    print(f"{'look':14}", *(f"{name:>8}" for name in COLUMNS))
    with staged() as stage:
        for look in options.looks:
            tally = run(stage, look, options.seed, options.layouts, times)
            print(f"{look:14}", *(f"{tally[name]:8}" for name in COLUMNS), flush=True)
    print(
        "locate at 1920x1080: median {:.1f} ms, 95% {:.1f} ms".format(*np.percentile(times, [50, 95]) * 1000)
    )


if __name__ == "__main__":
    main()
