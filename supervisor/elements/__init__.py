"""Windows as their apps describe them over AT-SPI: reading, naming and acting on elements."""

from .asking import NotAccessible
from .targets import Element, ElementTarget, resolve, takes_text, wait_for_event
from .touching import (
    Mark,
    boxes,
    can_activate,
    field_of,
    focus_element,
    read_field,
    refuse_secret_at,
    reveal,
    verification,
)
from .watching import changes, forget, matches, quiet, window_text

__all__ = [
    "Element", "ElementTarget", "Mark", "NotAccessible", "boxes", "can_activate", "changes",
    "field_of", "focus_element", "forget", "matches", "quiet", "read_field",
    "refuse_secret_at", "resolve", "reveal", "takes_text", "verification", "wait_for_event", "window_text",
]  # fmt: skip
