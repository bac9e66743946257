import dataclasses
import itertools
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuctl.protocol.geometry import Rect
from cuctl.supervisor.gate import read_only_reason
from cuctl.supervisor.lock import decide
from cuctl.supervisor.pixels import why_outdated
from cuctl.supervisor.results import Result
from cuctl.supervisor.session import safe_name
from cuctl.supervisor.shots import Screenshot
from tests.support.outputs import desktop_of, output_of


def test_the_lock_is_open_only_when_something_vouches_for_it():
    answers, flags = (True, False, None), (True, False)
    states = {sources: decide(*sources) for sources in itertools.product(answers, flags, answers, flags)}
    assert all(
        (state == "locked") == (True in (logind, shell)) for (logind, _, shell, _), state in states.items()
    )
    assert {sources for sources, state in states.items() if state == "unknown"} == {
        (None, True, None, False),
        (None, False, None, False),
        (False, False, None, False),  # without --session, niri never sets the hint
    }


@pytest.mark.parametrize(
    ("version", "too_old"),
    [
        ("25.05.1 (a)", True),
        ("0.1.10", True),
        ("25.08 (a)", False),
        ("31.01", False),
        ("unstable 2027-01-01", False),
    ],
)
def test_versions(version, too_old):
    assert bool(read_only_reason(desktop_of().model_copy(update={"version": version}), None)) is too_old


@given(st.text(max_size=200))
def test_any_client_name_is_safe_to_show(name):
    assert re.fullmatch(r"[A-Za-z0-9 ._+@-]{1,64}", safe_name(name), re.ASCII)


def test_a_title_cannot_steer_the_terminal_that_shows_a_result():
    body = {"title": "a\x1b[2J\x9b2J\u202e\u2028\né"}
    text = Result(body).text()
    assert text.isprintable() and "é" in text and json.loads(text) == body


def test_what_outdates_a_screenshot():
    output, tenure = output_of((800, 600)), object()
    desktop = desktop_of(output)
    shot = Screenshot("s1", (800, 600), Rect(0, 0, 800, 600), output, desktop, None, b"", tenure, 100)
    assert why_outdated(shot, tenure, desktop, 159) is None
    assert "old" in why_outdated(shot, tenure, desktop, 161)
    assert "lease" in why_outdated(shot, object(), desktop, 100)
    assert "lease" in why_outdated(dataclasses.replace(shot, tenure=None), None, desktop, 100)
    assert "events" in why_outdated(shot, tenure, desktop.model_copy(update={"stream": "t"}), 100)
    assert "output" in why_outdated(shot, tenure, desktop_of(output_of((800, 600), 2)), 100)
