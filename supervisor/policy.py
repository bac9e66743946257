"""policy.toml: what the owner allows."""

import difflib
import os
import re
import tomllib
from fnmatch import fnmatchcase
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator

from .sensitive import DENIED_APP_IDS

MAX_BYTES = 1 << 20
# Text copied from a web page has no-break spaces. Those in strings and comments are kept.
PASTED_SPACE = re.compile(r"""("(?:\\.|[^"\\\n])*"|'[^'\n]*'|#.*)|\xa0""")
Name = Annotated[str, Field(min_length=1)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


class Preset(_Table):
    name: Name
    argv: list[str] = Field(min_length=1)
    app_id: Annotated[list[Name], BeforeValidator(_listed), Field(min_length=1)]
    opens: list[str] = []


def matches(app_id: str, globs: list[str] | tuple[str, ...]) -> bool:
    return any(fnmatchcase(app_id.casefold(), glob.strip().casefold()) for glob in globs)


class Policy(_Table):
    deny_app_ids: list[str] = []
    allow_app_ids: list[str] = []
    deny_tools: list[str] = []
    confirm_lease: bool = False
    lease_idle_s: float = Field(default=300, gt=0)
    yield_to_user: bool = True
    allow_secret_fields: bool = False
    unrestricted: bool = False
    shared: bool = True
    capture_dir: Name = "~/Pictures/cuctl"
    preset: list[Preset] = []

    @field_validator("preset")
    @classmethod
    def _distinct(cls, presets: list[Preset]) -> list[Preset]:
        names = [preset.name for preset in presets]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"two presets are named {twice!r}; rename one")
        return presets

    @field_validator("deny_tools")
    @classmethod
    def _known(cls, names: list[str]) -> list[str]:
        """A mistyped name would leave the tool allowed."""
        from .tools import all_tools

        if wrong := next((name for name in names if name not in all_tools()), None):
            raise ValueError(f"there is no tool {wrong!r}; {suggestion(wrong, list(all_tools()))}")
        return names

    def excepts(self, app_id: str) -> bool:
        return matches(app_id, self.allow_app_ids)

    def denies(self, app_id: str) -> bool:
        """The owner's own deny list has no exceptions."""
        return matches(app_id, self.deny_app_ids) or (
            matches(app_id, DENIED_APP_IDS) and not self.excepts(app_id)
        )


class PolicyError(ValueError):
    """Names the line and the fix."""


def suggestion(wrong: str, known: list[str]) -> str:
    close = difflib.get_close_matches(wrong.lower(), known, 1)
    return f"did you mean {close[0]}?" if close else f"use one of {', '.join(known)}"


def _line_of(text: str, location: tuple[int | str, ...]) -> int:
    """The line of the key at `location`, else of the table that lacks it."""
    lines = list(enumerate(text.split("\n"), 1))
    key, fallback = location[0], 1
    if key == "preset" and len(location) > 2:
        headers = [number for number, line in lines if re.match(r"\s*\[\[\s*preset\s*\]\]", line)]
        if len(headers) > int(location[1]):
            key, fallback = location[2], headers[int(location[1])]
            end = next((number for number in headers if number > fallback), len(lines))
            lines = lines[fallback:end]
    pattern = rf"""\s*\[*\s*["']?{re.escape(str(key))}["']?\s*[=.\]]"""
    return next((number for number, line in lines if re.match(pattern, line)), fallback)


def _fix(problem: Any) -> str:
    key = next(part for part in reversed(problem["loc"]) if isinstance(part, str))
    in_preset = len(problem["loc"]) > 2
    match problem["type"]:
        case "extra_forbidden" if in_preset and key in Policy.model_fields:
            return f"{key} stands inside a preset; move it above the first [[preset]]"
        case "extra_forbidden":
            return (
                f"unknown key {key}; {suggestion(key, list((Preset if in_preset else Policy).model_fields))}"
            )
        case "missing":
            return f"this preset needs {key}"
        case "list_type" if key == "preset":
            return "write [[preset]], with double brackets"
        case "list_type":
            return f'{key} must be a list, such as {key} = ["…"]'
        case "bool_type":
            return f"{key} must be true or false, without quotes"
        case "float_type":
            return f"{key} must be a number, without quotes or a unit"
        case _:
            return f"{key}: {problem['msg'].removeprefix('Value error, ')}"


def parse(data: bytes) -> Policy:
    if len(data) > MAX_BYTES:
        raise PolicyError("the file is over 1 MiB; shorten it")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise PolicyError(f"line {line}: this is not UTF-8; save the file as UTF-8") from None
    text = PASTED_SPACE.sub(lambda found: found[1] or " ", re.sub(r"\r\n?", "\n", text))
    try:
        return Policy.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        said = str(error).replace("end of document", f"line {len(text.splitlines())}")
        raise PolicyError(f'{said}; write key = "text", true or ["a", "b"], with straight quotes') from None
    except ValidationError as error:
        # A mistyped key is also a missing one, and the better clue.
        problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        raise PolicyError(f"line {_line_of(text, problem['loc'])}: {_fix(problem)}") from None


class PolicyFile:
    """The file as it is now. While it is broken, the last good policy stays and `error` says why."""

    def __init__(self, path: str) -> None:
        self.path = path
        # If no reading has ever been good, we cannot know which apps the owner meant to hide.
        self.current = Policy(deny_app_ids=["*"])
        self.error: str | None = None
        self._data: bytes | None = None

    def refresh(self) -> None:
        """Bytes are compared, since two quick saves can share a timestamp."""
        try:
            data = b""
            if os.path.lexists(self.path):
                with open(self.path, "rb") as file:
                    data = file.read(MAX_BYTES + 1)
            if data != self._data:
                self._data = data
                self.current, self.error = parse(data), None
        except OSError as error:
            self._data, self.error = None, f"{self.path}: {error.strerror}; make it a readable file"
        except PolicyError as error:
            self.error = f"{self.path}: {error}"

    def status(self) -> dict[str, Any]:
        policy = self.current
        return {
            "path": self.path,
            "error": self.error,
            "presets": [preset.name for preset in policy.preset],
            **policy.model_dump(exclude={"preset"}, exclude_defaults=True),
        }
