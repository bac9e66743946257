"""Writes the tools' part of docs/tools.md from their definitions."""

import json
from pathlib import Path

from cuctl.supervisor.tools import all_tools

PAGE = Path(__file__).parents[2] / "docs" / "tools.md"
MARK = "<!-- Generated from here on by `python -m tests.support.reference`. -->\n"
LIMITS = {"minimum": "from", "maximum": "up to", "maxItems": "up to", "maxLength": "up to"}


def _kind(schema):
    if "enum" in schema:
        return ", ".join(f"`{each}`" for each in schema["enum"])
    if "items" in schema:
        return f"list of {_kind(schema['items'])}"
    return f"{{{', '.join(schema['properties'])}}}" if "properties" in schema else schema["type"]


def _section(tool):
    flat, full = tool.arguments.flat_schema(), tool.arguments.model_json_schema()["properties"]
    lease = " Needs the lease." * (tool.kind == "act")
    lines = [f"### {tool.name}", "", tool.description + lease, ""]
    if flat["properties"]:
        lines += ["| Argument | Type | Default | |", "|---|---|---|---|"]
    for name, schema in flat["properties"].items():
        whole = full[name].get("anyOf", [{}])[0] | full[name]
        limits = [f"{word} {whole[key]:g}" for key, word in LIMITS.items() if key in whole]
        default = "" if whole.get("default") in (None, []) else f"`{json.dumps(whole['default'])}`"
        default = "required" if name in flat.get("required", ()) else default
        lines.append(
            f"| `{name}` | {' '.join([_kind(schema), *limits])} | {default} | {schema.get('description', '')} |"
        )
    return "\n".join(lines).rstrip() + "\n"


def current():
    return "\n".join([PAGE.read_text().partition(MARK)[0] + MARK, *map(_section, all_tools().values())])


if __name__ == "__main__":
    PAGE.write_text(current())
