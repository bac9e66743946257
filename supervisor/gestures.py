"""The pointer steps of a click, a scroll and a drag."""

import itertools
import math
from typing import NamedTuple

from ..protocol.compositor import Desktop, Output
from ..protocol.geometry import LayoutPoint, OutputPoint, to_units
from ..protocol.input import Button, Checkpoint, Move, Pause, Step, Wheel

BUTTONS = {"left": 0x110, "right": 0x111, "middle": 0x112, "back": 0x113, "forward": 0x114}
STEP_S = 0.012
MIN_STEPS = 8  # toolkits start a drag only after motion in steps
GRIP_S = 0.05
DROP_S = 0.05  # for an app that cannot be asked whether it has caught up
CATCH_UP_S = 2.5
CORNER = 2  # logical pixels; niri's hot corners are one


class Spot(NamedTuple):
    output: Output
    point: OutputPoint

    @property
    def in_layout(self) -> LayoutPoint:
        return LayoutPoint(self.output.rect.x + self.point.x, self.output.rect.y + self.point.y)


def pointer_size(desktop: Desktop, output: Output) -> tuple[float, float]:
    """What the compositor stretches absolute motion over. niri rounds up here, though its IPC rounds down."""
    if desktop.compositor == "niri":
        return math.ceil(output.area.width), math.ceil(output.area.height)
    return output.rect.width, output.rect.height


def move(desktop: Desktop, spot: Spot) -> Move:
    size = pointer_size(desktop, spot.output)
    return Move(output=spot.output.name, to=to_units(spot.point, size, spot.output.transform))


def arrive(desktop: Desktop, spot: Spot) -> list[Step]:
    """Twice: after an app closes its own menu, niri spends one motion on ending the grab, and a press would
    land where the pointer was before."""
    return [move(desktop, spot)] * 2


def click(desktop: Desktop, spot: Spot, button: str, count: int) -> list[Step]:
    code = BUTTONS[button]
    return [*arrive(desktop, spot), *[Button(code=code, down=True), Button(code=code, down=False)] * count]


def scroll(desktop: Desktop, spot: Spot, across: int, down: int) -> list[Step]:
    """Notch by notch: many apps count events, not distance."""
    steps = arrive(desktop, spot)
    for horizontal, notches in ((True, across), (False, down)):
        steps += [Wheel(horizontal=horizontal, notches=1 if notches > 0 else -1), Pause(seconds=0.002)] * abs(
            notches
        )
    return steps


def spin(desktop: Desktop, spot: Spot, down: int) -> list[Step]:
    """Any distance in a bounded number of events. One would not do: Qt scrolls a page at most for each."""
    count = min(abs(down), 300)
    shares = [down * (n + 1) // count - down * n // count for n in range(count)]
    turns = ([Wheel(horizontal=False, notches=share), Pause(seconds=0.002)] for share in shares)
    return [*arrive(desktop, spot), *itertools.chain(*turns)]


def _on_the_way(desktop: Desktop, point: LayoutPoint) -> Spot | None:
    """None between outputs, and in their corners."""
    for output in desktop.outputs.values():
        if output.rect.contains(*point):
            x, y = point.x - output.rect.x, point.y - output.rect.y
            cornered = min(x, output.rect.width - x) < CORNER and min(y, output.rect.height - y) < CORNER
            return None if cornered else Spot(output, OutputPoint(x, y))
    return None


def drag(desktop: Desktop, spots: list[Spot], button: str, seconds: float) -> list[Step]:
    """Through each spot exactly, at an even speed."""
    legs = list(itertools.pairwise(spots))
    lengths = [math.dist(start.in_layout, end.in_layout) for start, end in legs]
    total = max(MIN_STEPS, seconds / STEP_S)
    route: list[Spot] = []
    for (start, end), length in zip(legs, lengths, strict=True):
        count = math.ceil(total * length / (sum(lengths) or 1))
        (x, y), (to_x, to_y) = start.in_layout, end.in_layout
        between = (
            LayoutPoint(x + (to_x - x) * n / count, y + (to_y - y) * n / count) for n in range(1, count)
        )
        route += [*filter(None, (_on_the_way(desktop, point) for point in between)), end]
    code, pause = BUTTONS[button], Pause(seconds=seconds / len(route))
    steps: list[Step] = [*arrive(desktop, spots[0]), Button(code=code, down=True), Pause(seconds=GRIP_S)]
    for spot in route:
        steps += [move(desktop, spot), pause]
    # A slow app has yet to start the drag; then the target has to ask for the data, and then to accept it.
    # Each of those is answered on a later motion, and an early release would drop nothing.
    catch_up = [Checkpoint(seconds=CATCH_UP_S), move(desktop, spots[-1]), Pause(seconds=DROP_S)]
    return [*steps, *catch_up * 3, Checkpoint(seconds=CATCH_UP_S), Button(code=code, down=False)]
