import re

from cuctl.supervisor.policy import Policy, Preset, parse
from tests.support import reference

DOCS = reference.PAGE.parent


def test_the_tool_reference_is_current():
    assert reference.PAGE.read_text() == reference.current(), "run python -m tests.support.reference"


def test_each_error_code_is_explained():
    source = (DOCS.parent / "protocol" / "errors.py").read_text()
    codes = re.findall(r'"(\w+)"', source.partition("Literal[")[2].partition("]")[0])
    assert len(codes) > 30 and not [code for code in codes if f"`{code}`" not in reference.PAGE.read_text()]


def test_the_policy_page_has_each_key_and_an_example_that_reads():
    page = (DOCS / "policy.md").read_text()
    assert set(re.findall(r"^\| `(\w+)`", page, re.MULTILINE)) == {
        *Policy.model_fields,
        *Preset.model_fields,
    } - {"preset"}
    assert parse(page.partition("```toml")[2].partition("```")[0].encode()).preset


def test_each_link_leads_to_a_file():
    for page in (*DOCS.glob("*.md"), DOCS.parent / "README.md"):
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
