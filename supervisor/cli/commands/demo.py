"""`cuctl demo`."""

from pathlib import Path
from typing import Literal

from ..app import Desk, app


@app.command
def demo(
    *,
    compositor: Literal["niri", "sway"] | None = None,
    picture: Path = Path("cuctl-demo.png"),
    desk: Desk = None,
) -> None:
    """Run a whole errand on a throwaway desk, then crash it on purpose and recover.

    Parameters
    ----------
    compositor
        niri if it is installed, else sway.
    picture
        Where to save the screenshot.
    desk
        A name for the throwaway desk.
    """
    from ...demo import run

    run(compositor, picture, desk)
