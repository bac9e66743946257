"""What accessibility says about where the keys go."""

from ...protocol.compositor import Window
from ..call import Call


async def refuse_secret(call: Call, window: Window | None) -> None:
    """Accessibility is not wired in yet."""
