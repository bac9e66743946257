"""What setup has changed, and a copy of each file from before, for `--undo`."""

import contextlib
import hashlib
import os
from typing import Any

from pydantic import BaseModel, ValidationError

from ...protocol.runtime import audit_path, private_directory, write_atomically
from . import text as texts


def digest(text: str | None) -> str:
    return "" if text is None else hashlib.sha256(texts.encode(text)).hexdigest()


def directory() -> str:
    return f"{os.path.dirname(audit_path())}/setup"


class Record(BaseModel):
    step: str
    backup: str | None  # the copy's name; None if there was no file
    layered: bool  # the copy itself holds what an earlier setup wrote
    written: str  # the digest of the file as setup left it
    facts: dict[str, Any]  # what the step needs to find its own lines again

    def before(self) -> str | None:
        if self.backup is None:
            return None
        if (text := texts.read(f"{directory()}/{self.backup}")) is None:
            raise FileNotFoundError(self.backup)
        return text


class Ledger(BaseModel):
    files: dict[str, Record] = {}
    directories: list[str] = []  # those that setup made
    switched_on: set[str] = set()

    @classmethod
    def load(cls) -> "Ledger":
        path = f"{directory()}/changes.json"
        try:
            return cls.model_validate_json(texts.read(path) or "{}")
        except ValidationError:
            raise texts.Unfit(
                f"{texts.short(path)} is damaged. Remove it; --undo then forgets the earlier changes."
            ) from None

    def _will_make(self, path: str) -> None:
        while not os.path.exists(path) and path not in self.directories:
            self.directories.append(path)
            path = os.path.dirname(path)

    def _directory(self) -> str:
        """Private, since the copies can hold other servers' tokens."""
        self._will_make(directory())
        os.makedirs(os.path.dirname(directory()), 0o700, exist_ok=True)
        return private_directory(directory())

    def save(self) -> None:
        write_atomically(f"{self._directory()}/changes.json", self.model_dump_json(indent=2).encode())

    def switch_on(self, step: str) -> None:
        self.switched_on.add(step)
        self.save()

    def is_ours(self, path: str, text: str | None) -> bool:
        return path in self.files and self.files[path].written == digest(text)

    def write(self, step: str, path: str, old: str | None, new: str, facts: dict[str, Any]) -> None:
        """The record comes first, so that a crash leaves no change without one."""
        earlier = self.files.get(path)
        if earlier and self.is_ours(path, old):
            backup, layered = earlier.backup, earlier.layered
        elif old is None:
            backup, layered = None, False
        else:
            backup, layered = f"{step}-{digest(path + old)[:8]}-{os.path.basename(path)}", bool(earlier)
            write_atomically(f"{self._directory()}/{backup}", texts.encode(old))
        self._will_make(os.path.dirname(os.path.realpath(path)))
        self.files[path] = Record(step=step, backup=backup, layered=layered, written=digest(new), facts=facts)
        self.save()
        try:
            texts.save(path, new)
        except OSError:
            del self.files[path]
            self.files |= {path: earlier} if earlier else {}
            self.save()
            raise

    def tidy(self) -> None:
        """Removes the copies that no record needs, and what setup made if it is empty now."""
        if not os.path.isdir(directory()):
            return
        self.save()
        needed = {each.backup for each in self.files.values()}
        for name in os.listdir(directory()):
            if name not in needed and (name != "changes.json" or not (self.files or self.switched_on)):
                os.unlink(f"{directory()}/{name}")
        for path in sorted(self.directories, key=len, reverse=True):
            with contextlib.suppress(OSError):
                os.rmdir(path)
