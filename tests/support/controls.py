"""A window's controls as we list them and as pyatspi reads them, in one form, so that they can be compared."""

import json
import subprocess

from .forms import listed
from .toolkits import python_app

FIELDS = {"text", "entry", "password_text", "combo_box", "slider", "spin_button"}
PRESSED = {"button", "toggle_button", "check_box", "radio_button", "link"}
STATES = {"focused", "checked", "pressed", "selected", "expanded", "indeterminate"}


def pyatspi_walk(rig, pid, depth="full"):
    command = python_app("pyatspi_walk", pid, depth)
    return json.loads(subprocess.run(command, env=rig.desk_env, capture_output=True, check=True).stdout)


def ours(agent):
    """Role, name, states and text of each control."""
    return sorted(
        (
            it["role"],
            it.get("name", ""),
            sorted((STATES | {"disabled"}) & set(it.get("states", []))),
            it.get("value", "") if it["role"] != "combo_box" else "",
        )
        for it in listed(agent, limit=1000)
        if it["role"] in FIELDS | PRESSED
    )


def pyatspis(nodes):
    found = []
    for node in nodes:
        role = node["role"].removeprefix("push_")
        # What a control is made of is no control of its own.
        if role not in FIELDS | PRESSED or FIELDS & set(node["above"]):
            continue
        states = STATES & set(node["states"]) | ({"disabled"} if "sensitive" not in node["states"] else set())
        text = node.get("text", "").replace("\ufeff", "") if role in FIELDS - {"password_text"} else ""
        text = f"{node['number']:g}" if role == "slider" else "" if role == "combo_box" else text
        name = node["label"] or node["name"] if role in FIELDS else node["name"]
        found.append((role, name, sorted(states), text))
    return sorted(found)
