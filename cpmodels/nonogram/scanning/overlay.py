"""Pictures on the flattened page: what a scan read there, or a hint for its player."""

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from cpmodels.drawing.colours import ACCENT, PAPER, channels
from cpmodels.drawing.layout import NUMBER_ROOM, Grid, Sheet
from cpmodels.drawing.shapes import Box, Drawing, Fill, Label, Raster, Segment, Shape, Strokes
from cpmodels.nonogram.board import Paint
from cpmodels.nonogram.clues import Clue, blocks_of_clue
from cpmodels.nonogram.display.page import MARKED_LINE
from cpmodels.nonogram.hinting.result import Hint
from cpmodels.nonogram.palette import EMPTY, UNKNOWN, Palette
from cpmodels.nonogram.picture import Cell
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.result import Result
from cpmodels.nonogram.scanning.lattice import Extent, Lattice
from cpmodels.nonogram.scanning.numbers import Number
from cpmodels.nonogram.scanning.pixels import Array

CELL = 32  # pixels; the labels are then legible at a third of that
SMALL_PAGE = 16  # cells; up to here digits may be tiny in their cells, so the pixels are doubled
MARGIN = 0.9  # cells from the middle of the outermost number, so that its label fits
LABEL_SIZE = CELL / 3
LABEL_RIGHT, LABEL_UP = 0.3 * CELL, 0.38 * CELL  # from a number's middle, so as not to hide it
CHARACTER_WIDTH = 0.58  # of the font's size, for a digit
DARK_THEME = 70  # of 255; on a darker page a black solution would not show, so it is drawn white
READ, DOUBTFUL, CORRECTED = "#0b57d0", "#b26a00", ACCENT
VERDICTS = {
    "unique": "Unique: there is just one solution.",
    "multiple": "Multiple: there are several solutions.",
    "solved": "Solved, but there may be other solutions.",
}
WASH = 0.3  # the share of white over the page, so that the labels stand out on a dim photo
OPACITY = 0.75  # of the solution; the rules still show through
# A mark's margin, in cells: as read, where the player's own must show around it, and in a hint.
READ_RIM, HINT_RIM = 0.36, 0.22
STROKE, HALO = 2.5, 2  # pixels; a white halo lets a stroke show on any theme


class Backdrop(NamedTuple):
    """The flattened page around a grid, whose corner is `above` and `before` cells in."""

    image: Image.Image
    above: int
    before: int
    shape: tuple[int, int]
    """Its rows and columns."""


def backdrop_of(lattice: Lattice, grid: Extent, numbers: Sequence[Number]) -> Backdrop:
    """As much of the page as holds the grid and these numbers."""
    return backdrop_around(lattice, grid, [np.add(n.centre, grid[:2]) for n in numbers])


def backdrop_around(lattice: Lattice, grid: Extent, places: Sequence[ArrayLike]) -> Backdrop:
    """As much of the page as holds the grid and these rows and columns of the lattice."""
    points = np.array([grid[:2], grid[2:], *places]) - grid[:2]
    above, before = (math.ceil(MARGIN - least) for least in points.min(axis=0))
    below, after = (math.ceil(most + MARGIN) for most in points.max(axis=0))
    span = Extent(grid.top - above, grid.left - before, grid.top + below, grid.left + after)
    cell = CELL if max(span.shape) > SMALL_PAGE else 2 * CELL
    image = Image.fromarray(lattice.shrunk(cell).flatten(span, cell))
    return Backdrop(image, above, before, span.shape)


def draw(
    backdrop: Backdrop,
    numbers: Sequence[Number],
    result: Result,
    summary: str,
    doubtful: Sequence[Cell] = (),
) -> Drawing:
    """The page with each number as read, and the first solution or else the marks as read."""
    puzzle = result.puzzle
    sheet, grid = _sheet(backdrop, _washed(backdrop, result), puzzle)
    shapes = _outline(grid, doubtful, DOUBTFUL)
    if not result.solutions and (marks := puzzle.givens or puzzle.saved):
        for row, column in product(range(grid.rows), range(grid.columns)):
            shapes += _mark(grid, (row, column, marks[row][column]), marks.palette, READ_RIM, READ)
    for number in numbers:
        shapes += _annotation(number, *grid.box(*number.centre)[:2])
    sheet.add(shapes, 0)
    sheet.skip()
    sheet.remark(VERDICTS.get(result.status, f"Unknown: {result.reason}."))
    sheet.remark(
        f"{summary.capitalize()}. "
        "Labels show the numbers as read; corrections are boxed in red, and doubts in amber."
    )
    return sheet.drawing(f"Scanned nonogram, {puzzle.width} by {puzzle.height}")


