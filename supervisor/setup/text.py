"""Reading, changing and saving a file that is the owner's, so that nothing else about it changes."""

import contextlib
import os
import re
import shutil
import stat
import tempfile


class Unfit(Exception):
    """A change that cannot be made. Says why, and what to do about it."""


def short(path: str) -> str:
    home = os.path.expanduser("~").rstrip("/")
    return f"~{path[len(home) :]}" if home and path.startswith(f"{home}/") else path


def read(path: str) -> str | None:
    """None if it is missing. Line ends, a BOM and bytes that are not UTF-8 all survive `save`."""
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise Unfit(f"{short(path)} is not a regular file. Move it away.")
    except FileNotFoundError:
        return None
    with open(path, encoding="utf-8", errors="surrogateescape", newline="") as file:
        return file.read()


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def read_only(path: str) -> bool:
    """By its mode too, which root would override."""
    return os.path.exists(path) and not (os.stat(path).st_mode & stat.S_IWUSR and os.access(path, os.W_OK))


def save(path: str, text: str | None) -> None:
    """None removes it. A symlink stays one; mode, owner and hard links stay. A new file is private."""
    real = os.path.realpath(path)
    if text is None:
        os.unlink(real)
        return
    old = os.stat(real) if os.path.exists(real) else None
    if old and old.st_nlink > 1:
        with open(real, "r+b") as file:
            file.write(encode(text))
            file.truncate()
        return
    os.makedirs(os.path.dirname(real), exist_ok=True)
    descriptor, draft = tempfile.mkstemp(prefix=".cuctl-", dir=os.path.dirname(real))
    try:
        with open(descriptor, "wb") as file:
            if old:
                os.chown(draft, old.st_uid, old.st_gid)
                shutil.copystat(real, draft)  # before the write, so that watchers see a new time
            file.write(encode(text))
            file.flush()
            os.fsync(descriptor)
        os.replace(draft, real)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(draft)


def insert(text: str, at: int, addition: str) -> str:
    """With the line ends that the text has."""
    return text[:at] + (addition.replace("\n", "\r\n") if "\r\n" in text else addition) + text[at:]


def append(text: str, paragraph: str) -> str:
    gap = "" if not text.strip("\ufeff") else "\n" if text.endswith("\n") else "\n\n"
    return insert(text, len(text), gap + paragraph)


def next_line(text: str, at: int) -> int | None:
    """Where the next line starts, if no more than a `//` comment comes before."""
    rest = re.compile(r"[ \t]*(//[^\n]*)?\r?\n").match(text, at)
    return rest.end() if rest else None


def indent_at(text: str, at: int) -> str | None:
    """None if something stands before `at` on its line."""
    before = text[text.rfind("\n", 0, at) + 1 : at]
    return None if before.strip(" \t") else before


def cut(text: str, start: int, end: int) -> str:
    """With its lines, if nothing else stands on them."""
    indent, rest = indent_at(text, start), re.compile(r"[ \t]*(\r?\n|\Z)").match(text, end)
    if indent is not None and rest:
        start, end = start - len(indent), rest.end()
    return text[:start] + text[end:]


def cut_paragraph(text: str, start: int, end: int) -> str:
    """Also the blank line that `append` put before it."""
    gap = re.search(r"(?<=\n)\r?\n\Z", text[:start])
    rest = cut(text, start, end)
    return rest[: gap.start()] + rest[gap.end() :] if gap else rest
