import re
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs" / "commands.md").read_text()


def test_the_page_has_every_command_and_option_of_the_help(home):
    home.set(COLUMNS=200)
    commands, options = [[]], set()
    for words in commands:
        said = home.run(*words, "--help")
        options |= set(re.findall(r"(?m)^│ (--[\w-]+)", said))
        if "─ Commands ─" in said:
            commands += [[*words, name] for name in re.findall(r"(?m)^│ ([a-z][\w-]*) ", said)]
    assert {" ".join(words) for words in commands} - {"", "desk"} == set(
        re.findall(r"(?m)^\| `cuctl ((?:desk )?[\w-]+)", PAGE)
    )
    assert options - {"--version"} == set(re.findall(r"--[a-z][\w-]*", PAGE))
