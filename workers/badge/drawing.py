"""What the badge looks like."""

import math

from PIL import Image, ImageDraw, ImageFilter, ImageFont

SCALE = 2  # of the buffer; the compositor scales it for other outputs
# In logical pixels.
HEIGHT, RIM, TEXT, PADDING = 18, 3, 12, 10
ACTING, STOPPED = (166, 62, 0), (38, 88, 160)


def draw(text: str, colour: tuple[int, int, int]) -> Image.Image:
    """Its outline is blurred: a sharp one could be taken for a window's side when windows are placed."""
    font = ImageFont.load_default(TEXT * SCALE)
    width = math.ceil(font.getlength(text) / SCALE) + 2 * PADDING
    rim = RIM * SCALE
    size = (width * SCALE + 2 * rim, HEIGHT * SCALE + 2 * rim)
    shape = Image.new("L", size)
    ImageDraw.Draw(shape).rounded_rectangle(
        (rim, rim, size[0] - rim, size[1] - rim), HEIGHT * SCALE // 2, 235
    )
    image = Image.new("RGB", size, colour)
    ImageDraw.Draw(image).text((size[0] / 2, size[1] / 2), text, "white", font, "mm")
    image.putalpha(shape.filter(ImageFilter.BoxBlur(rim - SCALE)))
    return image
