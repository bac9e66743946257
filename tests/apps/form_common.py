"""The options of the GTK and Qt forms, which run on the system's Python."""

import argparse

COUNTRIES = ["France", "Japan", "Peru"]
SIZES = ["Small", "Medium", "Large"]

parser = argparse.ArgumentParser()
parser.add_argument("--version", type=int, required=True, help="of the toolkit")
parser.add_argument("--log", required=True)
parser.add_argument("--app-id", default="form")
parser.add_argument("--title", default="Form")
parser.add_argument("--decorations", action="store_true", help="draw a title bar and a shadow")
parser.add_argument("--rows", type=int, default=0, help="add a list this long")
parser.add_argument("--twin", help="in GTK, end the list with a row of this name")
parser.add_argument("--windows", type=int, default=1, help="further ones are titled 'TITLE 2' and so on")
options = parser.parse_args()


def titles():
    return [options.title] + [f"{options.title} {n}" for n in range(2, options.windows + 1)]
