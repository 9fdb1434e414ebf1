"""A drawing as PNG, through Pillow."""

import io

from PIL import Image, ImageDraw, PngImagePlugin

from cpmodels.drawing.colours import PAPER
from cpmodels.drawing.fonts import font_for
from cpmodels.drawing.shapes import Box, Drawing, Fill, Label, Raster, Segment, Strokes

SHARP_SCALE = 2
"""Pixels of the file to one of the drawing: enough for a dense screen, and for print."""
MAX_SHARP_SIDE = 3000
CSS_DPI = 96


def render(drawing: Drawing, is_preview: bool = False) -> bytes:
    """The contents of a PNG file. A preview stands behind an SVG, so missing letters can pass."""
    scale = SHARP_SCALE if max(drawing.width, drawing.height) <= MAX_SHARP_SIDE else 1
    image = Image.new("RGB", (round(drawing.width * scale), round(drawing.height * scale)), PAPER)
    pen = ImageDraw.Draw(image)
    for shape in drawing.shapes:
        match shape:
            case Fill(boxes, colour):
                for box in boxes:
                    image.paste(colour, _pixels(box, scale))
            case Strokes(segments, colour, width):
                for segment in segments:
                    _stroke(pen, segment, colour, width, scale)
            case Label(x, _, text, size, colour, centred):
                font = font_for(text, size * scale, warn=not is_preview)
                anchor = "ms" if centred else "ls"
                pen.text(
                    (round(x * scale), round(shape.baseline * scale)), text, colour, font, anchor
                )
            case Raster(box, cells):
                left, top, right, bottom = _pixels(box, scale)
                stretched = cells.resize((right - left, bottom - top), Image.Resampling.NEAREST)
                image.paste(stretched, (left, top))
    file, details = io.BytesIO(), PngImagePlugin.PngInfo()
    details.add_text("Title", drawing.title)
    image.save(file, "PNG", pnginfo=details, dpi=(CSS_DPI * scale, CSS_DPI * scale))
    return file.getvalue()


def _pixels(box: Box, scale: int) -> tuple[int, int, int, int]:
    left, top = round(box.x * scale), round(box.y * scale)
    right, bottom = round((box.x + box.width) * scale), round((box.y + box.height) * scale)
    return left, top, max(right, left + 1), max(bottom, top + 1)


def _stroke(
    pen: ImageDraw.ImageDraw, segment: Segment, colour: str, width: float, scale: int
) -> None:
    x, y, to_x, to_y = segment
    if x == to_x or y == to_y:  # Pillow's lines have no square ends, but a rectangle does
        corner = (min(x, to_x) - width / 2, min(y, to_y) - width / 2)
        box = Box(*corner, abs(to_x - x) + width, abs(to_y - y) + width)
        left, top, right, bottom = _pixels(box, scale)
        pen.rectangle((left, top, right - 1, bottom - 1), colour)
    else:
        pen.line([end * scale for end in segment], colour, max(1, round(width * scale)))
