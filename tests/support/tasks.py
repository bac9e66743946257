"""Whole tasks on real apps, judged by their end state.

The clients are scripts. Each uses only what its task gives it (the preset, the words to write) and the names
and refs that an earlier result showed: `Script.shown` holds it to that.
"""

import json
import re
import time
from collections.abc import Callable
from dataclasses import dataclass

from .agent import step
from .rig import wait_until
from .toolkits import SYSTEM_PYTHON, form, python_app

MESSAGE = "Running late, sorry! Back at 5 — café?"
LETTER = "Dear Ada,\n\n\tThe engine runs.\nYours, Charles\n"
TAKE, GIVE = {"tool": "acquire_desktop"}, {"tool": "release_desktop"}


def strings(value):
    if isinstance(value, dict):
        value = list(value.values())
    return [each for part in value for each in strings(part)] if isinstance(value, list) else [str(value)]


class Script:
    def __init__(self, agent):
        self.agent = agent
        self.replies = []
        self.seconds = 0.0
        self._seen = ""

    def shown(self, arguments):
        for each in [arguments, *arguments.get("steps", [])]:
            for target in (each, each.get("from", {}), each.get("to", {})):
                for key in ("name", "element"):
                    wanted = f'"{target[key]}"' if key == "name" and key in target else f"{target.get(key)} "
                    assert key not in target or wanted in self._seen, (
                        f"no result has shown {wanted}:\n{self._seen}"
                    )

    def attempt(self, tool, **arguments):
        self.shown(arguments)
        began = time.perf_counter()
        reply = self.agent.attempt(tool, **arguments)
        self.seconds += time.perf_counter() - began
        self.replies.append(reply)
        self._seen += (
            "\n".join(strings(reply.json)) + "\n" if reply.text.startswith("{") else reply.text + "\n"
        )
        return reply

    def batch(self, *steps):
        reply = self.attempt("batch", steps=steps)
        assert not reply.is_error, reply
        return reply

    def ref(self, pattern):
        """Of the element that was shown last with a line like that."""
        found = re.findall(rf"(e\d+) {pattern}", self._seen)
        assert found, f"no result has shown {pattern}:\n{self._seen}"
        return found[-1]


def preset(rig, argv, app_id, opens=()):
    """Our own test apps are Python scripts, which only an unrestricted policy starts."""
    lines = [f"unrestricted = {json.dumps(argv[0] == SYSTEM_PYTHON)}", "[[preset]]", 'name = "app"']
    lines += [f"argv = {json.dumps(argv)}", f'app_id = "{app_id}"', f"opens = {json.dumps(opens)}"]
    rig.set_policy("\n".join(lines))


def folder(rig):
    path = rig.home / f"task-{time.monotonic_ns()}"
    path.mkdir()
    return path


def send_a_message(rig, script):
    app = rig.form("gtk3")
    script.attempt("elements")
    script.batch(TAKE, step("type_text", name="Notes", text=MESSAGE), step("click", name="Submit"), GIVE)
    assert (app.log.state(), app.log.clicks()) == ({"Notes": MESSAGE}, ["Submit"])


def fill_in_a_form(toolkit):
    def task(rig, script):
        app = rig.enter(form(toolkit, rig.home))
        preset(rig, app.argv, app.app_id)
        script.batch(TAKE, step("launch", preset="app"))
        script.batch(
            step("type_text", name="Name", text="Ada Lovelace"),
            step("type_text", name="Notes", text="First line\nSecond line"),
            step("set_value", name="Subscribe", value="true"),
            step("set_value", name="Large", value="true"),
            step("set_value", name="Country", value="Peru"),
            step("set_value", name="Quantity", value="7"),
            step("click", name="Submit"),
            GIVE,
        )
        app.log.wait("click", "Submit")
        texts = {"Name": "Ada Lovelace", "Notes": "First line\nSecond line"}
        assert app.log.state() == texts | {
            "Subscribe": True,
            "Size": "Large",
            "Country": "Peru",
            "Quantity": 7,
        }

    return task


