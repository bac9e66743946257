"""`make bench`: the timings. The long counts (clicks, toolkit_clicks, corpus, tasks, guards) run on their own."""

import subprocess
import sys

TIMINGS = ("rivals", "tools", "keyboard", "elements", "locating", "release", "footprint")

sys.exit(
    max([subprocess.run([sys.executable, "-m", f"{__package__}.{name}"]).returncode for name in TIMINGS])
)
