"""The table of promises keeps up with the docs, the tests and the source."""

import re
from pathlib import Path

from tests.promises import GUARDS

ROOT = Path(__file__).parents[2]


def test_each_promise_has_a_guard():
    stated = re.findall(r"^(\d+)\. ", (ROOT / "docs" / "safety.md").read_text(), re.MULTILINE)
    assert {guard.promise for guard in GUARDS} == set(map(int, stated)) == set(range(1, 28))


def test_each_guard_and_its_test_stand_where_the_table_says():
    for guard in GUARDS:
        file, name = guard.test.split("::")
        assert f"def {name}(" in (ROOT / "tests" / f"{file}.py").read_text(), guard
        for source, text, _ in guard.cuts:
            assert (ROOT / source).read_text().count(text) == 1, guard
