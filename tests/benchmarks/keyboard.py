"""Typing against wtype: from the call until the app's own log holds the text and the call has returned."""

import random
import string
import subprocess
import sys

from tests.support.rig import Rig

from .measuring import compositors, head, in_turns, row

RUNS = 7


def text_of(length, dice):
    characters = dice.choices(string.ascii_letters + string.digits + "      ,.!?", k=length)
    if length > 100:
        characters[79::80] = "\n" * (length // 80)
    return "".join(characters)


def measure(rig):
    form, agent, dice = rig.form("gtk3"), rig.agent(), random.Random(1)

    def clear():
        agent.call("type_text", name="Notes", text="", replace=True)
        form.log.clear()

    def ours(text):
        reply = agent.call("type_text", text=text, expect=form.id)
        assert reply["verification"]["state"] == "verified", reply

    def wtype(text):
        return subprocess.run(["wtype", "--", text], env=rig.desk_env, capture_output=True).stderr

    def typing(send, length):
        texts = [text_of(length, dice) for _ in range(RUNS + 1)]

        def work():
            send(text := texts.pop())
            form.log.wait("change", "Notes", text)
            return clear

        return work

    agent.call("acquire_desktop")
    clear()
    rejected = wtype("a")  # niri rejects its keymap
    clear()
    works = [typing(ours, 100), typing(ours, 10_000), *([] if rejected else [typing(wtype, 100)])]
    short, long, *theirs = in_turns(works, RUNS)
    return short, long, *((theirs[0], theirs[0] / short) if theirs else ("typed nothing", ""))


def main(words):
    title = f"Milliseconds into GTK 3, medians of {RUNS}; cuctl through the bridge, with guards and read-back"
    head(title, "", "cuctl, 100 characters", "cuctl, 10,000", "wtype, 100", "Times as fast")
    for compositor in compositors(words):
        with Rig(compositor) as rig:
            row(compositor, *measure(rig))


if __name__ == "__main__":
    main(sys.argv[1:])
