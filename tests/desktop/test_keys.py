"""Keys, focus, stalled apps, terminals and the owner's own keyboard."""

import json
import time

import pytest

from cuctl.protocol.keyboard import BURST
from tests.support.corpus import CORPUS
from tests.support.owner import CAPS_LOCK, KEYPAD_1, Z
from tests.support.rig import STILL_NIRI, Rig, frozen, wait_until
from tests.support.typists import open_editor, open_terminal

LONG = "The quick brown Fox! " * 900


def presses(probe):
    return ["+".join([*each["held"], each["name"]]) for each in probe.log.events("key_down")]


def test_keys_as_models_spell_them(rig, agent):
    probe = rig.probe()
    agent.call(
        "key", keys=["Control+S", "Enter", "esc", "cmd+l", "PageDown", "A", "shift+tab"], expect="probe"
    )
    agent.call("key", keys=["ctrl", "plus"], expect=probe.id, hold_ms=20)
    wait_until(lambda: len(probe.log.events("key_up")) == 14)
    assert [each for each in presses(probe) if not each.endswith("_L")] == [
        "ctrl+s", "Return", "Escape", "super+l", "Page_Down", "shift+A", "shift+ISO_Left_Tab", "shift+ctrl+plus",
    ]  # fmt: skip
    probe.log.clear()
    agent.refused("invalid_argument", "key", keys=["a", "Entr"], expect="probe")
    agent.refused("unsupported", "type_text", text="a\tb", via="keys", expect="probe")
    agent.refused("text_too_long", "type_text", text="x" * (2**20 + 1), expect="probe")
    agent.call("key", keys=["ctrl+k", "§", "shift+q", "comma", "F5"], expect="probe")
    probe.log.wait("key_up", "F5")
    assert presses(probe)[:2] == ["Control_L", "ctrl+k"]
    one = {"length": 1}
    assert rig.audit()[-1]["arguments"]["keys"] == ["ctrl+k", one, {"length": 7}, {"length": 5}, "F5"]
    assert "Entr" not in json.dumps(rig.audit())


def test_keys_go_only_where_expected(rig, agent):
    meant, other = open_editor(rig), rig.probe()
    for expect in ("editor", meant.id, "none", "no-such-app"):
        assert agent.refused("focus_mismatch", "key", keys=["a"], expect=expect)["focused"]["id"] == other.id
        agent.refused("focus_mismatch", "type_text", text="a", expect=expect)
    agent.refused("invalid_argument", "type_text", text="a")
    agent.call("key", keys=["F5"], expect="probe")
    other.log.wait("key_up", "F5")
    assert presses(other) == ["F5"]

    rig.focus(meant.id)
    typing = agent.start("type_text", text=LONG, via="keys", submit=True, expect="editor")
    meant.log.wait("change")
    with frozen(meant.process.pid):
        rig.focus(other.id)
    reply = typing.result()
    assert reply["error"] == "focus_mismatch" and reply["may_have_sent"] and 0 < reply["typed"] < len(LONG)
    agent.call("key", keys=["F6"], expect="probe")
    other.log.wait("key_up", "F6")
    strays = presses(other)[1:-1]
    assert len(strays) <= reply.get("in_flight", 0) <= BURST and "resume" in reply
    meant.log.wait("change", "Text", LONG[: reply["typed"] + reply.get("in_flight", 0) - len(strays)])


def test_a_held_key_comes_up_when_focus_moves(rig, agent):
    other, probe = rig.probe("other"), rig.probe()
    holding = agent.start("key", keys=["Right"], hold_ms=10_000, expect="probe")
    probe.log.wait("key_down", "Right")
    rig.focus(other.id)
    assert holding.result()["error"] == "focus_mismatch"
    other.log.wait("key_up", "Right", timeout=8)  # the hold itself would last longer


def test_a_stop_says_exactly_how_much_was_typed(rig, agent):
    editor = open_editor(rig)
    typing = agent.start("type_text", text=LONG, via="keys", submit=True, expect="editor")
    editor.log.wait("change")
    rig.runtime.set_stop()
    reply = typing.result()
    assert reply["observed"] == "uncertain" and 0 < reply["typed"] < len(LONG)
    editor.log.wait("change", "Text", LONG[: reply["typed"]])


