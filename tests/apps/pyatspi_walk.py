"""What pyatspi reads of one process, as JSON: the reference for our reader, and the benchmark's baseline.

Usage, on the system's Python: pyatspi_walk.py PID plain|full|showing
"""

import json
import sys
import time

import pyatspi


def walk(node, depth, above=()):
    role = node.getRoleName().replace(" ", "_")
    states = [pyatspi.stateToString(state).replace(" ", "_") for state in node.getState().getStates()]
    found = {"role": role, "name": node.name or "", "states": states, "above": above}
    if depth == "showing" and above and "showing" not in states:
        return
    if depth != "plain":
        labels = [it for it in node.getRelationSet() if it.getRelationType() == pyatspi.RELATION_LABELLED_BY]
        found["label"] = labels[0].getTarget(0).name if labels and labels[0].getNTargets() else ""
        if "Text" in node.get_interfaces():
            found["text"] = node.queryText().getText(0, node.queryText().characterCount)
        if "Value" in node.get_interfaces():
            found["number"] = node.queryValue().currentValue
    yield found
    for index in range(node.childCount):
        if child := node.getChildAtIndex(index):
            yield from walk(child, depth, (*above, role))


apps = [app for app in pyatspi.Registry.getDesktop(0) if app and app.get_process_id() == int(sys.argv[1])]
began = time.perf_counter()
nodes = [node for app in apps for node in walk(app, sys.argv[2])]
json.dump({"seconds": time.perf_counter() - began, "nodes": nodes}, sys.stdout)
