"""Ways in which people dress niri."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from .rig import ANIMATED_NIRI

PALE, DARK, BLACK = (246, 245, 244), (53, 53, 53), (30, 30, 46)
NO_RING = "focus-ring { off; }\n"
ROUNDED = "window-rule { geometry-corner-radius 12; clip-to-geometry true; }\n"


class Look(NamedTuple):
    layout: str = ""  # the body of niri's `layout` section
    rest: str = ""
    paper: tuple[int, int, int] = PALE  # what most windows share
    decorated: float = 0.0  # the share of windows with a title bar and a shadow of their own
    wallpaper: str | None = None
    bar: str | None = None
    scale: float = 1

    @property
    def config(self):
        return (
            ANIMATED_NIRI + "gestures { hot-corners { off; }; }\n"
            f'output "winit" {{ scale {self.scale}; }}\n'
            f"layout {{\ndefault-column-width {{ proportion 0.5; }}\n{self.layout}\n}}\n{self.rest}"
        )


LOOKS = {
    "default": Look(),
    "decorations": Look(decorated=1, bar="TOP"),
    "dark": Look(paper=DARK, decorated=0.5),
    "wallpaper": Look("gaps 8\nshadow { on; }", paper=BLACK, wallpaper="photo", bar="TOP", decorated=0.3),
    "no gaps": Look("gaps 0", bar="BOTTOM"),
    "bare": Look("gaps 0\n" + NO_RING, decorated=0.3),
    "borders": Look(
        "gaps 12\nborder { on; width 3; }\nshadow { on; }\nstruts { left 40; right 40; top 10; }\n" + NO_RING,
        ROUNDED + "window-rule { match is-active=false; opacity 0.95; }\n",
        wallpaper="photo",
    ),
    "thin borders": Look(
        'gaps 6\nborder { on; width 2; active-color "#cba6f7"; inactive-color "#45475a"; }\n' + NO_RING,
        "prefer-no-csd\n",
        paper=BLACK,
        bar="LEFT",
    ),
    "scale 1.5": Look(decorated=0.5, scale=1.5, bar="TOP"),
    "gradient": Look(
        'gaps 10\ncenter-focused-column "always"\ntab-indicator { place-within-column; }\n'
        'focus-ring { width 2; active-gradient from="#f38ba8" to="#89b4fa" angle=45; }',
        ROUNDED,
        wallpaper="bricks",
        scale=1.25,
    ),
    "no ring": Look('gaps 20\nbackground-color "#e8e8e8"\n' + NO_RING, decorated=0.3),
}


def wallpaper(kind, width, height):
    """A stand-in for a photograph has detail at every size; bricks are full of straight lines."""
    dice = np.random.default_rng(1)
    pixels = np.zeros((height, width, 3))
    for cell, weight in ((300, 0.6), (40, 0.2), (6, 0.12), (1, 0.08)):
        noise = Image.fromarray(dice.integers(0, 226, (height // cell + 1, width // cell + 1, 3), np.uint8))
        pixels += weight * np.asarray(noise.resize((width, height), Image.Resampling.BILINEAR))
    if kind == "bricks":
        pixels[::45] = pixels[:, ::110] = 20
    return pixels.astype(np.uint8)
