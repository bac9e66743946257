"""The input worker."""

from ...protocol.channel import Link
from ...protocol.input import AwaitRelease
from ...protocol.messages import Done
from ..wayland.connection import Connection
from ..wayland.devices import Devices
from .hands import Hands
from .keyboard import Keyboard
from .owner import Owner
from .pointer import Pointer


async def main(link: Link) -> None:
    connection = await Connection.open()
    hands = Hands(link, Devices(connection))
    keyboard = Keyboard(hands)
    owner = Owner(link, connection)
    await connection.sync()

    async def await_release(request: AwaitRelease) -> Done:
        await hands.released()
        return Done()

    await link.serve(
        [
            await_release,
            owner.stillness,
            Pointer(hands, keyboard, owner).gesture,
            keyboard.press,
            keyboard.type,
            keyboard.await_app,
        ],
        ["pointer", *(["owner_activity"] if owner.watching else [])],
    )
