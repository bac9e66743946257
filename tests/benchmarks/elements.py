"""`elements` through a real client and bridge, against a plain pyatspi walk of the same app.

Usage: python -m tests.benchmarks.elements [niri|sway] [factory|page|lists ...]
"""

import statistics
import sys

from tests.support import toolkits
from tests.support.controls import pyatspi_walk
from tests.support.forms import listed, one
from tests.support.rig import Rig, wait_until

from .measuring import compositors, head, row, timed

RUNS = 9
METHOD = """
pyatspi reads role, name, states and children of every node, timed inside its own process.
`elements` reads afresh each time, also values and labels, and skips what is hidden.
"Any call" is desktop_state: the way through the bridge and the wait for the compositor."""
CONTROLS = ("push_button", "button", "check_box", "radio_button", "toggle_button", "link", "heading", "entry")
ARTICLES = 150
ARTICLE = """<section><h2>Topic {0}</h2><p>Some words on topic {0}, and <a href="#{0}">link {0}</a>.</p>
<label>Field {0} <input value="text {0}"></label><button>Button {0}</button></section>"""
LOG_READY = """<script>
fetch("/log", {method: "POST", body: '{"event": "ready", "name": "page", "value": null}\\n'})</script>"""


def compare(rig, agent, title, pid, counts):
    """`counts(node)` picks among the controls those that both sides must have found."""
    replies, ours, idle, walks = [], [], [], []
    for _ in range(RUNS):
        ours.append(timed(lambda: replies.append(agent.call("elements", all=True, limit=5000))))
        idle.append(timed(lambda: agent.call("desktop_state")))
        walks.append(pyatspi_walk(rig, pid, "plain"))
    nodes, text = walks[-1]["nodes"], replies[-1].text
    expected = {it["name"] for it in nodes if it["name"] and it["role"] in CONTROLS and counts(it)}
    missing = [name for name in expected if f'"{name}"' not in text]
    assert len(expected) > 10 and not missing and "more" not in text.splitlines()[-1], missing
    took, theirs = statistics.median(ours), statistics.median(it["seconds"] * 1000 for it in walks)
    row(
        title,
        len(nodes),
        len(text.splitlines()),
        ours[0],
        took,
        theirs,
        theirs / took,
        statistics.median(idle),
    )


def factory(rig, agent):
    """Its spinners keep a nested niri rendering, and every call waits for niri."""
    window = rig.open(["gtk3-widget-factory"], "gtk3-widget-factory")
    wait_until(lambda: len(listed(agent)) > 50)
    compare(rig, agent, "gtk3-widget-factory", window.process.pid, lambda it: "showing" in it["states"])


def page(rig, agent):
    path = rig.home / "page.html"
    path.write_text(
        f"<!doctype html><title>Page</title>{''.join(map(ARTICLE.format, range(ARTICLES)))}{LOG_READY}"
    )
    window = rig.form("chromium", page=path)
    one(agent, f"Button {ARTICLES - 1}")
    compare(rig, agent, "Chromium page", window.process.pid, lambda it: "document_web" in it["above"])


def long_list(rig, agent, toolkit):
    rig.form(toolkit, rows=20_000)
    # The app's own start, and a browser's building of its tree, are not ours.
    wait_until(lambda: not agent.attempt("read_text", name="Remove first").is_error, 120)
    replies = []
    times = [timed(lambda: replies.append(agent.call("elements"))) for _ in range(5)]
    for reply in replies:
        assert all(f'"{name}"' in reply.text for name in ("Row 1", "Submit", "Remove first")), reply
        assert "more not read" in reply.text
    row(toolkit, len(replies[-1].text.splitlines()), times[0], statistics.median(times))


def main(words):
    parts = {"factory", "page", "lists"} & set(words) or {"factory", "page", "lists"}
    with Rig(compositors(words)[0]) as rig:
        agent = rig.agent()
        if compared := [part for part in (factory, page) if part.__name__ in parts]:
            head(
                f"Milliseconds on {rig.compositor}, medians of {RUNS}.{METHOD}",
                "", "Nodes", "Lines", "First call", "`elements`", "pyatspi", "Times as fast", "Any call",
            )  # fmt: skip
        for part in compared:
            with rig.scope():
                part(rig, agent)
        if "lists" in parts:
            head("A list of 20,000 rows, milliseconds", "", "Lines", "First call", "Median")
            for toolkit in filter(toolkits.installed, ("gtk3", "qt5", "qt6", "chromium", "firefox")):
                with rig.scope():
                    long_list(rig, agent, toolkit)


if __name__ == "__main__":
    main(sys.argv[1:])
