"""Comparing what a field holds with what was typed into it."""

import re
from dataclasses import dataclass

from ..results import Json, read_back

SHOWN = 400  # characters of a field that a mismatch quotes
SHOWN_IF_RIGHT = 120
BIDI_MARKS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")


def _common(one: str, other: str) -> int:
    """The length of their common beginning."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (left, right) in pairs if left != right), min(len(one), len(other)))


@dataclass(frozen=True)
class Insertion:
    kept: str  # what the field held, less the selection that typing replaces
    text: str

    @classmethod
    def into(cls, before: str, selection: tuple[int, int] | None, text: str) -> "Insertion":
        start, end = sorted(selection or (0, 0))
        return cls(before[:start] + before[end:], text)

    @property
    def length(self) -> int:
        return len(self.kept) + len(self.text)

    def place_in(self, after: str) -> int | None:
        """Where the text stands, if `after` is exactly the kept text with ours put in at one place."""
        if len(after) != self.length:
            return None
        earliest = len(self.kept) - _common(after[::-1], self.kept[::-1])
        place = after.find(self.text, earliest, _common(after, self.kept) + len(self.text))
        return None if place < 0 else place

    def under_way(self, after: str) -> bool:
        """Whether `after` holds only a beginning of the text, perhaps none."""
        arrived = len(after) - len(self.kept)
        return 0 <= arrived < len(self.text) and Insertion(self.kept, self.text[:arrived]).holds(after)

    def holds(self, after: str) -> bool:
        return self.place_in(after) is not None

    def holds_but_for_bidi_marks(self, after: str) -> bool:
        """Firefox takes them, and leaves them out of what it tells accessibility."""
        return not self.holds(after) and Insertion(self.kept, BIDI_MARKS.sub("", self.text)).holds(after)

    def verification(self, after: str) -> Json:
        """A long field is quoted around the end of our text, or around the first difference."""
        place = self.place_in(after)
        if place is None:
            start = _common(after, self.kept)
            size, middle = SHOWN, start + _common(after[start:], self.text)
        else:
            size, middle = SHOWN_IF_RIGHT, place + len(self.text)
        offset = max(0, min(middle - size // 2, len(after) - size))
        part = {"offset": offset, "length": len(after)} if len(after) > size else {}
        return read_back("text", after[offset : offset + size], place is not None) | part
