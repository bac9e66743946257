"""Clicks by name on 10 px buttons, in random layouts of a real, animated niri, judged by the app's own log.

Each click is asked for while the last rearrangement is still in motion. Outcomes:
  hit        one real press, on the button
  hidden     no pointer could reach the button (past the output's edge, or under a floating window),
             and its own action was used
  action     its own action was used although the button was in view
  refused    nothing was sent
  elsewhere  anything else
"""

import argparse
import time
from collections import Counter
from pathlib import Path

from PIL import Image

from tests.support.looks import LOOKS
from tests.support.rig import wait_until
from tests.support.stage import shows_button, staged

OUTCOMES = ("hit", "hidden", "action", "refused", "elsewhere")


def click(stage, agent, slot):
    name, log = f"w{slot}", stage.log
    log.clear()
    reply = agent.attempt("click", name="Target", window=str(stage.windows()[slot]["id"]))
    if not reply.is_error:
        try:
            wait_until(log.clicks, 5)
        except AssertionError:
            return "elsewhere", reply
    presses = [(it["name"], it["value"]) for it in log.events("press")]
    if reply.is_error:
        return "elsewhere" if presses or log.clicks() else "refused", reply
    if log.clicks() != [name] or presses not in ([], [(name, True)]):
        return "elsewhere", reply
    if presses:
        return "hit", reply
    return "action" if shows_button(stage.still_frame(), slot, stage.look.scale) else "hidden", reply


def run(stage, agent, look, seed, count, keep=None):
    tally = Counter()
    with stage.dressed(look):
        for index, slot in enumerate(stage.layouts(f"{seed} {look}", count)):
            outcome, reply = click(stage, agent, slot)
            tally[outcome] += 1
            if outcome != "hit":
                print(f"{look} {index}: {outcome}: {reply.get('why') or reply}")
                if keep:
                    Image.fromarray(stage.still_frame()).save(keep / f"{seed} {look} {index}.png")
                    (keep / f"{seed} {look} {index}.json").write_text(stage.desktop().model_dump_json())
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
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
            total += (tally := run(stage, agent, look, options.seed, options.layouts, options.keep))
            print(f"{look:14}", *(f"{tally[name]:9}" for name in OUTCOMES), flush=True)
    print(f"{'all':14}", *(f"{total[name]:9}" for name in OUTCOMES))
    share = total["hit"] / (total.total() - total["hidden"])
    print(f"{share:.1%} of the buttons in view were hit, in {time.monotonic() - start:.0f} s")
    raise SystemExit(share < 0.99 or total["elsewhere"] > 0)


if __name__ == "__main__":
    main()
