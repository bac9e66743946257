"""The `screenshot` tool."""

import contextlib
import os
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from ...protocol.compositor import Output, Window
from ...protocol.errors import CuctlError
from ...protocol.geometry import Rect
from .. import elements, shots
from ..arguments import Arguments, Spelled
from ..call import Call
from ..elements.showing import quoted
from ..results import Result
from .definition import tool


class Region(Arguments):
    x: float = Field(ge=0)
    y: float = Field(ge=0)
    width: float = Field(ge=1)
    height: float = Field(ge=1)


class ScreenshotArguments(Arguments):
    window: str | None = None
    output: str | None = None
    region: Region | None = Field(None, description="zoom into these pixels of screenshot_ref")
    screenshot_ref: Annotated[str | None, Spelled(shots.is_screenshot_ref)] = None
    max_width: int | None = Field(None, ge=16)
    format: Literal["jpeg", "png"] = "jpeg"
    marks: bool = Field(False, description="draw element refs")
    save_path: str | None = Field(None, description="new .png in the owner's capture_dir")

    @model_validator(mode="after")
    def _one_subject(self) -> Self:
        if sum(each is not None for each in (self.window, self.output, self.region)) > 1:
            raise ValueError("give only one of window, output and region")
        return self


def _destination(call: Call, wanted: str) -> Path:
    folder = (Path.home() / os.path.expanduser(call.policy.capture_dir)).resolve()
    if "\0" in wanted or len(os.fsencode(os.path.basename(wanted))) > 255:
        raise CuctlError(
            "invalid_argument", "save_path is not a possible file name. Choose a plain, short one."
        )
    path = folder / os.path.expanduser(wanted)
    if not path.resolve().is_relative_to(folder) or path.suffix.lower() != ".png":
        raise CuctlError("invalid_argument", f"save_path must be a .png inside {folder}, such as shot.png.")
    if os.path.lexists(path):
        raise CuctlError("invalid_argument", "save_path exists already. Choose a new name.")
    return path.resolve()


def _save(path: Path, data: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(data)
    except OSError as error:
        raise CuctlError(
            "upstream_error", f"The file was not saved: {error.strerror}. Try another name."
        ) from None


def _off_screen(window: Window) -> CuctlError:
    return CuctlError("element_unmappable", f"Window {window.id} is not on the screen. Focus it first.")


def _subject(call: Call, args: ScreenshotArguments) -> tuple[Output, Rect | None, Window | None]:
    desktop = call.desktop
    if args.region:
        source = call.session.state(shots.Album).get(args.screenshot_ref)
        pixels = Rect(**args.region.model_dump()).overlap(Rect(0, 0, *source.size))
        if pixels is None:
            raise CuctlError(
                "invalid_argument", f"region is outside {source.ref}: {source.size[0]}x{source.size[1]}."
            )
        return source.output, source.part(pixels), None
    if args.window:
        window = call.window(args.window)
        call.require_readable(window)
        if output := desktop.output_showing(window):
            return output, None, window
        raise _off_screen(window)
    if args.output and args.output not in desktop.outputs:
        raise CuctlError("invalid_argument", f"There is no such output. Use {' or '.join(desktop.outputs)}.")
    return desktop.outputs[args.output] if args.output else shots.focused_output(desktop), None, None


async def _marks(call: Call, window: Window) -> list[elements.Mark]:
    with contextlib.suppress(CuctlError):
        return await elements.boxes(call, window)
    return []


@tool("Screenshot", "look")
async def screenshot(call: Call, args: ScreenshotArguments) -> Result:
    """An image of the focused output, another output, a window or a region."""
    destination = _destination(call, args.save_path) if args.save_path is not None else None
    output, area, window = _subject(call, args)
    marked = (window or call.desktop.focused_window) if args.marks else None
    marks = await _marks(call, marked) if marked and call.desktop.output_showing(marked) == output else []
    subject = window or (marked if marks else None)
    about, image, shot = await shots.take(
        call,
        output,
        area=area,
        window=subject and subject.id,
        crop=window is not None,
        marks={mark.ref: mark.box for mark in marks},
        format=args.format,
        max_width=args.max_width,
        lossless_copy=destination is not None,
    )
    if window and shot.scene and window.id not in shot.scene.placed:
        if window.id not in shot.scene.unsure:
            raise _off_screen(window)
        about["detail"] = "The window could not be placed, so this is its whole output."
    if marks and subject and shot.scene and subject.id in shot.scene.placed:
        about["marks"] = [f"{mark.ref} {mark.role} {quoted(mark.name)}" for mark in marks]
    elif args.marks:
        about["marks"] = "None: they need a window that is accessible and placed. Use `elements`, or pixels."
    if destination:
        _save(destination, shot.blobs[2])
        about["saved"] = str(destination)
    return Result(about, [image])
