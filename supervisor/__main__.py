"""How `connecting` starts a supervisor. Workers would import any other main module again."""

import sys

from .main import main

main(*sys.argv[1:])
