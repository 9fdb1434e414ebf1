"""The picture of a scan: the page flattened, each number as read, and the solution on the grid."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PIL import Image

from cpmodels.drawing.colours import ACCENT, PAPER, channels
from cpmodels.drawing.layout import Sheet
from cpmodels.drawing.shapes import Box, Drawing, Fill, Label, Raster, Shape, Strokes
from cpmodels.nonogram.clues import Clue, blocks_of_clue
from cpmodels.nonogram.palette import EMPTY
from cpmodels.nonogram.scanning.lattice import Extent, Lattice

if TYPE_CHECKING:
    from cpmodels.nonogram.scanning.result import Number, Scan

CELL = 32
READ, DOUBTFUL, CORRECTED = "#0b57d0", "#b26a00", ACCENT
VERDICTS = {
    "unique": "Unique: there is no other solution.",
    "multiple": "Multiple: this is one of several solutions.",
    "solved": "Solved, but there may be other solutions.",
}
WASH = 0.3  # the share of white over the page, so that the labels stand out on a dim photo
OPACITY = 0.75  # of the solution; the rules still show through


class Backdrop(NamedTuple):
    """The flattened page around a grid, whose corner is `above` and `before` cells in."""

    image: Image.Image
    above: int
    before: int


def backdrop_of(lattice: Lattice, grid: Extent, numbers: Sequence[Number]) -> Backdrop:
    """As much of the page as holds the grid and these numbers."""
    points = np.array([(0, 0), grid.shape, *(number.centre for number in numbers)])
    above, before = (math.ceil(0.9 - least) for least in points.min(axis=0))
    below, after = (math.ceil(most + 0.9) for most in points.max(axis=0))
    span = Extent(grid.top - above, grid.left - before, grid.top + below, grid.left + after)
    return Backdrop(Image.fromarray(lattice.flatten(span, CELL)), above, before)


def draw(scan: Scan) -> Drawing:
    """The picture, with its verdict and a key below it."""
    page = _page(scan)
    sheet = Sheet(page.width)
    left, top = sheet.left + scan.backdrop.before * CELL, sheet.top + scan.backdrop.above * CELL
    shapes: list[Shape] = [Raster(Box(sheet.left, sheet.top, *page.size), page)]
    for number in scan.numbers:
        row, column = number.centre
        shapes += _annotation(number, left + column * CELL, top + row * CELL)
    sheet.add(shapes, page.height)
    sheet.skip()
    result = scan.result
    sheet.remark(VERDICTS.get(result.status, f"Unknown: {result.reason}."))
    sheet.remark(
        f"{scan.summary().capitalize()}. "
        "Labels show the numbers as read; corrections are boxed in red, and doubts in amber."
    )
    return sheet.drawing(f"Scanned nonogram, {scan.puzzle.width} by {scan.puzzle.height}")


def _page(scan: Scan) -> Image.Image:
    image, above, before = scan.backdrop
    pixels = np.asarray(image, np.float32) * (1 - WASH) + 255 * WASH
    marks = scan.puzzle.givens or scan.puzzle.saved
    picture = scan.result.solutions[0] if scan.result.solutions else marks
    if picture:
        cells = np.array(picture.cells).repeat(CELL, axis=0).repeat(CELL, axis=1)
        colours = np.array([channels(colour.rgb) for colour in picture.palette], np.float32)
        grid = pixels[above * CELL :, before * CELL :][: cells.shape[0], : cells.shape[1]]
        if not scan.puzzle.is_coloured and np.median(np.asarray(image)) < 70:  # a dark theme
            colours = 255 - colours
        filled = cells > EMPTY
        grid[filled] += OPACITY * (colours[cells[filled]] - grid[filled])
    # A photo's grain would make a notebook several times heavier.
    return (
        Image.fromarray(pixels.astype(np.uint8))
        .quantize(256, dither=Image.Dither.NONE)
        .convert("RGB")
    )


def _annotation(number: Number, x: float, y: float) -> list[Shape]:
    """A label on the shoulder of the number at `x` and `y`, and a box if it wants checking."""
    text, colour = _lengths(number.value), DOUBTFUL if number.is_doubtful else READ
    if number.read != number.value:
        text, colour = f"{_lengths(number.read)}>{text}", CORRECTED
    elif not number.value and not number.is_doubtful:
        return []
    shapes: list[Shape] = []
    if colour != READ:
        a, b, c, d = x - CELL / 2, y - CELL / 2, x + CELL / 2, y + CELL / 2
        shapes.append(Strokes([(a, b, c, b), (c, b, c, d), (c, d, a, d), (a, d, a, b)], colour, 2))
    size = CELL / 3
    width, x, y = 0.58 * size * len(text) + 2, x + 0.3 * CELL, y - 0.38 * CELL
    backing = Box(x - width / 2, y - size / 2, width, size)
    return [*shapes, Fill([backing], colour), Label(x, y, text, size, PAPER)]


def _lengths(clue: Clue) -> str:
    return " ".join(str(block.length or "?") for block in blocks_of_clue(clue)) or "-"
