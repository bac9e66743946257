"""Owns the clipboard with several types, as an office program does. Usage: copier.py DIRECTORY.

Each file in DIRECTORY is one type, named with % for /. Prints a line once it has copied.
"""

import asyncio
import sys
from pathlib import Path

from cuctl.workers.clipboard.selection import Copy, Selection
from cuctl.workers.wayland.connection import Connection


async def main():
    selection = Selection(await Connection.open())
    files = sorted(Path(sys.argv[1]).iterdir())
    await selection.set(Copy(contents={file.name.replace("%", "/"): file.read_bytes() for file in files}))
    print("copied", flush=True)
    while selection.serving:
        await asyncio.sleep(0.05)


asyncio.run(main())
