"""Numbers as colours: blue for the grid, and orange under the pieces. Darker is larger."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from cpmodels.drawing.colours import FAINT_INK, INK, PAPER, blend, ink_on
from cpmodels.drawing.grid import Grid
from cpmodels.drawing.shapes import Fill, Label, Shape, Strokes
from cpmodels.tetromino.display.window import PIECE_COLOURS, Window, numeral, shades
from cpmodels.tetromino.puzzle import Puzzle
from cpmodels.tetromino.result import Placement
from cpmodels.tetromino.shapes import Cell

LEVELS = 24
_FREE = [blend("#f1f6fb", "#5f9bd3", level / (LEVELS - 1)) for level in range(LEVELS)]
_COVERED = [blend("#ffe3a3", "#ff9130", level / (LEVELS - 1)) for level in range(LEVELS)]
_COLOURS = [*_FREE, *_COVERED, "#3d434b", *PIECE_COLOURS]
_BLOCKED = 2 * LEVELS

MAX_SAMPLES = 700
"""No more cells a side are coloured: a page has no more pixels for them."""
MAX_OUTLINED_PIECES = 5000
SMALLEST_RULED_CELL = 10
SMALLEST_FONT = 7


@dataclass
class HeatMap:
    """A grid and the pieces on it, ready to be drawn whole or in part."""

    puzzle: Puzzle
    placements: Sequence[Placement]

    @cached_property
    def extremes(self) -> tuple[int, int]:
        """The smallest and the largest number."""
        rows = ([value for value in row if value is not None] for row in self.puzzle.grid)
        ends = [end for row in rows if row for end in (min(row), max(row))] or [0]
        return min(ends), max(ends)

    @cached_property
    def _covered(self) -> dict[Cell, int]:
        return shades(self.placements, len(PIECE_COLOURS))

    def draw(self, window: Window, grid: Grid) -> list[Shape]:
        """The cells of the window on `grid`, with their numbers if there is room."""
        step = -(-max(grid.rows, grid.columns) // MAX_SAMPLES)
        rows, columns = window.rows[::step], window.columns[::step]
        codes = [bytes([self._code(row, column) for column in columns]) for row in rows]
        shapes = grid.paint(codes, _COLOURS)
        if grid.cell >= SMALLEST_RULED_CELL:
            shapes += [Strokes(grid.rules(1), PAPER, 1), *self._numbers(window, grid)]
        shapes.append(Strokes(grid.rules(max(grid.rows, grid.columns)), FAINT_INK, 1))
        return shapes + self._outlines(window, grid)

    def key(self, x: float, y: float) -> list[Shape]:
        """A strip of the colours, and the numbers at its ends."""
        strip = Grid(x, y, 5, 2, LEVELS)
        span = " to ".join(map(numeral, self.extremes))
        swatches = [Fill([strip.box(0, level, 2)], _FREE[level]) for level in range(LEVELS)]
        return [*swatches, Label(x + strip.area.width + 6, y + 5, span, 11, FAINT_INK, False)]

    def _code(self, row: int, column: int) -> int:
        value, (low, high) = self.puzzle.grid[row][column], self.extremes
        if value is None:
            return _BLOCKED
        shade = self._covered.get((row, column))
        if low == high:  # a tiling: with no heat to show, colour tells the pieces apart
            return 1 if shade is None else _BLOCKED + 1 + shade
        return (value - low) * (LEVELS - 1) // (high - low) + (0 if shade is None else LEVELS)

    def _numbers(self, window: Window, grid: Grid) -> list[Label]:
        room = max(3, *(len(numeral(end)) for end in self.extremes))
        if grid.label(0, 0, "", INK, room).size < SMALLEST_FONT:
            return []
        return [
            grid.label(r, c, numeral(self.puzzle.grid[row][column]), ink, room)
            for r, row in enumerate(window.rows)
            for c, column in enumerate(window.columns)
            for ink in [ink_on(_COLOURS[self._code(row, column)])]
        ]

    def _outlines(self, window: Window, grid: Grid) -> list[Shape]:
        if len(self.placements) > MAX_OUTLINED_PIECES:
            return []
        rows, columns = window
        segments = []
        for placement in self.placements:
            seen = (cell for cell in placement.cells if cell[0] in rows and cell[1] in columns)
            segments += grid.outline({(r - rows.start, c - columns.start) for r, c in seen})
        return [Strokes(segments, INK, max(0.6, min(2.5, grid.cell / 8)))]
