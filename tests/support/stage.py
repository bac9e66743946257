"""Seeded random layouts of tests/apps/target.py's windows on a real niri, and where they truly are."""

import contextlib
import io
import json
import math
import random
import socket
import subprocess

import numpy as np
from PIL import Image

from cuctl.protocol.compositor import Desktop
from cuctl.workers.compositor import niri_state

from .log import Log
from .looks import LOOKS, wallpaper
from .rig import Rig, wait_until
from .toolkits import python_app

PITCH, DOT, FIRST_RED, SLOTS = 48, 4, 232, 8
CONTENTS = ["plain"] * 5 + ["text", "panes", "panes", "sheet", "framed"]
MOVES = {"open": 5, "close": 1, "stack": 3, "width": 4, "height": 1, "tabs": 1.2, "float": 1.2, "centre": 1}
MOVES |= {"maximize": 0.5, "edges": 0.5, "fullscreen": 0.5}


def true_corners(frame, scale):
    """{slot: (x, y)} in logical pixels, for each window that shows a few of its dots."""
    ys, xs = np.nonzero((frame[..., 0] >= FIRST_RED) & (frame[..., 0] < FIRST_RED + SLOTS))
    red, green, blue = frame[ys, xs].astype(int).T
    left = (xs + 0.5) / scale - 8 - green // 3 * PITCH - DOT / 2
    top = (ys + 0.5) / scale - blue // 3 * PITCH - DOT / 2
    found = []
    for slot in range(SLOTS):
        own = (red == FIRST_RED + slot) & (green % 3 == 1) & (blue % 3 == 2) & (blue < 180) & (green < 180)
        if own.any():
            own &= (abs(left - np.median(left[own])) < DOT) & (abs(top - np.median(top[own])) < DOT)
        if own.sum() >= 40:
            found.append((own.sum(), slot, (float(left[own].mean()), float(top[own].mean()))))
    # At a fractional scale, a dot's blended rim can spell another slot.
    return {
        slot: corner
        for count, slot, corner in found
        if not any(more > count and math.dist(corner, other) < DOT for more, _, other in found)
    }


def shows_button(frame, slot, scale):
    return (frame == (1, 250, 8 * slot)).all(axis=-1).sum() >= 50 * scale**2  # a dot may lie on it


@contextlib.contextmanager
def staged(size="1920x1080"):
    """A niri with its animations on."""
    with Rig("niri", size, LOOKS["default"].config) as rig:
        yield Stage(rig)


