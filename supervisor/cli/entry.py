"""`serve` and `stop` are dispatched before anything slow is imported."""

import os
import sys


def _plain_options(words: list[str], known: tuple[str, ...]) -> dict[str, str] | None:
    """None for anything but `--name value` pairs, which the full parser then takes."""
    options = dict(zip(words[::2], words[1::2], strict=False))
    return options if 2 * len(options) == len(words) and all(name in known for name in options) else None


def _dispatch(words: list[str]) -> None:
    if words[:1] == ["stop"] and (options := _plain_options(words[1:], ("--desk",))) is not None:
        from .stop import stop

        return stop(options.get("--desk"))
    options = _plain_options(words[1:], ("--desk", "--tools")) if words[:1] == ["serve"] else None
    if options is not None and options.get("--tools", "all") in ("all", "observe"):
        from ..bridge import Bridge

        return Bridge(options.get("--desk"), options.get("--tools") == "observe").run()
    from .app import run

    return run(words)


def main() -> None:
    from ...protocol.errors import CuctlError

    try:
        _dispatch(sys.argv[1:])
    except BrokenPipeError:
        os._exit(0)
    except (CuctlError, OSError) as error:
        sys.exit(f"cuctl: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
