"""`elements` through a real client and bridge, against a plain pyatspi walk of the same app.

Usage: python -m tests.benchmarks.elements [niri|sway] [factory|page|lists ...]
"""

import shutil
import statistics
import sys
import time

from tests.support import toolkits
from tests.support.controls import pyatspi_walk
from tests.support.forms import listed, one, open_form
from tests.support.rig import Rig, wait_until

RUNS = 9
ARTICLES = 150
ARTICLE = """<section><h2>Topic {0}</h2><p>Some words on topic {0}, and <a href="#{0}">link {0}</a>.</p>
<label>Field {0} <input value="text {0}"></label><button>Button {0}</button></section>"""
LOG_READY = """<script>
fetch("/log", {method: "POST", body: '{"event": "ready", "name": "page", "value": null}\\n'})</script>"""


def timed(work):
    began = time.perf_counter()
    result = work()
    return (time.perf_counter() - began) * 1000, result


def compare(rig, agent, title, pid, counts):
    """`counts(node)` picks what both sides must have found: the same named controls."""
    ours, theirs, idle = [], [], []
    for _ in range(RUNS):
        took, reply = timed(lambda: agent.call("elements", all=True, limit=5000))
        ours.append(took)
        idle.append(timed(lambda: agent.call("desktop_state"))[0])
        walked = pyatspi_walk(rig, pid, "plain")
        theirs.append(walked["seconds"] * 1000)
    expected = {node["name"] for node in walked["nodes"] if node["name"] and counts(node)}
    missing = [name for name in expected if f'"{name}"' not in reply.text]
    assert len(expected) > 10 and not missing and "more" not in reply.text.splitlines()[-1], missing
    a, b = statistics.median(ours), statistics.median(theirs)
    lines = len(reply.text.splitlines())
    print(
        f"{title:22} {len(walked['nodes']):6} {lines:6} {ours[0]:9.0f} {a:12.0f} {b:11.0f} {b / a:6.1f}x",
        end="",
    )
    print(f" {statistics.median(idle):12.0f}")


def is_control(node):
    roles = (
        "push_button",
        "button",
        "check_box",
        "radio_button",
        "toggle_button",
        "link",
        "heading",
        "entry",
    )
    return node["role"] in roles


def factory(rig, agent):
    """Its spinners keep a nested niri rendering, and every call waits for niri."""
    window = rig.open(["gtk3-widget-factory"], "gtk3-widget-factory")
    wait_until(lambda: len(listed(agent)) > 50)
    compare(
        rig,
        agent,
        "gtk3-widget-factory",
        window.process.pid,
        lambda it: is_control(it) and "showing" in it["states"],
    )


def page(rig, agent):
    path = rig.home / "page.html"
    path.write_text(
        f"<!doctype html><title>Page</title>{''.join(map(ARTICLE.format, range(ARTICLES)))}{LOG_READY}"
    )
    window = open_form(rig, "chromium", page=path)
    one(agent, f"Button {ARTICLES - 1}")
    compare(
        rig,
        agent,
        "Chromium page",
        window.process.pid,
        lambda it: is_control(it) and "document_web" in it["above"],
    )


def lists(rig, agent):
    print(f"\n{'20,000 rows':22} {'first ms':>9} {'median ms':>10} {'lines':>6}")
    for toolkit in filter(toolkits.installed, ("gtk3", "qt5", "qt6", "chromium", "firefox")):
        with rig.scope():
            open_form(rig, toolkit, rows=20_000)
            # The app's own start, and a browser's building of its tree, are not ours.
            wait_until(lambda: not agent.attempt("read_text", name="Remove first").is_error, 120)
            runs = [timed(lambda: agent.call("elements")) for _ in range(5)]
            for _, reply in runs:
                assert all(f'"{name}"' in reply.text for name in ("Row 1", "Submit", "Remove first")), reply
                assert "more not read" in reply.text
            times = [took for took, _ in runs]
            print(
                f"{toolkit:22} {times[0]:9.0f} {statistics.median(times):10.0f} {len(reply.text.splitlines()):6}"
            )


def main():
    parts = [part for part in (factory, page, lists) if part.__name__ in sys.argv] or [factory, page, lists]
    with Rig("niri" if shutil.which("niri") and "sway" not in sys.argv else "sway") as rig:
        agent = rig.agent()
        print(
            f"{'':22} {'nodes':>6} {'lines':>6} {'first ms':>9} {'elements ms':>12} {'pyatspi ms':>11} {'gain':>7}",
            f"{'any call ms':>12}",
        )
        for part in parts:
            with rig.scope():
                part(rig, agent)
    print("\npyatspi reads role, name, states and children of every node, timed inside its own process.")
    print("`any call` is desktop_state: the way through the bridge and the wait for the compositor.")
    print("`elements` reads afresh each time, also values and labels, and skips what is hidden.")


if __name__ == "__main__":
    main()
