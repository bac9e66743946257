"""The folders keep to their layers, and the hot commands to the standard library."""

import ast
import importlib.util
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SHARED_BY_WORKERS = ("wayland",)


def imports(path):
    package = ".".join(["cuctl", *path.relative_to(ROOT).parts[:-1]])
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


@pytest.mark.parametrize("folder", ["protocol", "workers", "supervisor"])
def test_layers(folder):
    files = list((ROOT / folder).rglob("*.py"))
    assert files
    for path in files:
        own = path.relative_to(ROOT / folder).parts[0].removesuffix(".py")
        for name in imports(path):
            top, layer, part = [*name.split("."), "", ""][:3]
            if top == "cuctl":
                assert layer in (folder, "protocol"), f"{path} imports {name}"
                assert layer != "workers" or part in (own, *SHARED_BY_WORKERS), f"{path} imports {name}"


@pytest.mark.parametrize("module", ["bridge", "cli.stop"])
def test_the_bridge_and_stop_load_only_the_standard_library(module):
    code = f"""import sys; before = set(sys.modules)
import cuctl.supervisor.cli.entry, cuctl.supervisor.{module}
print(*{{name.partition('.')[0] for name in set(sys.modules) - before}} - sys.stdlib_module_names)"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split() == [
        "cuctl"
    ]
