"""cuctl and cua-driver take turns at the same jobs on one desk, through the same client. Each job is checked.

`make bench` puts cua-driver on PATH; without it, only our side is timed.
"""

import base64
import contextlib
import io
import random
import shutil
import string
import sys

from PIL import Image

from tests.support.rig import Rig, wait_until

from .measuring import Client, compositors, head, in_turns, row, timed

RUNS = 7
REST_S = 0.6  # to cuctl on niri the rival's pointer is the owner's, whom it gives half a second
# Once it has clicked, its pointer overlay keeps niri drawing for good, which slows down both sides.
RIVAL = ["cua-driver", "mcp", "--direct", "--no-overlay"]
RIVAL_ENV = {
    "CUA_DRIVER_RS_ENABLE_WAYLAND": "1",
    "CUA_DRIVER_RS_TELEMETRY_ENABLED": "false",
    "CUA_DRIVER_RS_UPDATE_CHECK": "false",
    "DO_NOT_TRACK": "1",
}


def does_it(work):
    try:
        timed(work)
    except AssertionError:
        return False
    return True


class Match:
    def __init__(self, rig):
        self.rig = rig
        self.servers = [(rig.env,)]
        if shutil.which(RIVAL[0]):
            self.servers.append((rig.desk_env | RIVAL_ENV, RIVAL))
        self.wires = [Client(*server) for server in self.servers]
        self.ours, self.theirs = self.wires[0], self.wires[-1]
        self.ours.call("acquire_desktop")

    def play(self, job, ours, theirs):
        if self.theirs is not self.ours and does_it(theirs):
            times = in_turns([ours, theirs], RUNS, REST_S)
            row(self.rig.compositor, job, *times, times[1] / times[0])
        else:
            row(self.rig.compositor, job, *in_turns([ours], RUNS, REST_S), "not done", "")

    def their_window(self):
        if self.theirs is self.ours:
            return {}
        [window] = self.theirs.call("list_windows")["structuredContent"]["windows"]
        return {"pid": window["pid"], "window_id": window["window_id"]}

    def screenshot(self, size):
        def shown(result):
            def check():
                [data] = [block["data"] for block in result["content"] if block["type"] == "image"]
                image = Image.open(io.BytesIO(base64.b64decode(data)))
                assert image.width >= 1456 and len(image.getcolors(1 << 24)) > 500

            return check

        def ours():
            return shown(self.ours.call("screenshot"))

        self.play(
            f"Screenshot of {size}, each side's default",
            ours,
            lambda: shown(self.theirs.call("get_desktop_state")),
        )
        self.play(
            f"Screenshot of {size}, both 1456 wide",
            ours,
            lambda: shown(self.theirs.call("get_desktop_state", max_image_dimension=1456)),
        )

    def elements(self):
        def listed(result):
            assert "checkbutton" in result["content"][0]["text"]

        window = self.their_window()
        self.play(
            "Elements of gtk3-widget-factory",
            lambda: listed(self.ours.call("elements")),
            lambda: listed(self.theirs.call("get_window_state", **window, include_screenshot=False)),
        )

    def form(self, app):
        def logged(event, name, send):
            def work():
                app.log.clear()
                send()
                return lambda: app.log.wait(event, name, timeout=5)

            return work

        self.ours.call("screenshot")
        elements = {}
        if window := self.their_window():
            state = self.theirs.call(
                "get_window_state", **window, include_screenshot=False, tree_format="elements"
            )
            elements = {it.get("label"): it["element_token"] for it in state["structuredContent"]["elements"]}
        self.play(
            "Click a pixel",
            logged("press", "window", lambda: self.ours.call("click", x=300, y=160)),
            logged("press", "window", lambda: self.theirs.call("click", scope="desktop", x=400, y=200)),
        )
        self.play(
            "Click a button",
            logged("click", "Submit", lambda: self.ours.call("click", name="Submit")),
            logged("click", "Submit", lambda: self.theirs.call("click", element_token=elements["Submit"])),
        )
        letters = random.Random(1)

        def typing(send):
            def work():
                text = "".join(letters.choices(string.ascii_letters + "    ,.", k=100))
                send(text)

                def check():
                    try:
                        wait_until(lambda: app.log.state().get("Notes") == text, 5)
                    finally:
                        self.ours.call("type_text", name="Notes", text="", replace=True)

                return check

            return work

        self.ours.call("type_text", name="Notes", text="", replace=True)
        self.play(
            "Type 100 characters as keys",
            typing(lambda text: self.ours.call("type_text", text=text, expect=app.id)),
            typing(lambda text: self.theirs.call("type_text", scope="desktop", text=text)),
        )
        self.play(
            "Set a field to 100 characters",
            typing(lambda text: self.ours.call("set_element_text", name="Notes", text=text)),
            typing(lambda text: self.theirs.call("type_text", element_token=elements["Notes"], text=text)),
        )

    def start(self):
        def listing(server):
            wire = Client(*server)
            assert len(wire.ask("tools/list", {})["result"]["tools"]) > 20
            return wire.close

        self.play("Start to `tools/list`", lambda: listing(self.servers[0]), lambda: listing(self.servers[1]))

    def close(self):
        for wire in self.wires:
            wire.close()


def busy_screen(rig):
    window = rig.open(["gtk3-widget-factory"], "gtk3-widget-factory")
    rig.agent().call("wait_for", until="element", name="checkbutton", window=window.id)


def main(words):
    head(f"Milliseconds, medians of {RUNS} turns", "", "Job", "cuctl", "cua-driver", "Times as fast")
    for compositor in compositors(words):
        for size in ("1920x1080", "3840x2160"):
            with Rig(compositor, size) as rig:
                match = rig.enter(contextlib.closing(Match(rig)))
                with rig.scope(free_lease=False):
                    busy_screen(rig)
                    match.screenshot(size)
                    if size != "1920x1080":
                        continue
                    match.elements()
                match.form(rig.form("gtk3"))
                match.start()


if __name__ == "__main__":
    main(sys.argv[1:])
