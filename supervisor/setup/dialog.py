"""One run of setup: showing each change, asking, and making it."""

import contextlib
import difflib
import itertools
import operator
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar

from rich.console import Console
from rich.text import Text

from ...protocol.errors import CuctlError
from ..cli.lines import inert
from . import installation
from . import text as texts
from .ledger import Ledger
from .text import Unfit, short

Facts = dict[str, Any]
Remove = Callable[[str, Facts], str]
Check = Callable[[str], None]  # raises Unfit
T = TypeVar("T", str, list[str])


def show(line: str, style: str = "") -> None:
    """Names from files and apps must not steer the terminal."""
    Console(soft_wrap=True).print(Text("\t".join(map(inert, line.split("\t"))), style))


def _differing(old: T, new: T) -> tuple[T, T]:
    """Less the start and the end that they share."""

    def shared(ours: Iterable[str], theirs: Iterable[str]) -> int:
        return sum(1 for _ in itertools.takewhile(bool, map(operator.eq, ours, theirs)))

    head = shared(old, new)
    tail = shared(reversed(old[head:]), reversed(new[head:]))
    return old[head : len(old) - tail], new[head : len(new) - tail]


def _differences(old: str, new: str) -> Iterator[str]:
    """Without context, which can hold other servers' tokens. So can the rest of a changed line."""
    before, after = _differing(old.split("\n"), new.split("\n"))  # difflib is slow on a large file
    for kind, a, b, c, d in difflib.SequenceMatcher(None, before, after, False).get_opcodes():
        gone, come = "\n".join(before[a:b]), "\n".join(after[c:d])
        if kind == "replace" and 1 in (b - a, d - c):
            # From the end, or a new member's opening quote would count as its neighbour's.
            gone, come = (part and f"…{part[::-1]}…" for part in _differing(gone[::-1], come[::-1]))
        for sign, part in (("-", gone), ("+", come)) if kind != "equal" else ():
            yield from (f"{sign} {line.rstrip()}" for line in part.strip("\r\n").split("\n") if part.strip())


@dataclass
class Dialog:
    yes: bool
    dry_run: bool
    ledger: Ledger
    step: str = ""
    brief: bool = False  # this step's files are generated, and too long to show
    changed: set[str] = field(default_factory=set)
    failed: list[str] = field(default_factory=list)

    def say(self, line: str, style: str = "") -> None:
        show(f"  {line}", style)

    def skip(self, why: str) -> None:
        self.say(f"Skipped: {why}", "yellow")

    def warn_if_missing(self, program: str) -> None:
        """The cuctl that an entry of the owner's own runs."""
        if not installation.runnable(program):
            self.say(f"Its command {program} is missing. Make it {installation.program()}.", "yellow")

    @contextlib.contextmanager
    def doing(self, step: str, title: str) -> Iterator[None]:
        """One step's failure does not keep the others from being done."""
        self.step, self.brief = step, False
        show(title, "bold")
        try:
            yield
        except (Unfit, OSError) as error:
            self.say(f"Failed: {error}", "red")
            self.failed.append(title)

    def answer(self, question: str) -> str:
        print(f"  {question} ", end="", flush=True)
        line = sys.stdin.readline()
        if not (line and sys.stdin.isatty()):
            print()
        if not line:
            raise CuctlError("invalid_argument", "No answer came. Run it in a terminal, or pass --yes.")
        return line.strip()

    def agrees(self, question: str) -> bool:
        if self.dry_run:
            self.say(f"Would ask: {question}")
            return False
        said = "y" if self.yes else None
        while said not in ("", "y", "yes", "n", "no"):
            said = self.answer(f"{question} [Y/n]").lower()
        if said.startswith("n"):
            self.skip("you said no.")
        return not said.startswith("n")

    def done(self, what: str) -> None:
        self.changed.add(self.step)
        self.say(what, "green")

    def _offer(self, path: str, old: str | None, new: str | None) -> bool:
        verb = "Remove" if new is None else "Create" if old is None else "Change"
        lines = list(_differences(old or "", new)) if new is not None else []
        self.say(short(path))
        if self.brief and len(lines) > 3:
            lines = [*lines[:3], f"+ … {len(lines) - 3} more lines"]
        for line in lines:
            self.say(f"  {line}", "green" if line.startswith("+") else "red")
        if old is not None and texts.read_only(path):
            self.skip("that file is read-only. Make this change where it is generated.")
            return False
        return self.agrees(f"{verb} it?")

    def facts(self, path: str) -> Facts:
        return self.ledger.files[path].facts if path in self.ledger.files else {}

    def change(
        self,
        path: str,
        edit: Callable[[str], str],
        facts: Facts | None = None,
        check: Check | None = None,
        seed: str = "",
    ) -> bool:
        """Whether the file now is as `edit` wants it. A missing file starts as `seed`."""
        old = texts.read(path)
        if (new := edit(seed if old is None else old)) == old:
            self.say(f"{short(path)} is up to date.")
            return True
        if not self._offer(path, seed or None if old is None else old, new):
            return False
        # Its own program may have saved it while the question was open.
        old = texts.read(path)
        new = edit(seed if old is None else old)
        if check:
            check(new)
        self.ledger.write(self.step, path, old, new, facts or {})
        self.done("Written.")
        return True

    def provide(self, path: str, text: str) -> bool:
        """A file that is all ours, until the owner edits it."""
        old = texts.read(path)
        if old in (None, text) or self.ledger.is_ours(path, old):
            return self.change(path, lambda _: text)
        self.say(f"Kept your own {short(path)}. Remove it to get the current one.")
        return True

    def _reverted(self, path: str, text: str | None, remove: Remove | None) -> str | None:
        record = self.ledger.files[path]
        if self.ledger.is_ours(path, text) and not (record.layered and remove):
            with contextlib.suppress(FileNotFoundError):
                return record.before()
        return remove(text, record.facts) if remove and text else text

    def revert(self, remove: Remove | None = None) -> None:
        """This step's files. `remove` takes its lines out of one that has been edited since."""
        for path, record in list(self.ledger.files.items()):
            if record.step != self.step:
                continue
            old = texts.read(path)
            if (new := self._reverted(path, old, remove)) != old:
                if not self._offer(path, old, new):
                    continue
                texts.save(path, self._reverted(path, texts.read(path), remove))
                self.done("Removed." if new is None else "Undone.")
            elif old is not None:
                self.say(f"Kept {short(path)} as it is: what setup wrote has been edited since.")
            if not self.dry_run:
                del self.ledger.files[path]
                self.ledger.save()
