"""The `cuctl` command."""

import sys

# This very cuctl, wherever its script is installed.
CUCTL = [sys.executable, "-P", "-c", f"from {__name__}.entry import main; main()"]
