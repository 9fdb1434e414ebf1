"""A drawing as SVG. It has no style sheet, script or id, so any number can share a page."""

import base64
import io
from collections.abc import Iterator
from html import escape
from itertools import groupby

from cpmodels.drawing.colours import PAPER
from cpmodels.drawing.shapes import Drawing, Fill, Label, Raster, Shape, Strokes

FONTS = "Helvetica, Arial, 'Liberation Sans', sans-serif"


def render(drawing: Drawing, has_size: bool = True) -> str:
    """The text of an SVG file. One without a size takes the width of whatever shows it."""
    width, height = _number(drawing.width), _number(drawing.height)
    size = f'width="{width}" height="{height}" ' if has_size else ""
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size}'
        f'viewBox="0 0 {width} {height}" role="img" font-family="{FONTS}">',
        f"<title>{escape(drawing.title)}</title>",
        f'<rect width="{width}" height="{height}" rx="6" fill="{PAPER}"/>',
    ]
    for style, shapes in groupby(drawing.shapes, _text_style):
        elements = "".join(_elements(shapes))
        parts.append(f"<g {style}>{elements}</g>" if style else elements)
    return "\n".join([*parts, "</svg>"])


def _text_style(shape: Shape) -> str:
    """Thousands of clues look alike, so neighbours share their attributes in a group."""
    if not isinstance(shape, Label):
        return ""
    anchor = ' text-anchor="middle"' if shape.centred else ""
    return f'font-size="{_number(shape.size)}" fill="{shape.colour}"{anchor}'


def _elements(shapes: Iterator[Shape]) -> Iterator[str]:
    for shape in shapes:
        match shape:
            case Fill(boxes, colour) if boxes:
                path = "".join(_format("M{} {}h{}v{}h{}z", *box, -box.width) for box in boxes)
                yield f'<path d="{path}" fill="{colour}" shape-rendering="crispEdges"/>'
            case Strokes(segments, colour, width) if segments:
                path = "".join(_format("M{} {}L{} {}", *segment) for segment in segments)
                pen = f'stroke="{colour}" stroke-width="{_number(width)}" stroke-linecap="square"'
                yield f'<path d="{path}" {pen}/>'
            case Label():
                place = _format('x="{}" y="{}"', shape.x, shape.baseline)
                yield f"<text {place}>{escape(shape.text)}</text>"
            case Raster():
                yield _image(shape)


def _image(raster: Raster) -> str:
    png = io.BytesIO()
    raster.image.save(png, "PNG")
    place = _format('x="{}" y="{}" width="{}" height="{}"', *raster.box)
    return (
        f'<image {place} preserveAspectRatio="none" style="image-rendering:pixelated" '
        f'href="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"/>'
    )


def _format(template: str, *numbers: float) -> str:
    return template.format(*map(_number, numbers))


def _number(number: float) -> str:
    return f"{round(number, 2):g}"