@pytest.mark.only("niri")
def test_keys_stop_when_a_lock_takes_the_focus(compositor):
    """A desk asks nobody about locks, so only the focus can stop them."""
    with Rig(compositor) as rig:
        editor, agent = open_editor(rig), rig.agent()
        agent.call("acquire_desktop")
        typing = agent.start("type_text", text=LONG, via="keys", submit=True, expect="editor")
        editor.log.wait("change")
        trace = rig.home / "swaylock.trace"
        with frozen(editor.process.pid), trace.open("w") as file:
            rig.spawn(["swaylock"], {"WAYLAND_DEBUG": "1"}, stderr=file)
            wait_until(lambda: rig.focused() is None)
        reply = typing.result()
        assert reply["error"] == "focus_mismatch" and reply["typed"] < len(LONG)
        wait_until(lambda: ".enter(" in trace.read_text())
        assert trace.read_text().count(".key(") <= 2 * BURST


@pytest.mark.parametrize("app", ["off the bus", "on the bus"])
def test_an_app_stopped_for_two_seconds_survives(rig, agent, app):
    if app == "on the bus":
        window, field, text = rig.form("gtk3"), "Notes", LONG[:800]
        agent.call("type_text", name=field, text="")
    else:
        window, field, text = open_editor(rig), "Text", LONG[:4000]
    typing = agent.start("type_text", text=text, via="keys", expect=window.id)
    window.log.wait("change")
    with frozen(window.process.pid):
        time.sleep(2)  # the length of the stall
    assert typing.result()["typed"] == len(text)
    window.log.wait("change", field, text)


def test_a_terminal_takes_newlines_as_text_only_in_a_bracketed_paste(rig, agent):
    terminal = open_terminal(rig)
    for name in ("punctuation run", "emoji sequences", "300 distinct", "code", "100 KB"):
        agent.call("type_text", text=CORPUS[name], replace=True, expect=terminal.id)
        terminal.log.wait("change", "Terminal", CORPUS[name])
    agent.refused("unsupported", "type_text", text="a\x1b[201~\n", expect=terminal.id)
    agent.call("type_text", text="a\nb", replace=True, submit=True, expect=terminal.id)
    terminal.log.wait("enter")
    assert [each["value"] for each in terminal.log.events("enter")] == ["a\nb"]

    for mode, line in (("raw", "ls"), ("lines", "a\tb")):
        terminal = open_terminal(rig, mode)
        assert "may_have_sent" not in agent.refused(
            "unsupported", "type_text", text="a\nb", expect=terminal.id
        )
        agent.call("type_text", text=line, submit=True, expect=terminal.id)
        terminal.log.wait("enter")
        assert [each["value"] for each in terminal.log.events("enter")] == [line]


def test_an_app_started_after_earlier_typing_decodes_it(rig, agent):
    for _ in range(2):
        editor = open_editor(rig)
        agent.call("type_text", text="hello é", expect=editor.id)
        editor.log.wait("change", "Text", "hello é")


@pytest.mark.only("niri")
def test_the_owners_layout_and_locks_are_as_before(compositor):
    config = STILL_NIRI + 'input { keyboard { numlock; xkb { layout "de,ru"; }; }; }'
    with Rig(compositor, config=config) as rig:
        editor, agent, held = open_editor(rig), rig.agent(), ""
        agent.call("acquire_desktop")
        # A new device's first keys are lost.
        wait_until(lambda: rig.owner.press(KEYPAD_1) or editor.log.state())
        rig.owner.press(CAPS_LOCK)
        rig.owner.press(Z)
        wait_until(lambda: editor.log.state()["Text"].endswith("1Y"))
        agent.call("type_text", text="", replace=True, expect="editor")
        for layout, letter in enumerate("YЯ"):
            rig.niri({"Action": {"SwitchLayout": {"layout": {"Index": layout}}}})
            for text in ("yz Yz ü^", "ё\n"):
                agent.call("type_text", text=text, expect="editor")
                rig.owner.press(Z)
                rig.owner.press(KEYPAD_1)
                editor.log.wait("change", "Text", held := f"{held}{text}{letter}1")
            agent.call("type_text", text="new", replace=True, expect="editor")
            editor.log.wait("change", "Text", held := "new")


@pytest.mark.only("sway")
def test_another_keyboard_keeps_its_layout(compositor):
    with Rig(compositor) as rig:
        editor, agent, held = open_editor(rig), rig.agent(), ""
        agent.call("acquire_desktop")
        for layout, letter in (("de", "y"), ("ru", "я")):
            rig.owner.layout(layout)
            for text in ("yz Yz ü^", "ё\n"):
                agent.call("type_text", text=text, expect="editor")
                rig.owner.press(Z)
                editor.log.wait("change", "Text", held := f"{held}{text}{letter}")
