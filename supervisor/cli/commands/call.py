"""`cuctl call`: the tools, for a shell."""

import base64
import io
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from ....protocol.errors import IN_DOUBT, CuctlError
from ....protocol.runtime import private_directory
from ... import instances
from .. import CUCTL, desk_option
from ..app import Desk, app

IMAGES = {".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".png": "image/png"}
HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "cuctl call", "version": "1"},
}


def _ask(bridge: "subprocess.Popen[str]", method: str, params: dict[str, Any]) -> dict[str, Any]:
    """By hand, since the SDK's client takes a second to import."""
    assert bridge.stdin and bridge.stdout
    print(
        json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}),
        file=bridge.stdin,
        flush=True,
    )
    for line in bridge.stdout:
        match json.loads(line):
            case {"result": result}:
                return result
            case {"error": {"message": why}}:
                raise CuctlError("upstream_error", why)
    raise CuctlError(
        "supervisor_lost", "The bridge ended during the call. Look at the screen before you repeat it."
    )


def _arguments(text: str) -> dict[str, Any]:
    try:
        if isinstance(given := json.loads(sys.stdin.read() if text == "-" else text), dict):
            return given
        why = "it is not an object"
    except (ValueError, RecursionError) as error:
        why = str(error)
    raise CuctlError(
        "invalid_argument", f"""The arguments are not JSON ({why}). Write them like '{{"name": "OK"}}'."""
    )


def _acts(name: object, arguments: dict[str, Any], tools: list[dict[str, Any]]) -> bool:
    if name == "batch" and isinstance(steps := arguments.get("steps"), list):
        return any(_acts(step.get("tool"), {}, tools) for step in steps if isinstance(step, dict))
    acting = [each["name"] for each in tools if not each["annotations"]["readOnlyHint"]]
    return name in acting and name not in ("acquire_desktop", "release_desktop")


def _usage(tool: dict[str, Any]) -> str:
    lines, schema = [f"{tool['name']}: {tool['description']}"], tool["inputSchema"]
    for name, each in schema["properties"].items():
        kind = "|".join(each["enum"]) if "enum" in each else each["type"]
        notes = [kind, "required" * (name in schema.get("required", ())), each.get("description")]
        lines.append(f"    {name:15}{', '.join(filter(None, notes))}")
    return "\n".join(lines)


def _failure(result: dict[str, Any]) -> str | None:
    """A script must not go on after a wait that timed out or a text that did not arrive, either."""
    text = result["content"][0]["text"]
    body = json.loads(text) if text.startswith("{") else {}
    if body.get("error") == "ref_invalid":
        return f"{body['detail']} From a shell, the screenshot and the action must be steps of one batch."
    mismatch = body.get("verification", {}).get("state") == "mismatch"
    if result.get("isError") or mismatch or body.get("observed") in IN_DOUBT:
        return body.get("detail", "It did not go as meant; see `verification`.")
    return None


def _show(result: dict[str, Any], image: Path | None) -> None:
    text, *images = result["content"]
    print(text["text"])
    for number, each in enumerate(images, 1):
        path = image or Path(
            private_directory(instances.runtime_home()), f"cuctl-call.{each['mimeType'].split('/')[1]}"
        )
        path = path.with_stem(f"{path.stem}-{number}") if len(images) > 1 else path
        data = base64.b64decode(each["data"])
        if IMAGES[path.suffix.lower()] == each["mimeType"]:
            path.write_bytes(data)
        else:
            from PIL import Image

            Image.open(io.BytesIO(data)).save(path)
        print(f"image: {path}", file=sys.stderr)


@app.command
def call(
    tool: str | None = None, arguments: str = "{}", /, *, desk: Desk = None, image: Path | None = None
) -> None:
    """Call one tool, taking the lease around an action. With no tool, list them and their arguments.

    A pixel is valid only under the lease of its screenshot, so put `screenshot` and the click in one `batch`.

    Parameters
    ----------
    arguments
        A JSON object, or - to read it from standard input.
    image
        Where to write a screenshot. By default it goes to the runtime directory.
    """
    given = _arguments(arguments)
    if image and (image.suffix.lower() not in IMAGES or not image.parent.is_dir()):
        raise CuctlError("invalid_argument", "--image must be a .jpg or .png in a folder that exists.")
    if image and tool == "screenshot":
        given.setdefault("format", IMAGES[image.suffix.lower()].removeprefix("image/"))
    instances.find(desk)  # a mistyped name must not start a desk
    command = [*CUCTL, "serve", *desk_option(desk)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as bridge:
        _ask(bridge, "initialize", HELLO)
        tools = _ask(bridge, "tools/list", {})["tools"]
        if tool is None:
            print("\n".join(map(_usage, tools)))
            return

        def use(name: str, arguments: dict[str, Any]) -> dict[str, Any]:
            return _ask(bridge, "tools/call", {"name": name, "arguments": arguments})

        acts = _acts(tool, given, tools)
        result = use("acquire_desktop", {}) if acts else {}
        if not result.get("isError"):
            result = use(tool, given)
        if acts:
            use("release_desktop", {"restore_focus": False})
    _show(result, image)
    if why := _failure(result):
        sys.exit(f"cuctl: {why}")
