"""The OCR worker reads windows that have no accessibility, with Tesseract."""

import asyncio
import contextlib
import csv
import io
import itertools
import os
import shutil

from PIL import Image, ImageChops, ImageOps

from ..protocol.channel import Link
from ..protocol.errors import CuctlError
from ..protocol.geometry import Rect
from ..protocol.ocr import Lines, Recognise, Word

# Screen text is about a third of the size that Tesseract was trained on.
ENLARGE = 3.0
MAX_PIXELS = 12e6
BORDER = 12
BLANK = 40  # of 255: less contrast with the background than this is not ink


def _ink(image: Image.Image) -> Image.Image:
    """How far each pixel is from the commonest colour, which serves dark themes and coloured text alike."""
    sample = image.resize((64, 64), Image.Resampling.NEAREST)
    _, background = max(sample.getcolors(64 * 64) or [], key=lambda each: each[0])
    red, green, blue = ImageChops.difference(image, Image.new("RGB", image.size, background)).split()
    return ImageChops.lighter(red, ImageChops.lighter(green, blue))


def _lines(table: str, factor: float, left: int, top: int) -> list[list[Word]]:
    rows = csv.DictReader(io.StringIO(table), delimiter="\t", quoting=csv.QUOTE_NONE)
    words = (row for row in rows if (row["text"] or "").strip())

    def word(row: dict[str, str]) -> Word:
        x, y, width, height = (int(row[key]) for key in ("left", "top", "width", "height"))
        box = Rect(*(edge / factor for edge in (x - BORDER, y - BORDER, width, height)))
        return Word(text=row["text"], box=box.moved(left, top))

    by_line = itertools.groupby(words, lambda row: (row["block_num"], row["par_num"], row["line_num"]))
    return [[word(row) for row in line] for _, line in by_line]


async def recognise(request: Recognise) -> Lines:
    if not shutil.which("tesseract"):
        raise CuctlError(
            "not_accessible",
            "This app has no accessibility, and OCR is not installed. Use a screenshot, or ask the owner to "
            "install Tesseract.",
        )
    ink = _ink(Image.open(io.BytesIO(request.blobs[0])))
    if not (used := ink.point([255 * (level > BLANK) for level in range(256)]).getbbox()):
        return Lines(lines=[])
    ink = ink.crop(used)
    factor = min(max(1.0, ENLARGE / request.scale), (MAX_PIXELS / ink.width / ink.height) ** 0.5)
    large = ink.resize((round(ink.width * factor), round(ink.height * factor)), Image.Resampling.BICUBIC)
    page = io.BytesIO()
    ImageOps.invert(ImageOps.expand(ImageOps.autocontrast(large), BORDER)).save(page, "ppm")
    tesseract = await asyncio.create_subprocess_exec(
        *("tesseract", "stdin", "stdout", "--psm", "6", "--dpi", "288", "tsv"),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
        env=os.environ | {"OMP_THREAD_LIMIT": "1"},  # its threads cost more than they save
    )
    try:
        table, said = await tesseract.communicate(page.getvalue())
    finally:
        with contextlib.suppress(ProcessLookupError):
            tesseract.kill()
    if tesseract.returncode:
        raise CuctlError("upstream_error", f"Tesseract failed: {said.decode(errors='replace')[-200:]}")
    return Lines(lines=_lines(table.decode(), factor, *used[:2]))


async def main(link: Link) -> None:
    await link.serve([recognise])