def draw_hint(backdrop: Backdrop, hint: Hint, doubtful: Sequence[Cell]) -> Drawing:
    """The page with the hint's lines framed and its cells marked, and no more of the answer."""
    sheet, grid = _sheet(backdrop, np.asarray(backdrop.image), hint.puzzle, NUMBER_ROOM)
    shapes: list[Shape] = []
    for line in hint.lines:
        rows = [line.index] if line.axis == "row" else range(-backdrop.above, grid.rows)
        columns = range(-backdrop.before, grid.columns) if line.axis == "row" else [line.index]
        shapes.append(Strokes(grid.outline(set(product(rows, columns))), MARKED_LINE, STROKE))
    shapes += _outline(grid, doubtful, DOUBTFUL)
    palette = hint.puzzle.palette
    for row, column in hint.cells:
        shapes += _mark(grid, (row, column, hint.picture[row][column]), palette, HINT_RIM, ACCENT)
    shapes += _outline(grid, hint.cells, ACCENT)
    for row, column, colour, text in hint.labels:
        if (row, column) not in hint.cells:
            shapes += _mark(grid, (row, column, colour), palette, READ_RIM, READ)
        shapes += _tag(text, *grid.box(row + 0.5, column + 0.5)[:2], READ)

    # The numbers of the rows and columns stand beyond the page, where they hide nothing.
    after = (backdrop.shape[1] - backdrop.before - grid.columns) * CELL
    below = (backdrop.shape[0] - backdrop.above - grid.rows) * CELL
    for label in grid.numbers(marked={(line.axis, line.index) for line in hint.lines}):
        assert isinstance(label, Label)
        x, y = (0, below) if label.centred else (after, 0)
        shapes.append(label._replace(x=label.x + x, y=label.y + y))
    sheet.add(shapes, 0)
    sheet.skip()
    for sentence in (hint.sentence, *hint.argument):
        sheet.remark(sentence)
    if hint.labels:
        sheet.remark("The blue marks only follow from the supposition, so do not copy them.")
    if doubtful:
        sheet.remark("The marks that are boxed in amber were hard to read.")
    return sheet.drawing(f"Hint for a nonogram, {grid.columns} by {grid.rows}")


def _sheet(backdrop: Backdrop, pixels: Array, puzzle: Puzzle, room: int = 0) -> tuple[Sheet, Grid]:
    """A sheet with the page on it and some `room` beyond, and where the puzzle's cells lie."""
    # With all its colours, a photo's grain would make a notebook several times heavier.
    page = Image.fromarray(pixels).quantize(256, dither=Image.Dither.NONE).convert("RGB")
    height, width = (cells * CELL for cells in backdrop.shape)
    sheet = Sheet(width + room)
    left, top = sheet.left + backdrop.before * CELL, sheet.top + backdrop.above * CELL
    sheet.add([Raster(Box(sheet.left, sheet.top, width, height), page)], height + room)
    return sheet, Grid(left, top, CELL, puzzle.height, puzzle.width)


def _washed(backdrop: Backdrop, result: Result) -> Array:
    """The backdrop made paler, with the first solution on its grid if there is one."""
    image, above, before, (rows, _) = backdrop
    cell = image.height // rows
    pixels = np.asarray(image, np.float32) * (1 - WASH) + 255 * WASH
    for picture in result.solutions[:1]:
        cells = np.array(picture.cells).repeat(cell, axis=0).repeat(cell, axis=1)
        colours = np.array([channels(colour.rgb) for colour in picture.palette], np.float32)
        grid = pixels[above * cell :, before * cell :][: cells.shape[0], : cells.shape[1]]
        if not result.puzzle.is_coloured and np.median(np.asarray(image)) < DARK_THEME:
            colours = 255 - colours
        filled = cells > EMPTY
        grid[filled] += OPACITY * (colours[cells[filled]] - grid[filled])
    return pixels.astype(np.uint8)


def _mark(grid: Grid, paint: Paint, palette: Palette, rim: float, pen: str) -> list[Shape]:
    """A square for a filled cell, a cross for an empty one, and nothing for an undecided one."""
    row, column, colour = paint
    x, y, side, _ = box = grid.box(row + rim, column + rim, 1 - 2 * rim, 1 - 2 * rim)
    if colour == EMPTY:
        return _haloed([(x, y, x + side, y + side), (x + side, y, x, y + side)], pen)
    return [] if colour == UNKNOWN else [Fill([box], palette[colour].rgb if palette[2:] else pen)]


def _outline(grid: Grid, cells: Sequence[Cell], pen: str) -> list[Shape]:
    return _haloed(grid.outline(set(cells)), pen) if cells else []


def _haloed(segments: Sequence[Segment], pen: str) -> list[Shape]:
    return [Strokes(segments, PAPER, STROKE + HALO), Strokes(segments, pen, STROKE)]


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
    return shapes + _tag(text, x, y, colour)


def _tag(text: str, x: float, y: float, colour: str) -> list[Shape]:
    """A small label, above and to the right of `x` and `y`."""
    x, y = x + LABEL_RIGHT, y - LABEL_UP
    width = CHARACTER_WIDTH * LABEL_SIZE * len(text) + 2
    backing = Box(x - width / 2, y - LABEL_SIZE / 2, width, LABEL_SIZE)
    return [Fill([backing], colour), Label(x, y, text, LABEL_SIZE, PAPER)]


def _lengths(clue: Clue) -> str:
    return " ".join(str(block.length or "?") for block in blocks_of_clue(clue)) or "-"
