"""Typing: routes, pacing, pasting and read-back."""

from .entering import enter_text

__all__ = ["enter_text"]
