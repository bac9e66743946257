"""One of each fault. `make chaos` runs a thousand."""

import shutil

import pytest

from tests.chaos import judging
from tests.chaos.agents import Call
from tests.chaos.faults import FAULTS
from tests.chaos.round import run
from tests.support.rig import COMPOSITORS


@pytest.mark.timeout(400)
def test_one_of_each_fault_breaks_no_promise():
    wrong, tally = run(next(filter(shutil.which, COMPOSITORS)), 1, list(FAULTS))
    assert not wrong
    assert tally["presses"] > 10


def test_the_judge_sees_each_kind_of_harm():
    def press(name, event="key_down"):
        return {"event": event, "name": name, "sent": 5}

    def typed(reply, *events):
        call = Call("a", "type_text", ["一"], 1, 2, reply)
        return len(list(judging.input_arrives_as_reported([call], events, (0, 0), [])))

    one = press("U+4E00")
    assert [typed({"observed": "sent"}, *[one] * count) for count in (0, 1, 2)] == [1, 0, 1]
    assert (typed({"error": "stopped"}, one), typed(None, one)) == (1, 0)
    assert judging.still_down([one]) and judging.still_down([one, one, press("U+4E00", "key_up")])
    assert list(judging.nothing_goes_out_after_a_stop([one], [(4, 6)]))
    assert len(list(judging.answers_are_timely_and_audited([Call("a", "key", [], 0, 56, {})], [], []))) == 2
