"""The input worker."""

from ...protocol.channel import Link
from ...protocol.input import AwaitRelease
from ...protocol.messages import Done
from ..wayland.connection import Connection
from ..wayland.devices import Devices
from .hands import Hands
from .owner import Owner
from .pointer import Pointer


async def main(link: Link) -> None:
    connection = await Connection.open()
    hands = Hands(link, Devices(connection))
    owner = Owner(link, connection)
    await connection.sync()

    async def await_release(request: AwaitRelease) -> Done:
        await hands.released()
        return Done()

    await link.serve(
        [await_release, owner.stillness, Pointer(hands, owner).gesture],
        ["pointer", *(["owner_activity"] if owner.watching else [])],
    )
