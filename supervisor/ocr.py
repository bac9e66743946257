"""Reading a window from its pixels, for apps that have no accessibility."""

import difflib
import hashlib
from dataclasses import dataclass

from ..protocol.compositor import Window
from ..protocol.errors import CuctlError
from ..protocol.geometry import Rect
from ..protocol.ocr import Lines, Recognise, Word
from . import shots
from .call import Call

SOURCE = {"source": "ocr"}


@dataclass
class _Last:
    """A wait looks again and again, mostly at the same pixels."""

    digest: bytes = b""
    lines: Lines | None = None


async def read(call: Call, window: Window) -> list[list[Word]]:
    """The lines that show, with boxes in logical pixels from the window's corner."""
    call.require_readable(window)
    output = (await call.refresh()).output_showing(call.window(str(window.id)))
    shot = None
    if output:
        still = await shots.settle(call, output)
        await call.refresh()
        shot = await shots.shoot(call, output, still, window=window.id, alone=True, format="ppm")
    if not (output and shot and shot.scene and (place := shot.scene.placed.get(window.id))):
        raise CuctlError(
            "not_accessible", "This app has no accessibility, and OCR needs it in plain view. Focus it first."
        )
    last, digest = call.session.state(_Last), hashlib.sha1(shot.blobs[0]).digest()
    if last.lines is None or last.digest != digest:
        last.lines, last.digest = await call.ask(Recognise(scale=output.scale, blobs=shot.blobs[:1])), digest
    corner = (shot.area.x - place.x, shot.area.y - place.y)
    return [
        [
            Word(text=word.text, box=Rect(*(edge / output.scale for edge in word.box)).moved(*corner))
            for word in line
        ]
        for line in last.lines.lines
    ]


def text_of(lines: list[list[Word]]) -> str:
    return "\n".join(" ".join(word.text for word in line) for line in lines)


def _span(words: list[Word]) -> Rect:
    top = min(word.box.y for word in words)
    bottom = max(word.box.y + word.box.height for word in words)
    return Rect(words[0].box.x, top, words[-1].box.x + words[-1].box.width - words[0].box.x, bottom - top)


def find(lines: list[list[Word]], name: str) -> list[Rect]:
    """Runs of words that spell `name`: exactly, else in another case, else as a part of them."""
    count, wanted = len(name.split()), " ".join(name.split())
    runs = (
        [line[start : start + count] for line in lines for start in range(len(line) - count + 1)]
        if count
        else []
    )
    spelled = [(text_of([run]), run) for run in runs]
    tests = (
        wanted.__eq__,
        lambda text: text.casefold() == wanted.casefold(),
        lambda text: wanted.casefold() in text.casefold(),
    )
    for test in tests:
        if found := [_span(run) for text, run in spelled if test(text)]:
            return found
    return []


async def locate_text(call: Call, window: Window, name: str, nth: int | None, timeout: float) -> Rect:
    lines: list[list[Word]] = []

    async def look() -> list[Rect] | None:
        nonlocal lines
        found = find(lines := await read(call, window), name)
        return found if len(found) >= (nth or 1) else None

    if not (found := await call.on_each_change(look, timeout)):
        nearest = difflib.get_close_matches(name, {word.text for line in lines for word in line}, 5, 0.4)
        raise CuctlError(
            "element_not_found",
            "OCR found no such text. Try another, or a screenshot.",
            nearest=nearest,
            **SOURCE,
        )
    if len(found) > 1 and nth is None:
        raise CuctlError(
            "ambiguous_element",
            f"OCR found that text {len(found)} times. Pass nth, counted from the top.",
            **SOURCE,
        )
    return found[(nth or 1) - 1]
