"""The readers and editors of other programs' config files."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuctl.supervisor import kdl, niri_config
from cuctl.supervisor.setup import jsonc, toml

ENTRY = {"command": '/a "b" \\ é\x7f/cuctl', "args": ["serve"]}
GAPS = st.sampled_from(["", " ", "\n", "\r\n\t", ' // "mcp": {,\n', "/* }, */", "\n  "])
NAMES = st.text('ab"\\/*{},é ', max_size=4)
OBJECTS = st.recursive(
    st.just({}), lambda inner: st.dictionaries(NAMES, inner | NAMES | st.integers(), max_size=3), max_leaves=5
)


def typed(draw, value):
    if not isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False)
    members = [
        f"{draw(GAPS)}{json.dumps(key)}{draw(GAPS)}:{draw(GAPS)}{typed(draw, each)}{draw(GAPS)}"
        for key, each in value.items()
    ]
    return "{" + ",".join(members) + ("," if members and draw(st.booleans()) else "") + draw(GAPS) + "}"


@given(OBJECTS, st.none() | OBJECTS, st.data())
def test_a_json_member_comes_and_goes_alone(rest, servers, data):
    document = rest if servers is None else rest | {"mcp": servers}
    text = data.draw(GAPS) + typed(data.draw, document) + data.draw(GAPS)
    assert jsonc.parse(text) == document
    added = jsonc.add(text, "mcp", "cuctl", ENTRY)
    assert jsonc.parse(added) == rest | {"mcp": (servers or {}) | {"cuctl": ENTRY}}
    removed = jsonc.remove(added, *(["mcp"] if servers is None else ["mcp", "cuctl"]))
    assert jsonc.parse(removed) == document
    assert "".join(removed.split()) == "".join(text.split())


def test_a_json_member_that_has_become_the_last_takes_its_comma_along():
    text = '{"mcp": {\n  "a": 1, // mine\n  "cuctl": {}\n}}'
    assert jsonc.remove(text, "mcp", "cuctl") == '{"mcp": {\n  "a": 1 // mine\n}}'


@pytest.mark.parametrize(
    "text",
    [
        "",
        "\ufeff# a\r\n",
        "[mcp_servers]\n",
        'mcp_servers.a.command = "a"\n',
        'mcp_servers = { a = { command = "a" } }\n',
        'note = """\nmcp_servers = {\n[mcp_servers.cuctl]\n"""\nmcp_servers = {}\n',
        "[mcp_servers.a]\nx = 1\n[other]\n[mcp_servers.b]\nx = 2\n",
    ],
)
def test_a_toml_table_comes_and_goes_alone(text):
    added = toml.add(text, "mcp_servers", "cuctl", ENTRY)
    assert toml.parse(added)["mcp_servers"] == toml.parse(text).get("mcp_servers", {}) | {"cuctl": ENTRY}
    assert toml.remove(added, "mcp_servers", "cuctl") == text


@given(st.text())
def test_any_text_survives_kdl_quoting(text):
    assert kdl.parse(f"spawn {kdl.quote(text)}")[0].arguments == [text]


STOP = '{ spawn "/opt/cuctl" "stop"; }'


@pytest.mark.parametrize(
    ("main", "part", "key"),
    [
        (f"binds {{ Mod+A {STOP}; }}", "", "Mod+A"),
        ('include "~/sub/part.kdl"', f'binds {{ "Mod+B" {STOP}; }}', "Mod+B"),
        (f'binds {{ Mod+A {STOP}; }}\ninclude "sub/part.kdl"', "binds { mod+a { quit; }; }", None),
        (f'include "sub/part.kdl"\nbinds {{ Mod+A {STOP}; }}', "binds { Mod+A { quit; }; }", "Mod+A"),
        (f"binds {{ Super+A {{ quit; }}; Mod+A {STOP}; }}", "", None),
        (f'input {{ mod-key "Alt"; }}\nbinds {{ Super+A {{ quit; }}; Mod+A {STOP}; }}', "", "Mod+A"),
        (f'include optional=true "none.kdl"\nbinds {{ Mod+A {STOP}; }}', "", "Mod+A"),
        ('binds { Mod+A { spawn-sh "~/bin/cuctl stop && notify-send x"; }; }', "", "Mod+A"),
        ('binds { Mod+A { spawn "sh" "-c" "cuctl stop"; }; }', "", "Mod+A"),
        ('binds { Mod+A { spawn-sh "echo cuctl stop"; }; }', "", None),
        ('binds { Mod+A { spawn "cuctl stop"; }; }', "", None),
        ('binds { Mod+A { spawn "cuctl" "stop" "--desk" "a"; }; }', "", None),
        (f"binds {{ /-Mod+A {STOP}\n // Mod+B {STOP}\n }}", "", None),
        (f'include "none.kdl"\nbinds {{ Mod+A {STOP}; }}', "", None),
        ('include "sub/part.kdl"', 'include "../main.kdl"', None),
        (f"binds {{ Mod+A {STOP}", "", None),
        ("a {" * 3000, "", None),
    ],
    ids=range(17),
)
def test_the_stop_key_is_the_one_that_niri_would_obey(tmp_path, main, part, key):
    (tmp_path / "sub").mkdir()
    (tmp_path / "main.kdl").write_text(main)
    (tmp_path / "sub" / "part.kdl").write_text(part)
    assert niri_config.stop_key({"HOME": str(tmp_path), "NIRI_CONFIG": str(tmp_path / "main.kdl")}) == key
