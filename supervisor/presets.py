"""Turning a preset, and what it is asked to open, into a command."""

import os
import re
import shutil
from pathlib import Path
from urllib.parse import unquote, urlsplit

from ..protocol.errors import CuctlError
from . import sensitive
from .policy import Preset, matches


def _names(argv: list[str]) -> set[str]:
    """The program's own name and that of what it links to, each also without a version: python3.12 is python."""
    paths = [argv[0], os.path.realpath(shutil.which(argv[0]) or argv[0])]
    names = {os.path.basename(path) for path in paths}
    return names | {re.sub(r"[-\d.]+$", "", name) for name in names}


def why_restricted(argv: list[str], opens: bool = False) -> str | None:
    """Why a preset of this command needs `unrestricted`, if it does."""
    names, arguments = _names(argv), argv[1:]
    if "flatpak" in names:
        app = next((each for each in arguments[1:] if not each.startswith("-")), "")
        if arguments[:1] != ["run"] or not app or any(each.startswith("--command") for each in arguments):
            return "it makes flatpak do more than run an app"
        names, arguments = {app.rpartition(".")[2]}, arguments[arguments.index(app) + 1 :]
    if any(matches(name, sensitive.RUNS_ANYTHING) for name in names):
        return "it is a shell, an interpreter or a wrapper"
    if (arguments or opens) and any(matches(name, sensitive.TERMINALS) for name in names):
        return "it is a terminal with arguments"
    return None


def opened_argument(preset: Preset, target: str) -> str:
    """A URL or an absolute path, so it can never be read as an option."""
    if re.search(r"[\x00-\x1f]", target):
        raise CuctlError("invalid_argument", "`open` holds a control character. Remove it.")
    is_path = target.startswith(("/", "~/"))
    if not is_path and not re.match(r"[A-Za-z][A-Za-z0-9+.-]*:", target):
        raise CuctlError("invalid_argument", "`open` must be a URL with its scheme, or an absolute path.")
    scheme = "file" if is_path else target.partition(":")[0].lower()
    if scheme not in [each.lower() for each in preset.opens]:
        allowed = ", ".join(preset.opens) or "nothing"
        raise CuctlError(
            "invalid_argument",
            f"This preset opens {allowed}. The owner can add {scheme[:40]!r} to its `opens`.",
        )
    if (
        scheme == "file"
        and not Path(target if is_path else unquote(urlsplit(target).path)).expanduser().parent.is_dir()
    ):
        raise CuctlError("invalid_argument", "The folder of that file does not exist. Check the path.")
    return os.path.expanduser(target)


def _own_profile(argv: list[str], desk: str) -> list[str]:
    """With the owner's profile, a browser would hand over to the one on their screen."""
    names, profile = _names(argv), f"{desk}/profile-{os.path.basename(argv[0])}"
    given = {each.lstrip("-").partition("=")[0] for each in argv[1:]}
    if any(
        matches(name, ("chrom*", "google-chrome*", "brave*", "vivaldi*", "microsoft-edge*")) for name in names
    ):
        flags = ["--ozone-platform=wayland", "--force-renderer-accessibility", "--no-first-run"]
        flags += ["--password-store=basic", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
        return flags + ([] if "user-data-dir" in given else [f"--user-data-dir={profile}"])
    if (
        any(matches(name, ("firefox*", "librewolf", "zen", "zen-browser")) for name in names)
        and "profile" not in given
    ):
        os.makedirs(profile, exist_ok=True)
        return ["--profile", profile]
    if names & {"soffice", "libreoffice"} and not any("UserInstallation" in each for each in argv):
        return [f"-env:UserInstallation=file://{profile}"]
    return []


def command(preset: Preset, target: str | None, unrestricted: bool, desk: str | None) -> list[str]:
    """`desk` is the desk's directory, if this is one."""
    program = os.path.expanduser(preset.argv[0])
    argv = [program, *preset.argv[1:]]
    if not unrestricted and (why := why_restricted(argv, bool(preset.opens))):
        raise CuctlError("unrestricted_required", f"This preset is refused: {why}. Ask the owner.")
    opened = [] if target is None else [opened_argument(preset, target)]
    return [program, *(_own_profile(argv, desk) if desk else []), *argv[1:], *opened]
