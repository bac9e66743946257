import contextlib
import io
import os
import random
import signal
import time

import pytest
from PIL import Image

from cuctl.protocol.process import Process
from cuctl.workers.clipboard.loan import IGNORED_S
from tests.support.clipboard import clipboard, copy
from tests.support.owner import input_method
from tests.support.rig import Rig, wait_until
from tests.support.typists import open_editor

TEXT = "text/plain;charset=utf-8"
SECRET = {TEXT: b"hunter2", "x-kde-passwordManagerHint": b"secret"}


def picture():
    file = io.BytesIO()
    Image.frombytes("RGB", (400, 400), random.Random(1).randbytes(480_000)).save(file, "png")
    return file.getvalue()


IMAGE = {"image/png": picture()}
RICH = IMAGE | {TEXT: "ownér".encode(), "text/html": b"<b>own\0er</b>\n", "application/x-empty": b""}


@pytest.fixture(scope="module")
def shared_editor(shared_rig):
    with shared_rig.scope():
        yield open_editor(shared_rig)


@pytest.fixture
def editor(shared_editor, rig, agent):
    rig.focus(shared_editor.id)
    agent.call("type_text", text=".", expect="editor", replace=True)
    agent.call("key", keys=["BackSpace"], expect="editor")
    shared_editor.log.wait("change", "Text", "")
    shared_editor.log.clear()
    return shared_editor


def paste(agent, text):
    return agent.start("type_text", text=text, expect="editor", via="paste")


@pytest.mark.parametrize("contents", [IMAGE, RICH, {}], ids=["image", "several types", "empty"])
def test_pastes_put_the_clipboard_back(rig, agent, editor, contents):
    copy(rig, contents)
    assert paste(agent, "one\n").result()["via"] == "paste"
    assert clipboard(rig) == contents
    quick = [paste(agent, "two\n"), paste(agent, "two\n")]
    assert [each.result()["typed"] for each in quick] == [4, 4]
    editor.log.wait("change", "Text", "one\ntwo\ntwo\n")
    assert clipboard(rig) == contents


def test_a_copy_from_a_real_app_comes_back(rig, agent, editor):
    agent.call("type_text", text="kept", expect="editor")
    agent.call("key", keys=["ctrl+a", "ctrl+c", "End"], expect="editor")
    before = wait_until(lambda: (found := clipboard(rig)).get(TEXT) == b"kept" and found)
    assert paste(agent, " more").result()["via"] == "paste"
    editor.log.wait("change", "Text", "kept more")
    assert clipboard(rig) == before


@contextlib.contextmanager
def hung_mid_paste(agent, editor):
    """The app has the paste key, and has not fetched the text."""
    hang = editor.log.path.with_name(f"{editor.log.path.name}.hang")
    hang.touch()
    try:
        pasting = paste(agent, "ours\n")
        editor.log.wait("hung")
        yield pasting
    finally:
        hang.unlink()


def test_a_late_paste_key_pastes_our_text_even_with_the_supervisor_killed(rig, agent, editor):
    copy(rig, RICH)
    keeper = Process.of(rig.worker("clipboard"))
    with hung_mid_paste(agent, editor) as pasting:
        assert clipboard(rig)["x-kde-passwordManagerHint"] == b"secret"  # and this read is not the app's
        os.kill(rig.supervisor(), signal.SIGKILL)
        assert pasting.result()["error"] == "supervisor_lost"
        agent.call("acquire_desktop")
        time.sleep(IGNORED_S + 0.3)  # the length of the hang
    editor.log.wait("change", "Text", "ours\n")
    wait_until(lambda: clipboard(rig) == RICH)
    assert agent.call("clipboard_read")["reason"] == "copied_before_lease"
    copy(rig, IMAGE)
    wait_until(lambda: not keeper.alive())


def test_a_cancelled_paste_puts_the_clipboard_back(rig, agent, editor):
    copy(rig, IMAGE)
    with hung_mid_paste(agent, editor) as pasting:
        pasting.cancel()
        wait_until(lambda: rig.audit()[-1]["outcome"] == "cancelled")
    editor.log.wait("change", "Text", "ours\n")
    wait_until(lambda: clipboard(rig) == IMAGE)


