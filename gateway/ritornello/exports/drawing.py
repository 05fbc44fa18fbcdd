"""A picture as a list of shapes, drawn as SVG or as PNG."""

import base64
import functools
import html
import io
import unicodedata
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont, PngImagePlugin

PNG_SCALE = 2
ANCHORS = {"start": "lm", "middle": "mm", "end": "rm"}


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    colour: str
    radius: float = 0
    tip: str = ""


class Text(NamedTuple):
    x: float
    y: float
    """Of the middle of the line."""
    text: str
    size: int
    colour: str
    anchor: str = "start"


class Raster(NamedTuple):
    x: int
    y: int
    side: int
    image: Image.Image


Shape = Box | Text | Raster


class Picture(NamedTuple):
    width: int
    height: int
    title: str
    shapes: list[Shape]


def text_width(text: str, size: int) -> float:
    """With room to spare, since a viewer of SVG chooses its own font."""
    return 1.08 * _font(size).getlength(text)


def to_svg(picture: Picture) -> bytes:
    width, height = picture.width, picture.height
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        'font-family="Helvetica, Arial, sans-serif" role="img">',
        f"<title>{_escape(picture.title)}</title>",
        *map(_element, [Box(0, 0, width, height, "#ffffff"), *picture.shapes]),
        "</svg>\n",
    ]
    return "\n".join(lines).encode()


def to_png(picture: Picture) -> bytes:
    canvas = Image.new("RGB", (picture.width * PNG_SCALE, picture.height * PNG_SCALE), "white")
    pen = ImageDraw.Draw(canvas)
    for shape in picture.shapes:
        x, y = round(shape.x * PNG_SCALE), round(shape.y * PNG_SCALE)
        if isinstance(shape, Box):
            right, bottom = round((shape.x + shape.width) * PNG_SCALE), round((shape.y + shape.height) * PNG_SCALE)
            corners = (x, y, max(x, right - 1), max(y, bottom - 1))
            pen.rounded_rectangle(corners, shape.radius * PNG_SCALE, shape.colour)
        elif isinstance(shape, Text):
            pen.text((x, y), _drawable(shape.text), shape.colour, _font(shape.size * PNG_SCALE), ANCHORS[shape.anchor])
        else:
            canvas.paste(shape.image.resize((shape.side * PNG_SCALE,) * 2, Image.Resampling.NEAREST), (x, y))
    return _png(canvas)


def _element(shape: Shape) -> str:
    at = f'x="{shape.x:.1f}" y="{shape.y:.1f}"'
    if isinstance(shape, Box):
        size = f'width="{shape.width:.1f}" height="{shape.height:.1f}" rx="{shape.radius:g}"'
        tip = f"<title>{_escape(shape.tip)}</title>" if shape.tip else ""
        return f'<rect {at} {size} fill="{shape.colour}">{tip}</rect>'
    if isinstance(shape, Text):
        style = f'font-size="{shape.size}" fill="{shape.colour}" text-anchor="{shape.anchor}"'
        return f'<text {at} dy=".35em" {style}>{_escape(shape.text)}</text>'
    data = base64.b64encode(_png(shape.image)).decode()
    size = f'width="{shape.side}" height="{shape.side}"'
    return f'<image {at} {size} style="image-rendering:pixelated" href="data:image/png;base64,{data}"/>'


def _escape(text: str) -> str:
    return html.escape("".join(character if character.isprintable() else " " for character in text))


def _drawable(text: str) -> str:
    """Pillow's own font has little beyond ASCII, so letters lose their accents."""
    plain = unicodedata.normalize("NFKD", text.translate(str.maketrans("’‘“”–—♭♯\n", "''\"\"--b# ")).replace("ß", "ss"))
    return "".join(character for character in plain if not unicodedata.combining(character))


def _png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    about = PngImagePlugin.PngInfo()
    about.add_text("Software", "Ritornello")
    image.save(file, "png", compress_level=3, pnginfo=about)
    return file.getvalue()


@functools.cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
