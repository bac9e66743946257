"""Clicks by name in each toolkit on a real niri: tiled and floating, with and without client-side
decorations, at scale 1 and 1.5.

A form's 10 px button must log a real press and a click. LibreOffice's Save button must write the file.
"""

import argparse
import itertools

from tests.support import toolkits
from tests.support.looks import Look
from tests.support.rig import Rig, wait_until

TOOLKITS = (*toolkits.FORMS, "libreoffice")
DOCUMENT = """<?xml version="1.0"?><office:document office:version="1.3"
xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
office:mimetype="application/vnd.oasis.opendocument.text"><office:body><office:text/></office:body>
</office:document>"""


def config(scale, decorations):
    return Look(scale=scale, rest="" if decorations else "prefer-no-csd\n").config


def _open_form(rig, toolkit, decorations):
    app = rig.form(toolkit, decorations=decorations)
    target = {"name": "Tiny"}
    return app, target, app.log.clear, lambda: app.log.clicks() == ["Tiny"] and app.log.events("press")


def _open_writer(rig, _, decorations):
    document = rig.home / "letter.fodt"
    document.write_text(DOCUMENT)
    document.with_name(".~lock.letter.fodt#").unlink(missing_ok=True)
    window = rig.open(toolkits.writer_argv(rig.home, document), toolkits.WRITER_APP_ID)
    written = []

    def reset():
        written[:] = [document.stat().st_mtime_ns]

    return (
        window,
        {"name": "Save", "role": "button"},
        reset,
        lambda: document.stat().st_mtime_ns != written[0],
    )


def outcomes(rig, toolkit, decorations):
    """Tiled, then floating."""
    found = []
    with rig.scope():
        agent = rig.agent()
        agent.call("acquire_desktop")
        rig.probe()  # a neighbour
        opener = _open_writer if toolkit == "libreoffice" else _open_form
        window, target, reset, received = opener(rig, toolkit, decorations)
        for move in ("MoveWindowToTiling", "MoveWindowToFloating"):
            rig.niri({"Action": {move: {"id": window.id}}})
            floating = move == "MoveWindowToFloating"
            wait_until(
                lambda floating=floating: any(
                    it["id"] == window.id and it["floating"] == floating for it in rig.windows()
                )
            )
            reset()
            reply = agent.attempt("click", window=str(window.id), timeout_ms=20000, **target)
            if reply.is_error or "via" in reply:
                found.append(reply.get("error") or f"action ({reply['why']})")
                continue
            try:
                wait_until(received, 10)
                found.append("hit")
            except AssertionError:
                found.append("MISSED")
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--toolkits", nargs="+", default=TOOLKITS, choices=TOOLKITS)
    parser.add_argument("--scales", nargs="+", default=[1, 1.5], type=float)
    options, everything = parser.parse_args(), []
    print(f"{'toolkit':12} scale decorations tiled, floating")
    for scale, decorations in itertools.product(options.scales, (False, True)):
        with Rig("niri", config=config(scale, decorations)) as rig:
            for toolkit in filter(toolkits.installed, options.toolkits):
                everything += (found := outcomes(rig, toolkit, decorations))
                print(f"{toolkit:12} {scale:5} {decorations!s:11} {', '.join(found)}", flush=True)
    print(f"{everything.count('hit')} of {len(everything)} hit")
    raise SystemExit(set(everything) != {"hit"})


if __name__ == "__main__":
    main()
