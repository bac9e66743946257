"""Each tool through the bridge, and each command, on small and large inputs."""

import itertools
import json
import subprocess
import sys

from tests.support.agent import CUCTL
from tests.support.rig import DESK, Rig

from .measuring import Client, compositors, fresh_text, head, in_turns, row

RUNS = 7
POLICY = '[[preset]]\nname = "terminal"\nargv = ["foot"]\napp_id = "foot"'


def tool_times(rig):
    """Yields each job with its time. A reply that is an error, or not verified where it can be, ends it."""
    wire, serial = Client(rig.env), itertools.count()
    app = rig.form("gtk3")

    def job(tool, says="", **arguments):
        def work():
            given = {name: each() if callable(each) else each for name, each in arguments.items()}
            text = wire.call(tool, **given)["content"][0]["text"]
            assert says in text, text[:500]

        return work

    def timing(*jobs):
        return zip((name for name, _ in jobs), in_turns([work for _, work in jobs], RUNS), strict=True)

    def text(size):
        return lambda: fresh_text(size)

    verified, clicks = '"verified"', [{"tool": "click", "name": "Submit"}]
    yield from timing(
        ("acquire_desktop", job("acquire_desktop")), ("release_desktop", job("release_desktop"))
    )
    wire.call("acquire_desktop")
    alone = [
        ("status", job("status")),
        ("desktop_state", job("desktop_state", app.app_id)),
        ("screenshot, one window with marks", job("screenshot", "Submit", window=app.id, marks=True)),
        ("screenshot", job("screenshot")),
        ("screenshot, zoom", job("screenshot", region={"x": 0, "y": 0, "width": 300, "height": 200})),
        ("elements", job("elements", "Submit")),
        ("read_text", job("read_text", "Name")),
        ("wait_for, met", job("wait_for", '"met":true', until="element", name="Submit")),
        ("wait_for, screen_stable", job("wait_for", '"met":true', until="screen_stable")),
        ("focus, there already", job("focus", verified, window=app.id)),
        ("click, pixel", job("click", x=300, y=160)),
        ("click, name", job("click", name="Submit")),
        ("pointer_move", job("pointer_move", name="Name")),
        ("scroll", job("scroll", name="Notes", notches_y=-1)),
        ("drag", job("drag", **{"from": {"name": "Name"}, "to": {"name": "Email"}})),
        ("key", job("key", keys=["End"], expect=app.id)),
        ("activate_element", job("activate_element", name="Submit")),
        ("set_value", job("set_value", verified, name="Volume", value=lambda: next(serial) % 100)),
        ("batch, 1 click", job("batch", steps=clicks)),
        ("batch, 50 clicks", job("batch", steps=clicks * 50)),
        ("clipboard_write", job("clipboard_write", verified, text=text(30))),
        ("clipboard_read", job("clipboard_read", "Some")),
        ("clipboard_write, 1 MiB", job("clipboard_write", verified, text=text(1 << 20))),
        ("set_element_text", job("set_element_text", verified, name="Notes", text=text(30))),
        *(
            (f"type_text, {size:,}", job("type_text", verified, name="Notes", replace=True, text=text(size)))
            for size in (30, 10_000, 1 << 17, 1 << 20)
        ),
        ("read_text, of 1 MiB", job("read_text", "Some", name="Notes")),
    ]
    for each in alone:
        yield from timing(each)
    yield from timing(
        ("launch, foot", job("launch", "opened", preset="terminal")),
        ("read_text, by OCR", job("read_text", '"ocr"')),
        ("close_window", job("close_window", verified)),
    )
    if rig.compositor == "niri":
        widths = itertools.cycle([{"SetColumnWidth": {"change": {"SetFixed": it}}} for it in (700, 800)])
        wire.call("set_element_text", name="Notes", text="")
        yield from timing(("niri_action", job("niri_action", "changed", action=widths.__next__)))
    wire.close()


def command_times(rig):
    def job(*argv):
        return lambda: subprocess.run(argv, env=rig.env, capture_output=True, check=True)

    commands = [
        ["stop"],
        ["resume"],
        ["status"],
        ["recover"],
        ["audit"],
        ["call", "desktop_state", json.dumps({})],
    ]
    jobs = {"python -c pass": job(sys.executable, "-c", "pass")}
    jobs |= {f"cuctl {words[0]}": job(CUCTL, *words, "--desk", DESK) for words in commands}
    jobs["cuctl desk list"] = job(CUCTL, "desk", "list")
    jobs["cuctl desk run"] = job(CUCTL, "desk", "run", DESK, "--", "true")
    jobs["cuctl desk start"] = job(CUCTL, "desk", "start", "other", "--compositor", rig.compositor)
    jobs["cuctl desk stop"] = job(CUCTL, "desk", "stop", "other")
    return zip(jobs, in_turns(list(jobs.values()), RUNS), strict=True)


def main(words):
    columns = {}
    for compositor in compositors(words):
        with Rig(compositor, policy=POLICY) as rig:
            columns[compositor] = dict(itertools.chain(tool_times(rig), command_times(rig)))
    head(f"Milliseconds, medians of {RUNS}", "", *columns)
    for name in next(iter(columns.values())):
        row(name, *(times.get(name, "") for times in columns.values()))


if __name__ == "__main__":
    main(sys.argv[1:])
