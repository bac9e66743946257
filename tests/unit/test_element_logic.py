import json

from hypothesis import given
from hypothesis import strategies as st

from cuctl.protocol.atspi import Node, Place, Tree
from cuctl.protocol.compositor import Window
from cuctl.protocol.geometry import Rect
from cuctl.supervisor.elements import matching, showing, watching
from cuctl.supervisor.elements.refs import Identity, Refs
from cuctl.workers.atspi import frames, geometry
from cuctl.workers.atspi.vocabulary import ACTIVE, SHOWING


def nodes(*described):
    return [Node(address=str(at), **{"role": "push_button"} | fields) for at, fields in enumerate(described)]


def meant(found, name, role=None):
    return [int(node.address) for node in matching.best(found, name, role)[1]]


def test_exact_beats_caseless_beats_part():
    found = nodes({"name": "Save as"}, {"name": "save"}, {"name": "Save", "states": ("disabled",)})
    assert [meant(found[:count], "Save") for count in (3, 2, 1)] == [[2], [1], [0]]


def test_a_field_beats_its_label_and_a_link_its_row():
    found = nodes(
        {"name": "Name", "role": "label", "kind": "caption"},
        {"name": "Name:", "role": "text"},
        {"name": "Home", "role": "list_item"},
        {"name": "Home", "role": "link", "depth": 1},
        {"name": "Home", "role": "link"},
    )
    assert meant(found, "Name") == meant(found, None, "entry") == [1]
    assert meant(found, "Name", "label") == [0]
    assert meant(found, "Home") == [3, 4]


@given(st.text(), st.text())
def test_an_apps_words_stay_within_their_quotes(name, value):
    line = showing.line("e1", Node(address="", role="entry", name="x" + name[:50], value=value[:50]))
    assert line.isprintable()
    said, end = json.JSONDecoder().raw_decode(line, len("e1 entry "))
    assert (said, json.loads(line[end:].removeprefix(" = "))) == ("x" + name[:50], value[:50])


def test_rows_do_not_crowd_out_the_buttons_after_them():
    found = nodes(*[{"role": "table_cell"}] * 500, {"name": "Open"})
    assert [len(shown := showing.most_useful(found, 40)), shown[-1].name] == [40, "Open"]


def test_a_diff_leaves_out_lost_focus_and_what_was_never_in_view():
    before = nodes({"states": ("focused",)}, {"value": "a"}, {"name": "gone"}, {"states": ("offscreen",)})
    now = [*nodes({}, {"value": "b"}), Node(address="9", role="link")]
    parts = watching.diff({node.address: node for node in before}, now)
    assert [[node.address for node in part] for part in parts] == [["9"], ["1"], ["2"]]


def test_a_new_supervisor_never_issues_an_old_ref(tmp_path):
    first = Refs(tmp_path / "refs")
    old = {first.issue(Identity(1, str(n), "link", "", "")) for n in range(1000)}
    assert len(old) == 1000
    assert Refs(tmp_path / "refs").issue(Identity(1, "other", "link", "", "")) not in old


def test_the_corner_of_a_window_in_each_toolkits_coordinates():
    size = (936, 1048)
    bar, content = Rect(26, 23, 936, 47), Rect(26, 70, 936, 1001)
    assert geometry.origin(Rect(0, 0, 988, 1100), [content, bar], size) == (26, 23)
    assert geometry.origin(Rect(0, 0, 930, 1015), [], size) == (-3, -30)
    assert geometry.origin(Rect(0, 0, 936, 1048), [], size) == (0, 0)
    # No title bar is told of; the app has not caught up with a resize.
    assert geometry.origin(Rect(0, 0, 988, 1100), [content], size) is None
    assert geometry.origin(Rect(0, 0, 600, 1048), [], size) is None


def chosen(tops, titles, focused=None, known=None):
    """The frame of the first window."""
    window, *siblings = [Window(id=n, title=title, size=(500, 500)) for n, title in enumerate(titles)]
    made = [
        frames.Top(
            ("app", str(n)), "frame", name.strip("*"), SHOWING | ACTIVE * ("*" in name), Rect(0, 0, 500, 500)
        )
        for n, name in enumerate(tops)
    ]
    top = frames.choose(made, Place(window=window, siblings=siblings, focused=focused, scale=1), known or {})
    return top and int(top.obj[1])


def test_a_window_gets_its_own_frame_or_none():
    assert chosen(["A", "B"], ["B", "A"]) == 1
    assert chosen(["A", "Question"], ["", "A"]) == 1
    assert chosen(["A"], ["New dialog", "A"], focused=0) is None
    assert chosen(["A", "A*"], ["A", "A"], focused=0) == 1
    assert chosen(["A", "A*"], ["A", "A"], focused=1) == 0
    assert chosen(["A", "A"], ["A", "A"]) is None
    assert chosen(["A", "A"], ["A", "A"], known={1: ("app", "0")}) == 1
    assert chosen(["A*"], ["A", "A"], focused=0, known={1: ("app", "0")}) is None


def certain(found, name, nth=None, **about):
    return matching.is_certain(Tree(nodes=found, **about), name, *matching.best(found, name, None), nth)


def test_a_match_in_part_of_a_window_is_certain_only_if_the_rest_cannot_matter():
    found = nodes(
        {"name": "Open"},
        {"role": "table", "kind": "group", "unread": 900},
        {"name": "Near", "role": "table_cell", "depth": 1},
        {"name": "Far", "role": "table_cell", "depth": 1, "states": ("offscreen",)},
        {"name": "Close"},
    )
    names = ("Open", "Near", "Close", "Far", "open", "Op", "Missing")
    assert [name for name in names if certain(found, name)] == ["Open", "Near", "Close"]
    assert [name for name in names if certain(found, name, crowded=True)] == ["Open", "Close"]
    assert [name for name in names if certain(found, name, nth=1)] == ["Open"]
    assert all(certain(found[:1], name) and not certain(found[:1], name, cut=True) for name in names)


def test_a_spreadsheets_unread_cells_hide_only_their_own_names():
    found = nodes({"role": "document_spreadsheet"}, {"role": "table", "unread": 10**9}, {"name": "Save"})
    assert [certain(found, name) for name in ("save", "Missing", "Z900")] == [True, True, False]
