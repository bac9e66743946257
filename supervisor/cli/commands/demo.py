"""`cuctl demo`."""

from pathlib import Path

from ..app import Compositor, app


@app.command
def demo(
    *,
    compositor: Compositor = None,
    picture: Path = Path("cuctl-demo.png"),
    desk: str | None = None,
) -> None:
    """Run a whole errand on a throwaway desk, then crash it on purpose and recover.

    Parameters
    ----------
    picture
        Where to save the screenshot.
    desk
        A name for the throwaway desk.
    """
    from ...demo import run

    run(compositor, picture, desk)
