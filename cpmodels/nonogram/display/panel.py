"""One grid as it is printed: clues on the top and left, and a heavier rule every five cells."""

from collections import defaultdict

from cpmodels.drawing.colours import ACCENT, FAINT_INK, INK, PAPER, blend, ink_on
from cpmodels.drawing.grid import Grid
from cpmodels.drawing.shapes import Box, Fill, Label, Segment, Shape, Strokes
from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.display.subjects import cells_of
from cpmodels.nonogram.figure import Figure
from cpmodels.nonogram.palette import EMPTY, UNKNOWN
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.puzzle import Puzzle

CLUE_PAPER = "#f3f1ea"
LIGHT_RULE = "#9aa1aa"
HEAVY_RULE = "#4a525c"
UNDECIDED = "#d5deea"
MARKED_LINE = "#ffc933"
HEAVY_EVERY = 5
SMALLEST_RULED_CELL = 6
MAX_CELL_SYMBOLS = 10_000
"""Question marks, crosses or outlined cells. Beyond this many, colour alone has to do."""


def clue_room(puzzle: Puzzle) -> tuple[int, int]:
    """The cells that the clues need above the grid, and before it."""
    return max(1, *map(len, puzzle.columns)), max(1, *map(len, puzzle.rows))


def draw_panel(figure: Figure, grid: Grid, clued: Puzzle | None) -> list[Shape]:
    """The figure's cells on `grid`, with the clues of `clued` if there is one."""
    picture, is_blank = cells_of(figure), figure.picture is None
    above, before = clue_room(clued) if clued else (0, 0)
    shapes = grid.paint(_codes(figure, picture), _colours(picture, is_blank))
    if clued:
        bands = [grid.box(-above, 0, above, grid.columns), grid.box(0, -before, grid.rows, before)]
        marked = [_band(grid, line, above, before) for line in _marked_lines(figure)]
        shapes += [Fill(bands, CLUE_PAPER), Fill(marked, MARKED_LINE), *_clues(clued, grid)]
    shapes += _rules(grid, above, before)
    shapes += _crosses(picture, grid) if is_blank else _question_marks(picture, grid)
    if len(figure.marked_cells) <= MAX_CELL_SYMBOLS:
        outline = grid.outline(figure.marked_cells)
        shapes += [Strokes(outline, PAPER, 4), Strokes(outline, ACCENT, 2.5)]
    return shapes


def _codes(figure: Figure, picture: Picture) -> list[bytearray]:
    """Each cell's place in `_colours`."""
    count = len(picture.palette) + 1
    plain = [bytes([cell % count for cell in row]) for row in picture]  # undecided comes last
    codes = [bytearray(row) for row in plain]
    for line in figure.marked_lines:
        for row, column in line.cells:
            codes[row][column] = plain[row][column] + count
    for row, column in figure.marked_cells:
        codes[row][column] = plain[row][column] + 2 * count
    return codes


def _colours(picture: Picture, is_blank: bool) -> list[str]:
    """The palette and then undecided, three times: plain, on a marked line, and marked."""
    empty, *inks = (colour.rgb for colour in picture.palette)
    undecided = PAPER if is_blank else UNDECIDED
    # A tint would pass for another colour of the palette, so colours rely on their outline.
    marked_inks = inks if len(inks) > 1 else [blend(inks[0], ACCENT, 0.7)]
    return [
        *(empty, *inks, undecided),
        *(blend(empty, MARKED_LINE, 0.3), *inks, blend(undecided, MARKED_LINE, 0.45)),
        *(blend(empty, ACCENT, 0.2), *marked_inks, blend(PAPER, ACCENT, 0.35)),
    ]


def _marked_lines(figure: Figure) -> list[Line]:
    return sorted(figure.marked_lines, key=lambda line: (line.axis, line.index))


def _band(grid: Grid, line: Line, above: int, before: int) -> Box:
    if line.axis == "row":
        return grid.box(line.index, -before, 1, before)
    return grid.box(-above, line.index, above, 1)


def _clues(puzzle: Puzzle, grid: Grid) -> list[Shape]:
    """Numbers that end at the grid. In a colour puzzle, each lies on a tile of its colour."""
    tiles: dict[str, list[Box]] = defaultdict(list)
    labels: list[Label] = []
    for line in puzzle.lines:
        numbers = [(str(b.length or "?"), puzzle.palette[b.colour].rgb) for b in line.blocks]
        for place, (number, colour) in enumerate(numbers or [("0", "")], -max(1, len(numbers))):
            row, column = (line.index, place) if line.axis == "row" else (place, line.index)
            if colour and puzzle.is_coloured:
                tiles[colour].append(grid.box(row + 0.07, column + 0.07, 0.86, 0.86))
                labels.append(grid.label(row, column, number, ink_on(colour)))
            else:
                labels.append(grid.label(row, column, number, INK if colour else FAINT_INK))
    return [*(Fill(boxes, colour) for colour, boxes in tiles.items()), *labels]


def _rules(grid: Grid, above: int, before: int) -> list[Shape]:
    frame = [
        *grid.rules(max(grid.rows, grid.columns), above, before),
        grid.segment(-above, 0, -above, grid.columns),
        grid.segment(0, -before, grid.rows, -before),
    ]
    if grid.cell < SMALLEST_RULED_CELL:
        return [Strokes(frame, HEAVY_RULE, 1)]
    heavy = min(1.5, grid.cell / 10)
    return [
        Strokes(grid.rules(1, above, before), LIGHT_RULE, heavy / 3),
        Strokes(grid.rules(HEAVY_EVERY, above, before), HEAVY_RULE, heavy),
        Strokes(frame, INK, 2),
    ]


def _question_marks(picture: Picture, grid: Grid) -> list[Shape]:
    colour = blend(UNDECIDED, FAINT_INK, 0.6)
    return [grid.label(*cell, "?", colour) for cell in _symbols(picture, grid, UNKNOWN)]


def _crosses(givens: Picture, grid: Grid) -> list[Shape]:
    """On a blank grid every cell is white, so one that is given as empty is crossed out."""
    segments: list[Segment] = []
    for row, column in _symbols(givens, grid, EMPTY):
        segments.append(grid.segment(row + 0.3, column + 0.3, row + 0.7, column + 0.7))
        segments.append(grid.segment(row + 0.3, column + 0.7, row + 0.7, column + 0.3))
    return [Strokes(segments, blend(ink_on(givens.palette[EMPTY].rgb), LIGHT_RULE, 0.3), 1.2)]


def _symbols(picture: Picture, grid: Grid, value: int) -> list[tuple[int, int]]:
    """The cells that hold `value`, unless they are too small or too many for a symbol each."""
    count = sum(cells.count(value) for cells in picture)
    if grid.cell < 2 * SMALLEST_RULED_CELL or count > MAX_CELL_SYMBOLS:
        return []
    return [
        (row, column)
        for row, cells in enumerate(picture)
        for column, cell in enumerate(cells)
        if cell == value
    ]