class Stage:
    def __init__(self, rig):
        self.rig = rig
        self.log = Log(rig.home / "target.jsonl")
        self.serial = 0

    def ask(self, request):
        return self.rig.niri(request)[request]

    def desktop(self):
        windows, spaces = self.ask("Windows"), self.ask("Workspaces")
        return Desktop(
            compositor="niri", version="", pid=0, stream="", outputs=niri_state.outputs(self.ask("Outputs")),
            windows={it["id"]: niri_state.window(it) for it in windows},
            workspaces={it["id"]: niri_state.workspace(it) for it in spaces},
            focused=next((it["id"] for it in windows if it["is_focused"]), None),
        )  # fmt: skip

    def still_frame(self):
        frames = [self.frame()]

        def repeated():
            frames[:] = [*frames[-2:], self.frame()]
            return len(frames) == 3 and all(np.array_equal(frames[0], it) for it in frames[1:])

        wait_until(repeated)
        return frames[0]

    def act(self, action, **arguments):
        self.rig.niri({"Action": {action: arguments}})

    def tell(self, do, **order):
        self.serial += 1
        print(json.dumps({"do": do, "serial": self.serial, **order}), file=self.app.stdin, flush=True)
        self.log.wait("done", value=self.serial)

    def windows(self):
        return {int(it["title"][1:]): it for it in self.ask("Windows") if it["app_id"] == "target"}

    def frame(self):
        shot = subprocess.run(
            ["grim", "-t", "ppm", "-"], env=self.rig.desk_env, capture_output=True, check=True
        )
        return np.asarray(Image.open(io.BytesIO(shot.stdout)))

    def _start(self, stack, *argv, **options):
        child = stack.enter_context(subprocess.Popen(argv, stderr=subprocess.DEVNULL, **options))
        stack.callback(child.terminate)
        return child

    @contextlib.contextmanager
    def dressed(self, name):
        self.look = look = LOOKS[name]
        self.rig.config_path.write_text(look.config)
        with socket.socket(socket.AF_UNIX) as niri:
            niri.connect(self.rig.instance.socket)
            niri.sendall(b'"EventStream"\n')
            loads = (json.loads(line) for line in niri.makefile() if "ConfigLoaded" in line)
            next(loads)  # the state so far
            self.act("LoadConfigFile", path=None)
            assert not next(loads)["ConfigLoaded"]["failed"]
        with contextlib.ExitStack() as stack:
            stack.callback(wait_until, lambda: not self.windows() and not self.ask("Layers"))
            if look.wallpaper:
                mode, path = self.ask("Outputs")["winit"]["modes"][0], self.rig.home / "wallpaper.png"
                Image.fromarray(wallpaper(look.wallpaper, mode["width"], mode["height"])).save(path)
                self._start(stack, "swaybg", "-i", path, env=self.rig.desk_env)
            theme = {"GTK_THEME": "Adwaita:dark" if sum(look.paper) < 380 else "Adwaita"}
            self.app = self._start(
                stack, *python_app("target", self.log.path),
                env=self.rig.desk_env | theme, stdin=subprocess.PIPE, text=True,
            )  # fmt: skip
            if look.bar:
                self.tell("bar", edge=look.bar)
            wait_until(lambda: len(self.ask("Layers")) == bool(look.bar) + bool(look.wallpaper))
            yield

    def open(self, dice):
        slot = min(set(range(SLOTS)) - set(self.windows()))
        paper = self.look.paper if dice.random() < 0.85 else dice.choice([(255, 255, 255), (0, 0, 0)])
        self.tell(
            "window", name=f"w{slot}", slot=slot, paper=paper, content=dice.choice(CONTENTS),
            decorated=dice.random() < self.look.decorated, seed=dice.random(), margin=dice.randrange(14, 40),
            align=[dice.choice([1, 2, 3]), dice.choice([1, 2, 3])],
        )  # fmt: skip
        wait_until(lambda: slot in self.windows())

    def close(self, slot):
        self.tell("close", name=f"w{slot}")
        wait_until(lambda: slot not in self.windows())

    def move(self, dice):
        windows = self.windows()
        slot = dice.choice(sorted(windows))
        id, move = windows[slot]["id"], dice.choices(list(MOVES), list(MOVES.values()))[0]
        self.act("FocusWindow", id=id)
        if move == "open" and len(windows) < SLOTS - 1:
            self.open(dice)
        elif move == "close" and len(windows) > 2:
            self.close(slot)
        elif move == "stack":
            self.act("ConsumeOrExpelWindowLeft", id=id)
        elif move == "width":
            shares = [{"SetProportion": share} for share in (100 / 3, 100 / 3, 50, 200 / 3, 115)]
            change = dice.choice([*shares, {"SetFixed": dice.randrange(300, 900)}])
            self.act("SetWindowWidth", id=id, change=change)
        elif move == "height":
            self.act("SetWindowHeight", id=id, change={"SetProportion": dice.randrange(30, 65)})
        elif move == "tabs":
            self.act("ConsumeOrExpelWindowLeft", id=id)
            self.act("ToggleColumnTabbedDisplay")
        elif move == "float":
            self.act("ToggleWindowFloating", id=id)
            if not windows[slot]["is_floating"]:
                for action in ("SetWindowWidth", "SetWindowHeight"):
                    self.act(action, id=id, change={"SetFixed": dice.randrange(240, 480)})
                x, y = ({"SetProportion": dice.randrange(5, most)} for most in (55, 30))
                self.act("MoveFloatingWindow", id=id, x=x, y=y)
        elif move in ("centre", "maximize"):
            self.act("CenterColumn" if move == "centre" else "MaximizeColumn")
        elif move in ("edges", "fullscreen"):
            self.act("MaximizeWindowToEdges" if move == "edges" else "FullscreenWindow", id=id)

    def layouts(self, seed, count):
        """Rearranges the windows `count` times, and each time yields the slot of one to go to."""
        dice = random.Random(seed)
        for index in range(count):
            if index % 7 == 0:
                for slot in self.windows():
                    self.close(slot)
                for _ in range(dice.randint(1, 4)):
                    self.open(dice)
            else:
                for _ in range(dice.randint(1, 2)):
                    self.move(dice)
            yield dice.choice(sorted(self.windows()))
