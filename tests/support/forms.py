"""Opening the test form or a document on a rig, and finding its elements."""

import tempfile
from pathlib import Path

import pytest

from . import toolkits
from .rig import wait_until

# What a toolkit says does not depend on the compositor, so most run only on the quicker one.
ON_SWAY = {name: pytest.param(name, marks=pytest.mark.only("sway")) for name in toolkits.FORMS}
EACH_TOOLKIT = ["gtk3", ON_SWAY["gtk4"], ON_SWAY["qt6"], "chromium", ON_SWAY["firefox"]]


def open_form(rig, toolkit, **options):
    """The result has `log`, `toolkit`, `process` and `id`."""
    if not toolkits.installed(toolkit):
        pytest.skip(f"{toolkit} is not installed")
    return rig.form(toolkit, **options)


def open_writer(rig, text):
    """The result has the `document`, a plain text file that holds `text`."""
    if not toolkits.installed("libreoffice"):
        pytest.skip("LibreOffice is not installed")
    document = Path(tempfile.mkdtemp(dir=rig.home), "letter.txt")
    document.write_text(text)
    window = rig.open(toolkits.writer_argv(rig.home, document), toolkits.WRITER_APP_ID)
    window.document, window.pid = document, rig.pids()[window.id]  # `process` only starts it
    return window


def listed(agent, **arguments):
    return agent.call("elements", format="json", **arguments).get("elements", [])


def one(agent, name, **arguments):
    """The element of exactly that name, once there is one."""

    def found():
        reply = agent.attempt("elements", format="json", name=name, **arguments)
        return [it for it in reply.get("elements", []) if it.get("name") == name]

    return wait_until(found)[0]