def test_a_copy_made_during_a_paste_wins(rig, agent, editor):
    copy(rig, IMAGE)
    with hung_mid_paste(agent, editor) as pasting:
        copy(rig, {TEXT: b"newer"})
        assert pasting.result()["observed"] == "uncertain"
    assert clipboard(rig) == {TEXT: b"newer"}


@pytest.mark.parametrize("why", ["secret", "too large", "unreadable"])
def test_what_cannot_be_saved_is_left_alone(rig, agent, editor, why):
    large = {"a/b": bytes(8 << 20), "c/d": bytes((8 << 20) + 1)}
    contents = {"secret": SECRET, "too large": large, "unreadable": IMAGE}[why]
    owner = copy(rig, contents)
    if why == "unreadable":
        owner.send_signal(signal.SIGSTOP)
    else:
        refused = agent.refused("clipboard_unsaved", "type_text", text="a\n" * 3000, expect="editor")
        assert "may_have_sent" not in refused
    assert paste(agent, "typed").result()["via"] == "keys"
    editor.log.wait("change", "Text", "typed")
    owner.send_signal(signal.SIGCONT)
    assert clipboard(rig) == contents
    assert owner.poll() is None  # it would have left on losing the clipboard


def test_the_input_method_stands_in_only_where_the_seat_is_known_to_have_none(rig, agent, editor):
    copy(rig, SECRET)
    lines = {"text": "a\n😀", "expect": "editor"}
    if rig.compositor == "sway":
        assert agent.call("type_text", **lines)["via"] == "input_method"
        editor.log.wait("change", "Text", lines["text"])
    with input_method(rig) as dismissed:
        agent.refused("clipboard_unsaved", "type_text", **lines)
        assert not dismissed()


def test_only_what_was_copied_under_this_lease_is_read(rig, editor, agent):
    agent.call("release_desktop", restore_focus=False)
    copy(rig, RICH)
    agent.call("acquire_desktop")
    assert agent.call("clipboard_read")["reason"] == "copied_before_lease"
    paste(agent, "mine").result()
    withheld = agent.call("clipboard_read")
    assert withheld["reason"] == "copied_before_lease" and "text" not in withheld

    agent.call("key", keys=["ctrl+a", "ctrl+c"], expect="editor")
    wait_until(lambda: agent.call("clipboard_read").get("text") == "mine")
    paste(agent, "other").result()
    assert agent.call("clipboard_read")["text"] == "mine"

    agent.call("release_desktop", restore_focus=False)
    agent.refused("lease_required", "clipboard_read")
    agent.call("acquire_desktop")
    assert agent.call("clipboard_read")["reason"] == "copied_before_lease"


@pytest.mark.parametrize(("contents", "reason"), [(SECRET, "secret"), (IMAGE, "not_text"), ({}, "empty")])
def test_a_copy_that_is_not_given_out_says_why(rig, agent, contents, reason):
    copy(rig, contents)
    reply = agent.call("clipboard_read")
    assert reply["reason"] == reason and "text" not in reply


def test_written_text_reaches_other_apps(rig, agent):
    text = "é😀\n" * 50_000
    assert agent.call("clipboard_write", text=text)["verification"]["state"] == "verified"
    assert clipboard(rig)[TEXT] == text.encode()
    reply = agent.call("clipboard_read")
    assert reply["truncated"] and reply["length"] == len(text) and text.startswith(reply["text"])


def test_a_keeper_that_outlived_its_supervisor_ends_with_the_compositor(compositor):
    with Rig(compositor) as rig:
        agent = rig.agent()
        agent.call("acquire_desktop")
        agent.call("clipboard_write", text="stays")
        keeper, supervisor = Process.of(rig.worker("clipboard")), rig.supervisor()
        guardian = Process.of(rig.worker("guardian"))
        os.kill(supervisor, signal.SIGKILL)
        wait_until(lambda: not guardian.alive())
        assert clipboard(rig)[TEXT] == b"stays"
    wait_until(lambda: not keeper.alive())
