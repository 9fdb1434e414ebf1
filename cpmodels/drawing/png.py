"""A drawing as PNG, through Pillow."""

import io
from functools import cache, partial

from PIL import Image, ImageDraw, PngImagePlugin

from cpmodels.drawing.colours import PAPER
from cpmodels.drawing.fonts import font_for
from cpmodels.drawing.shapes import Box, Drawing, Fill, Label, Raster, Segment, Strokes

SHARP_SCALE = 2
"""Pixels of the file to one of the drawing: enough for a dense screen, and for print."""
MAX_SHARP_SIDE = 3000
MAX_SHARP_PREVIEW_SIDE = 1000  # a notebook shrinks anything wider
CSS_DPI = 96


def render(drawing: Drawing, is_preview: bool = False) -> bytes:
    """The contents of a PNG file. A notebook's preview gives no warning of missing letters."""
    sharp_side = MAX_SHARP_PREVIEW_SIDE if is_preview else MAX_SHARP_SIDE
    scale = SHARP_SCALE if max(drawing.width, drawing.height) <= sharp_side else 1
    stencil = cache(partial(_stencil, warn=not is_preview))  # a few clue numbers, over and over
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
                mask, left, top = stencil(text, size * scale, "ms" if centred else "ls")
                corner = round(x * scale) + left, round(shape.baseline * scale) + top
                image.paste(colour, corner, mask)
            case Raster(box, cells):
                left, top, right, bottom = _pixels(box, scale)
                stretched = cells.resize((right - left, bottom - top), Image.Resampling.NEAREST)
                image.paste(stretched, (left, top))
    file, details = io.BytesIO(), PngImagePlugin.PngInfo()
    details.add_text("Title", drawing.title)
    if drawing.subject:
        details.add_text("Description", drawing.subject)
    image.save(file, "PNG", pnginfo=details, dpi=(CSS_DPI * scale, CSS_DPI * scale))
    return file.getvalue()


def subject_of(data: bytes) -> str | None:
    """The drawing's subject. None unless the file has just the details that `render` gives it."""
    try:
        details = PngImagePlugin.PngImageFile(io.BytesIO(data)).info
    except (OSError, SyntaxError, ValueError):
        return None
    subject: str = details.pop("Description", "")
    resolutions = CSS_DPI, CSS_DPI * SHARP_SCALE
    is_ours = details.keys() == {"Title", "dpi"} and round(details["dpi"][0]) in resolutions
    return subject if is_ours else None


def _stencil(text: str, size: float, anchor: str, warn: bool) -> tuple[Image.Image, int, int]:
    """The text as a mask, and where its corner lies from the anchor."""
    font = font_for(text, size, warn)
    left, top, right, bottom = map(int, font.getbbox(text, anchor=anchor))
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), text, "white", font, anchor)
    return mask, left, top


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
