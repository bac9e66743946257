"""Takes each guard of tests/promises.py out of a copy of the source, and sees its test fail.

Numbers narrow it to those promises: `python -m tests.benchmarks.guards 14 17`. Run the suite first: a test that
fails anyway proves nothing here.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.promises import GUARDS

ROOT = Path(__file__).parents[2]


def failure_without(guard):
    """The first line of the test's failure, if it failed."""
    with tempfile.TemporaryDirectory() as copy:
        # PYTHONPATH comes before the editable install, in every process that the test starts.
        for folder in ("protocol", "supervisor", "workers", "systemd"):
            shutil.copytree(ROOT / folder, Path(copy, "cuctl", folder))
        for source, text, instead in guard.cuts:
            path = Path(copy, "cuctl", source)
            path.write_text(path.read_text().replace(text, instead))
            if path.suffix == ".py":
                compile(path.read_text(), source, "exec")
        file, name = guard.test.split("::")
        command = [sys.executable, "-m", "pytest", "-xq", "--tb=short", f"tests/{file}.py", "-k", name]
        done = subprocess.run(
            command,
            cwd=ROOT,
            env=os.environ | {"PYTHONPATH": copy, "COLUMNS": "400"},
            capture_output=True,
            text=True,
        )
    # A fixture that broke is an ERROR, and says nothing of the guard.
    failed = re.search(r"^FAILED .*? - (.*)", done.stdout, re.MULTILINE)
    return failed and failed[1][:110]


def main(words):
    unnoticed = 0
    for guard in GUARDS:
        if not words or str(guard.promise) in words or guard.name in words:
            failure = failure_without(guard)
            unnoticed += failure is None
            print(f"{guard.promise:3} {guard.name:38} {failure or 'ITS TEST DID NOT FAIL'}", flush=True)
    return unnoticed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
