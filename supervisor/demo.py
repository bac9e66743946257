"""The demo: the MCP SDK's client drives a real editor on a desk, and each claim is checked."""

import asyncio
import base64
import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from mcp import Client, StdioServerParameters
from mcp_types import ImageContent, Implementation, TextContent

from ..protocol.errors import CuctlError, unexpected
from . import instances
from .cli import CUCTL
from .desks import control
from .instances import Instance

POLICY = """
[[preset]]
name = "editor"
argv = ["mousepad", "--disable-server"]
app_id = "*mousepad"
opens = ["file"]
"""
NOTE = 'Hello from cuctl.\n\nAny text arrives exactly: "quotes", <tags>, naïve café, Привет, 5 € ✓\n'
PATIENCE_S = 15


def _check(holds: object, claim: str) -> None:
    if not holds:
        raise CuctlError("upstream_error", f"The demo failed. This did not hold: {claim}")
    print(f"  ✓ {claim}", flush=True)


async def _soon(look: Callable[[], Awaitable[object]]) -> bool:
    end = time.monotonic() + PATIENCE_S
    while not await look():
        if time.monotonic() > end:
            return False
        await asyncio.sleep(0.05)
    return True


class Demo:
    def __init__(self, client: Client, instance: Instance, note: Path) -> None:
        self.client, self.instance, self.note = client, instance, note
        self.image = b""
        self.editor = 0

    async def attempt(self, tool: str, **arguments: Any) -> dict[str, Any]:
        text, *images = (await self.client.call_tool(tool, arguments)).content
        assert isinstance(text, TextContent)
        if images and isinstance(images[0], ImageContent):
            self.image = base64.b64decode(images[0].data)
        return json.loads(text.text)

    async def call(self, tool: str, **arguments: Any) -> dict[str, Any]:
        print(f"→ {tool} {json.dumps(arguments, ensure_ascii=False) if arguments else ''}", flush=True)
        if "error" in (reply := await self.attempt(tool, **arguments)):
            raise CuctlError(reply["error"], f"The demo failed at {tool}: {reply['detail']}")
        return reply

    async def text(self) -> str:
        return (await self.attempt("read_text", role="text", window=self.editor)).get("text", "")

    async def errand(self, picture: Path) -> None:
        await self.call("acquire_desktop")
        self.editor = (await self.call("launch", preset="editor", open=str(self.note)))["window"]["id"]
        if self.instance.compositor == "niri":
            await self.call("niri_action", action={"MaximizeColumn": {}})
        typed = await self.call("type_text", text=NOTE, expect=self.editor)
        _check(typed["verification"]["state"] == "verified", "the text was read back from the editor")
        await self.call("click", name="File", role="menu")
        await self.call("click", name="Save", role="menu_item")

        async def saved() -> bool:
            return self.note.read_text(encoding="utf-8") == NOTE

        _check(await _soon(saved), "the file on disk holds exactly that text")
        await self.call("wait_for", until="screen_stable")
        await self.call("screenshot", format="png", marks=True)
        picture.write_bytes(self.image)
        print(f"  saved {picture}")

    async def crash(self) -> None:
        print("\nNow the input worker is killed while it holds the x key down.", flush=True)
        worker = (await self.attempt("status"))["workers"]["input"]["pid"]
        holding = asyncio.create_task(self.attempt("key", keys=["x"], expect=self.editor, hold_ms=10_000))

        async def repeating() -> bool:
            return (await self.text()).endswith("xxx")

        async def released() -> bool:
            return "released input" in Path(self.instance.runtime.log).read_text()

        async def still() -> bool:
            before = await self.text()
            await asyncio.sleep(0.5)
            return before == await self.text()

        _check(await _soon(repeating), "the key is down, and repeats in the editor")
        os.kill(worker, signal.SIGKILL)
        _check((await holding).get("error") == "worker_lost", "the call ends with worker_lost")
        _check(
            await _soon(released) and await _soon(still),
            "the guardian released the key, and the repeat stopped",
        )
        refusal = await self.attempt("key", keys=["y"], expect=self.editor)
        _check(refusal.get("error") == "recovery_required", f"the agent is refused: {refusal.get('detail')}")
        print(f"$ cuctl recover --desk {self.instance.desk}   (answered with yes)", flush=True)
        recover = [*CUCTL, "recover", "--desk", str(self.instance.desk)]
        done = await asyncio.to_thread(subprocess.run, recover, input=b"yes\n", stdout=subprocess.DEVNULL)
        _check(done.returncode == 0, "the owner has recovered the desk")
        await self.call("acquire_desktop")
        await self.call("type_text", text=" Back again.", expect=self.editor)
        _check((await self.text()).endswith("x Back again."), "the agent can type again")
        await self.call("release_desktop")


async def _show(instance: Instance, note: Path, picture: Path) -> None:
    serve = [*CUCTL[1:], "serve", "--desk", str(instance.desk)]
    server = StdioServerParameters(command=CUCTL[0], args=serve, env=dict(os.environ))
    async with Client(server, client_info=Implementation(name="cuctl demo", version="1")) as client:
        demo = Demo(client, instance, note)
        await demo.errand(picture)
        await demo.crash()


def run(compositor: str | None, picture: Path, name: str | None) -> None:
    name = name or f"demo-{os.getpid()}"
    if not shutil.which("mousepad"):
        raise CuctlError("unsupported", "The demo types into Mousepad. Install the mousepad package.")
    if instances.desk_runs(name):
        raise CuctlError(
            "invalid_argument", f"The desk {name} is in use. The demo needs a new one; leave --desk out."
        )
    with tempfile.TemporaryDirectory(prefix="cuctl-demo-") as home:
        # The owner's policy, audit log and editor settings stay as they are.
        os.environ.update({f"XDG_{kind}_HOME": home for kind in ("CONFIG", "STATE", "DATA", "CACHE")})
        Path(home, "cuctl").mkdir()
        Path(home, "cuctl", "policy.toml").write_text(POLICY)
        (note := Path(home, "note.txt")).touch()
        instance = control.start(name, compositor, "900x300", ends_with=os.getpid())
        try:
            print(
                f"A throwaway desk runs {instance.compositor}. An MCP client connects to `cuctl serve`.\n",
                flush=True,
            )
            asyncio.run(_show(instance, note, picture))
        except ExceptionGroup as group:
            raise unexpected(group) from None
        finally:
            control.stop(name)
    print("\nAll of it held, and the desk is gone.")
