"""The whole corpus in every toolkit, judged by each app's own log.

Words narrow it: `python -m tests.benchmarks.corpus niri foot chromium`. With `keys` it types all that keys can
carry, and with `de` or `ru` the compositor has that layout.
"""

import sys
import time

from tests.support.corpus import CORPUS
from tests.support.rig import STILL_NIRI, Rig
from tests.support.toolkits import FORMS, installed
from tests.support.typists import open_terminal

from .measuring import compositors

APPS = (*FORMS, "foot")


def run(rig, toolkit, via):
    window = open_terminal(rig) if toolkit == "foot" else rig.form(toolkit)
    field = "Terminal" if toolkit == "foot" else "Notes"
    target = {"expect": window.id} if toolkit == "foot" else {"name": field, "window": window.id}
    agent = rig.agent()
    agent.call("acquire_desktop")
    exact, verified, refused, wrong = 0, 0, 0, []
    for name, text in CORPUS.items():
        window.log.clear()
        reply = agent.attempt("type_text", text=text, replace=True, via=via, **target)
        if via == "keys" and reply.get("error") in ("unsupported", "text_too_long"):
            refused += 1
            continue
        try:
            window.log.wait("change", field, text, timeout=10)
            assert not window.log.events("enter")
            exact += 1
        except AssertionError:
            wrong.append(f"{name}: the app holds {window.log.state().get(field, '')[:80]!a}; {reply!r:.300}")
            continue
        state = reply.get("verification", {}).get("state")
        verified += state == "verified"
        if reply.is_error or state == "mismatch":
            wrong.append(f"{name}: exact, but {reply!r:.300}")
    return exact, verified, refused, wrong


def main(words):
    layout = next((word for word in words if word in ("de", "ru")), "us")
    configs = {
        "niri": f'{STILL_NIRI}input {{ keyboard {{ xkb {{ layout "{layout}"; }}; }}; }}',
        "sway": f"input * xkb_layout {layout}",
    }
    toolkits = [each for each in APPS if each in words] or APPS
    failed = False
    print(f"{len(CORPUS)} strings\n{'':16}{'exact':>7}{'verified':>10}{'refused':>9}{'seconds':>9}")
    for compositor in compositors(words):
        with Rig(compositor, config=configs[compositor]) as rig:
            for toolkit in filter(installed, toolkits):
                began = time.monotonic()
                with rig.scope():
                    exact, verified, refused, wrong = run(rig, toolkit, "keys" if "keys" in words else "auto")
                took = time.monotonic() - began
                print(
                    f"{compositor:6}{toolkit:10}{exact:7}{verified:10}{refused:9}{took:9.0f}",
                    *wrong,
                    sep="\n  ",
                    flush=True,
                )
                failed |= bool(wrong)
    return failed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
