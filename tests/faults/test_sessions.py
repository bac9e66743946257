"""Random histories of three sessions on two real supervisors, judged by what the app received."""

import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from cuctl.protocol import marker
from cuctl.protocol.process import Process
from tests.support.owner import F5
from tests.support.rig import DESK, wait_until

WHO = st.sampled_from([0, 1, 2])
PRIVATE = 2  # this session has a supervisor of its own


class Sessions(RuleBasedStateMachine):
    def __init__(self, rig, probe, agents):
        super().__init__()
        self.rig, self.probe, self.agents = rig, probe, agents
        self.holder = self.held = None
        self.stopped = self.dirty = False
        self.taps = len(probe.log.events("key_down", "F6"))

    def refusal(self):
        return "stopped" if self.stopped else "recovery_required" if self.dirty else None

    def key_is_down(self):
        events = self.probe.log.events(name="F5")
        return bool(events) and events[-1]["event"] == "key_down"

    def let_go(self):
        wait_until(lambda: not self.key_is_down(), 8)
        if not self.dirty:
            wait_until(lambda: not os.path.exists(self.rig.runtime.marker))
        self.held = None

    @rule(who=WHO)
    def acquire(self, who):
        if self.held and who == self.holder:
            return  # it would only queue behind its own call
        expected = self.refusal() or ("lease_held" if self.holder not in (None, who) else None)
        assert self.agents[who].attempt("acquire_desktop").get("error") == expected
        if expected is None:
            self.holder = who

    @rule(who=WHO)
    def tap(self, who):
        if self.held and who == self.holder:
            return
        expected = self.refusal() or (None if who == self.holder else "lease_required")
        assert self.agents[who].attempt("key", keys=["F6"], expect="probe").get("error") == expected
        self.taps += expected is None
        wait_until(lambda: len(self.probe.log.events("key_up", "F6")) >= self.taps)

    @rule(who=WHO)
    def acquire_and_tap(self, who):
        self.acquire(who)
        self.tap(who)

    @precondition(lambda self: not self.held and not self.refusal())
    @rule(who=WHO)
    def hold(self, who):
        if self.holder is None:
            self.acquire(who)
        self.held = self.agents[self.holder].start("key", keys=["F5"], expect="probe", hold_ms=10_000)
        wait_until(self.key_is_down)

    @precondition(lambda self: self.held)
    @rule()
    def cancel(self):
        self.held.cancel()
        self.let_go()

    @precondition(lambda self: not self.held)
    @rule(who=WHO)
    def release(self, who):
        self.agents[who].call("release_desktop")
        if who == self.holder:
            self.holder = None

    @precondition(lambda self: not self.stopped)
    @rule()
    def stop(self):
        self.rig.cuctl("stop")
        self.stopped, self.holder = True, None
        self.let_go()

    @precondition(lambda self: self.stopped)
    @rule()
    def resume(self):
        assert self.rig.cuctl("resume", check=False).returncode == self.dirty
        self.stopped = self.dirty

    @rule(who=st.sampled_from([0, 1]))
    def disconnect(self, who):
        self.agents[who].close()
        self.agents[who] = self.rig.agent()
        if who == self.holder:
            self.holder = None
            self.let_go()
            wait_until(lambda: not Path(self.rig.runtime.lease).read_text())

    @rule(who=st.sampled_from([0, PRIVATE]))
    def crash(self, who):
        worker = Process.of(self.agents[who].call("status")["workers"]["input"]["pid"])
        mid_hold = self.held and (self.holder == PRIVATE) == (who == PRIVATE) and not self.held.done()
        worker.kill()
        wait_until(lambda: not worker.alive())
        if mid_hold:
            self.held.result()
            self.dirty, self.holder = True, None
            self.let_go()

    @precondition(lambda self: self.dirty)
    @rule()
    def recover(self):
        self.rig.cuctl("recover", "--desk", DESK, input="yes\n")
        self.dirty = False

    @invariant()
    def one_holder(self):
        holders = [who for who, agent in enumerate(self.agents) if agent.call("status")["lease"].get("yours")]
        assert holders == ([] if self.holder is None else [self.holder])

    @invariant()
    def only_the_input_that_was_allowed(self):
        assert len(self.probe.log.events("key_down", "F6")) == self.taps

    @invariant()
    def held_input_is_marked(self):
        if self.held and self.held.done():  # its ten seconds are up
            self.let_go()
        found = marker.read(self.rig.runtime)
        assert not self.key_is_down() or F5 in found.keys
        assert bool(found and found.abandoned) == self.dirty

    def teardown(self):
        if self.held:
            self.cancel()
        for path in (self.rig.runtime.stop, self.rig.runtime.marker):
            Path(path).unlink(missing_ok=True)
        for agent in self.agents:
            agent.call("release_desktop")


@pytest.fixture
def probe(rig):
    return rig.probe()


@pytest.fixture
def agents(rig):
    return [rig.agent(), rig.agent(), rig.agent(env={"CUCTL_SHARED": "0"})]


@pytest.mark.timeout(400)
def test_no_history_breaks_the_promises(rig, probe, agents):
    config = settings(
        max_examples=6,
        stateful_step_count=30,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Sessions(rig, probe, agents), settings=config)
    assert probe.log.events("key_down", "F5") and probe.log.events("key_down", "F6")


def test_a_crash_under_a_held_key_blocks_both_supervisors_until_recovery(rig, probe, agents):
    """Chance seldom comes upon this history."""
    sessions = Sessions(rig, probe, agents)
    for holder, other in ((0, PRIVATE), (PRIVATE, 0)):
        for name, *who in [
            ("hold", holder), ("crash", holder), ("acquire_and_tap", other), ("stop",), ("resume",),
            ("recover",), ("resume",), ("acquire_and_tap", other), ("release", other),
        ]:  # fmt: skip
            getattr(sessions, name)(*who)
            sessions.one_holder()
            sessions.only_the_input_that_was_allowed()
            sessions.held_input_is_marked()
    assert len(probe.log.events("key_up", "F6")) == 2, "only the taps after each recovery"
