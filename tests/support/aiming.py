"""Clicks by name on the 10 px buttons of a Stage.

Each click is asked for while the last rearrangement is still in motion. Outcomes:
  hit        one real press, on the button
  hidden     no pointer could reach the button (past the output's edge, or under a floating window),
             and its own action was used
  action     its own action was used although the button was in view
  refused    nothing was sent
  elsewhere  anything else
"""

from collections import Counter

from PIL import Image

from .rig import wait_until
from .stage import shows_button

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


def click_around(stage, agent, look, seed, count, keep=None):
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
