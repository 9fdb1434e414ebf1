"""The picture of a scan: the page flattened, each number as read, and the solution on the grid."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from cpmodels.drawing.colours import ACCENT, PAPER, channels
from cpmodels.drawing.layout import Sheet
from cpmodels.drawing.shapes import Box, Drawing, Fill, Label, Raster, Shape, Strokes
from cpmodels.nonogram.clues import Clue, blocks_of_clue
from cpmodels.nonogram.palette import EMPTY
from cpmodels.nonogram.result import Result
from cpmodels.nonogram.scanning.lattice import Extent, Lattice
from cpmodels.nonogram.scanning.numbers import Number

CELL = 32  # pixels; the labels are then legible at a third of that
MARGIN = 0.9  # cells from the middle of the outermost number, so that its label fits
LABEL_SIZE = CELL / 3
LABEL_RIGHT, LABEL_UP = 0.3 * CELL, 0.38 * CELL  # from a number's middle, so as not to hide it
CHARACTER_WIDTH = 0.58  # of the font's size, for a digit
DARK_THEME = 70  # of 255; on a darker page a black solution would not show, so it is drawn white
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
    above, before = (math.ceil(MARGIN - least) for least in points.min(axis=0))
    below, after = (math.ceil(most + MARGIN) for most in points.max(axis=0))
    span = Extent(grid.top - above, grid.left - before, grid.top + below, grid.left + after)
    return Backdrop(Image.fromarray(lattice.flatten(span, CELL)), above, before)


def draw(backdrop: Backdrop, numbers: Sequence[Number], result: Result, summary: str) -> Drawing:
    """The picture, with its verdict and a key below it."""
    page = _page(backdrop, result)
    sheet = Sheet(page.width)
    left, top = sheet.left + backdrop.before * CELL, sheet.top + backdrop.above * CELL
    shapes: list[Shape] = [Raster(Box(sheet.left, sheet.top, *page.size), page)]
    for number in numbers:
        row, column = number.centre
        shapes += _annotation(number, left + column * CELL, top + row * CELL)
    sheet.add(shapes, page.height)
    sheet.skip()
    sheet.remark(VERDICTS.get(result.status, f"Unknown: {result.reason}."))
    sheet.remark(
        f"{summary.capitalize()}. "
        "Labels show the numbers as read; corrections are boxed in red, and doubts in amber."
    )
    return sheet.drawing(f"Scanned nonogram, {result.puzzle.width} by {result.puzzle.height}")


def _page(backdrop: Backdrop, result: Result) -> Image.Image:
    """The backdrop with the first solution on its grid, or else with the marks that were read."""
    image, above, before = backdrop
    pixels = np.asarray(image, np.float32) * (1 - WASH) + 255 * WASH
    marks = result.puzzle.givens or result.puzzle.saved
    picture = result.solutions[0] if result.solutions else marks
    if picture:
        cells = np.array(picture.cells).repeat(CELL, axis=0).repeat(CELL, axis=1)
        colours = np.array([channels(colour.rgb) for colour in picture.palette], np.float32)
        grid = pixels[above * CELL :, before * CELL :][: cells.shape[0], : cells.shape[1]]
        if not result.puzzle.is_coloured and np.median(np.asarray(image)) < DARK_THEME:
            colours = 255 - colours
        filled = cells > EMPTY
        grid[filled] += OPACITY * (colours[cells[filled]] - grid[filled])
    # With all its colours, a photo's grain would make a notebook several times heavier.
    return (
        Image.fromarray(pixels.astype(np.uint8))
        .quantize(256, dither=Image.Dither.NONE)
        .convert("RGB")
    )


def _annotation(number: Number, x: float, y: float) -> list[Shape]:
    """A label beside the number at `x` and `y`, and a box around it if it should be checked."""
    text, colour = _lengths(number.value), DOUBTFUL if number.is_doubtful else READ
    if number.read != number.value:
        text, colour = f"{_lengths(number.read)}>{text}", CORRECTED
    elif not number.value and not number.is_doubtful:
        return []
    shapes: list[Shape] = []
    if colour != READ:
        a, b, c, d = x - CELL / 2, y - CELL / 2, x + CELL / 2, y + CELL / 2
        shapes.append(Strokes([(a, b, c, b), (c, b, c, d), (c, d, a, d), (a, d, a, b)], colour, 2))
    x, y = x + LABEL_RIGHT, y - LABEL_UP
    width = CHARACTER_WIDTH * LABEL_SIZE * len(text) + 2
    backing = Box(x - width / 2, y - LABEL_SIZE / 2, width, LABEL_SIZE)
    return [*shapes, Fill([backing], colour), Label(x, y, text, LABEL_SIZE, PAPER)]


def _lengths(clue: Clue) -> str:
    return " ".join(str(block.length or "?") for block in blocks_of_clue(clue)) or "-"
