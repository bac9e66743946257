"""The input worker."""

from ...protocol.channel import Link
from ...protocol.input import AwaitRelease
from ...protocol.messages import Done
from ..wayland.connection import Connection
from ..wayland.devices import Devices
from .hands import Hands
from .input_method import InputMethod
from .keyboard import Keyboard
from .owner import Owner
from .pointer import Pointer


async def main(link: Link) -> None:
    connection = await Connection.open()
    hands = Hands(link, Devices(connection))
    keyboard = Keyboard(hands)
    input_method = InputMethod(link, hands)
    owner = Owner(link, connection)
    pointer = Pointer(link, hands, keyboard, owner)
    await connection.sync()

    async def await_release(request: AwaitRelease) -> Done:
        await hands.released()
        return Done()

    typing = [keyboard.press, keyboard.type, keyboard.await_app, input_method.commit]
    able = {"pointer": True, "owner_activity": owner.watching, "input_method": input_method.usable}
    await link.serve(
        [await_release, owner.stillness, pointer.gesture, pointer.proceed, *typing],
        [name for name in able if able[name]],
    )
