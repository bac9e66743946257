"""The `cuctl` command."""

import sys

# This very cuctl, wherever its script is installed.
CUCTL = [sys.executable, "-P", "-m", __name__]
