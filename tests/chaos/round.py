"""One desk, from its start through a list of faults to the death of its compositor."""

import collections
import contextlib
import json
import os
import random
import time

import psutil

from cuctl.protocol import marker
from tests.support.rig import DESK, Rig, processes_in, wait_until

from . import judging
from .agents import PATIENCE_S, Tokens, Worker
from .faults import FAULTS

AGENTS = 3
SIZE = "1280x720"  # small enough that a screenshot's pixels are the screen's
CORNERS = {"niri": (16, 16), "sway": (0, 0)}
RELEASE_S = 10
DYING_S = 5  # a killed app may not have logged what it was sent in this time


class Round:
    def __init__(self, rig, seed):
        self.rig, self.random = rig, random.Random(seed)
        self.history, self.stops, self.outages, self.unwatched = [], [], [], []
        self.recoveries = 0
        self.app = rig.probe()
        self.logs = [self.app.log]
        self.observer = rig.agent("observer")
        tokens = Tokens()
        self.agents = [Worker(rig, number, seed, tokens) for number in range(AGENTS)]

    def heal(self):
        """As the owner would. All must have come up before `recover`, which would let go by itself."""
        rig = self.rig
        if killed := getattr(self.app, "killed", None):
            wait_until(lambda: not rig.windows())
            self.app = rig.probe()
            self.logs.append(self.app.log)
            self.unwatched.append((killed - DYING_S, time.time()))
        rig.status()
        if marker.abandoned(rig.runtime):
            with contextlib.suppress(AssertionError):
                wait_until(lambda: not judging.still_down(self.app.log.events()), RELEASE_S)
            assert not (down := judging.still_down(self.app.log.events())), f"{down} stayed down"
            rig.cuctl("recover", "--desk", DESK, input="yes\n")
            self.recoveries += 1

    def play(self, faults):
        for agent in self.agents:
            agent.start()
        try:
            for name in faults:
                time.sleep(self.random.uniform(0, 0.3))
                self.history.append(name)
                FAULTS[name](self)
                self.heal()
            # At some moment between two actions, nothing is down; and the agents can still act.
            wait_until(lambda: not judging.still_down(self.app.log.events()), RELEASE_S)
            pressed = len(self.app.log.events("key_up"))
            wait_until(lambda: self.heal() or len(self.app.log.events("key_up")) > pressed)
        finally:
            for agent in self.agents:
                agent.enough.set()
        self.history.append("end the compositor")
        self.unwatched.append((time.time() - DYING_S, time.time() + PATIENCE_S))
        next(each for each in processes_in(self.rig.home) if each.info["name"] == self.rig.compositor).kill()
        for agent in self.agents:
            agent.join(PATIENCE_S)
            assert not agent.is_alive() and not agent.error, f"{agent.error!r} in {agent.calls[-1]}"
        wait_until(lambda: not os.path.exists(self.rig.directory))

    def verdict(self):
        calls = [call for agent in self.agents for call in agent.calls]
        events = [event for log in self.logs for event in log.events()]
        lines = []
        for line in self.rig.audit_path.read_text().splitlines():
            with contextlib.suppress(ValueError):  # cut short by the full disk
                lines.append(json.loads(line))
        corner = CORNERS[self.rig.compositor]
        wrong = [
            *judging.input_arrives_as_reported(calls, events, corner, self.unwatched),
            *judging.nothing_goes_out_after_a_stop(events, self.stops),
            *judging.answers_are_timely_and_audited(calls, lines, self.outages),
        ]
        tally = collections.Counter(
            faults=len(self.history),
            calls=len(calls),
            presses=sum(event["event"] in judging.PAIRS for event in events),
            recoveries=self.recoveries,
        )
        return wrong, tally


def run(compositor, seed, faults):
    """What went wrong, and how much was done."""
    with Rig(compositor, SIZE) as rig:
        round = Round(rig, seed)
        try:
            round.play(faults)
        except AssertionError as error:
            error.add_note(f"seed {seed}, after: {round.history[-4:]}")
            raise
        wrong, tally = round.verdict()
    _, orphans = psutil.wait_procs(processes_in(rig.home), RELEASE_S)
    return wrong + [f"{each} was left behind" for each in orphans if each in processes_in(rig.home)], tally
