"""Where a window is, once it has stopped moving."""

from ..protocol.capture import Locate
from ..protocol.compositor import Output, Window
from ..protocol.errors import CuctlError
from ..protocol.scene import Scene
from .call import Call
from .shots import settle


async def still_scene(call: Call, output: Output) -> Scene:
    """The output's windows as they are drawn now, after any animation."""
    await settle(call, output)
    return await call.ask(Locate(desktop=await call.refresh(), output=output.name))


async def place(call: Call, window: Window) -> tuple[Output, Scene]:
    """A still scene in which `window` is placed."""
    if output := call.desktop.output_showing(call.window(str(window.id))):
        scene = await still_scene(call, output)
        if window.id in scene.placed:
            return output, scene
    raise CuctlError(
        "element_unmappable",
        "The window's place on the screen is not certain. Use activate_element, or a screenshot and x, y.",
    )
