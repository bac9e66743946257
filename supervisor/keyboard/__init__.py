"""Typing: routes, pacing, pasting and read-back."""

from .entering import enter_text
from .focus import focus_field

__all__ = ["enter_text", "focus_field"]