def arrange_windows(rig, script):
    for app_id in ("mail", "music", "notes"):
        rig.probe(app_id)
        rig.niri({"Action": {"MaximizeColumn": {}}})
    ids = {it["app_id"]: it["id"] for it in script.attempt("acquire_desktop")["windows"]}
    away = {"MoveWindowToWorkspace": {"window_id": ids["music"], "reference": {"Index": 2}, "focus": False}}
    halves = [
        {"SetWindowWidth": {"id": ids[it], "change": {"SetProportion": 50}}} for it in ("mail", "notes")
    ]
    actions = [step("niri_action", action=action) for action in (away, *halves)]
    script.batch(*actions, step("focus", window="mail"), GIVE)
    windows = {it["app_id"]: it for it in rig.niri("Windows")["Windows"]}
    spaces = {it["id"]: it["idx"] for it in rig.niri("Workspaces")["Workspaces"]}
    assert {
        name: (
            spaces[it["workspace_id"]],
            it["layout"]["pos_in_scrolling_layout"][0],
            it["layout"]["window_size"][0],
        )
        for name, it in windows.items()
    } == {"mail": (1, 1, 936), "notes": (1, 2, 936), "music": (2, 1, 1888)}


def save_under_a_new_name(rig, script):
    file = folder(rig) / "letter to Ada.txt"
    preset(rig, ["mousepad", "--disable-server"], "*mousepad")
    editor = script.batch(TAKE, step("launch", preset="app"))["steps"][1]["window"]["id"]
    script.batch(
        step("type_text", text=LETTER, expect=editor), step("key", keys=["ctrl+shift+s"], expect=editor)
    )
    name = script.ref('(?:text|entry) "Name')
    script.batch(step("type_text", element=name, text=str(file), replace=True, submit=True), GIVE)
    wait_until(lambda: file.exists() and file.read_text() == LETTER)


def move_files_into_a_new_folder(rig, script):
    home = folder(rig)
    for name in ("alpha.txt", "beta.txt", "stay.txt"):
        (home / name).write_text(name)
    preset(rig, ["thunar"], "thunar", ["file"])
    launch = step("launch", preset="app", open=str(home))
    as_list = step("key", keys=["ctrl+2"], expect="thunar"), step("wait_for", until="text", text="beta.txt")
    files = script.batch(TAKE, launch, *as_list)["steps"][1]["window"]["id"]
    script.batch(step("key", keys=["ctrl+shift+n"], expect=files))
    name = step(
        "type_text",
        element=script.ref('(?:text|entry) .*= "New Folder"'),
        text="Done",
        replace=True,
        submit=True,
    )
    script.batch(name, step("wait_for", until="text", text="Done", window=files))
    drags = [
        step("drag", **{"from": {"name": name}, "to": {"name": "Done"}}) for name in ("alpha.txt", "beta.txt")
    ]
    script.batch(*drags, GIVE)
    wanted = {"Done/alpha.txt": "alpha.txt", "Done/beta.txt": "beta.txt", "stay.txt": "stay.txt"}
    wait_until(lambda: {str(it.relative_to(home)): it.read_text() for it in home.rglob("*.txt")} == wanted)


def carry_on_after_an_alert(rig, script):
    text = " ".join(f"word{number}" for number in range(60))
    log = rig.open_logged("alerting", lambda log: python_app("alerting", log)).log
    script.attempt("elements")
    stopped = script.attempt(
        "batch", steps=[TAKE, step("type_text", name="Message", text=text, submit=True), GIVE]
    )
    assert stopped.is_error and not log.events("enter"), stopped
    script.batch(
        step("click", name="Later"),
        step("type_text", name="Message", text=text, replace=True, submit=True),
        GIVE,
    )
    assert [it["value"] for it in log.events("enter")] == [text] and log.clicks() == ["Later"]


def run_a_command(rig, script):
    home = folder(rig)
    (home / "answer").write_text("seventeen green apples\n")
    preset(rig, ["foot"], "foot")
    reply = script.batch(
        TAKE,
        step("launch", preset="app"),
        step(
            "type_text",
            text=f"cd {home}; cat answer | tee copy; echo FINISHED | rev",
            expect="foot",
            submit=True,
        ),
        step("wait_for", until="text", text="DEHSINIF"),
        step("read_text"),
        GIVE,
    )
    assert "seventeen green apples" in reply["steps"][4]["text"]
    assert (home / "copy").read_text() == "seventeen green apples\n"


@dataclass
class Task:
    run: Callable
    most_calls: int
    only: str | None = None


TASKS = {
    "message": Task(send_a_message, 2),
    "form in GTK": Task(fill_in_a_form("gtk3"), 3),
    "form in Chromium": Task(fill_in_a_form("chromium"), 3),
    "arrange windows": Task(arrange_windows, 2, only="niri"),
    "save as": Task(save_under_a_new_name, 4),
    "move files": Task(move_files_into_a_new_folder, 5),
    "alert mid-text": Task(carry_on_after_an_alert, 4),
    "terminal": Task(run_a_command, 3),
}


def perform(rig, task):
    with rig.scope():
        script = Script(rig.agent())
        task.run(rig, script)
        assert len(script.replies) <= task.most_calls
        return script
