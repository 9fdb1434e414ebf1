"""The picture of a grid: a caption, a heat map, and for a large grid, a close-up.

The grid is blue, and orange under the pieces. Darker is larger. In a tiling, each piece has
a colour of its own.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from cpmodels.drawing.colours import ACCENT, FAINT_INK, INK, PAPER, blend, ink_on
from cpmodels.drawing.layout import NUMBER_ROOM, Grid, Sheet
from cpmodels.drawing.shapes import Drawing, Fill, Label, Segment, Shape, Strokes
from cpmodels.tetromino.board import PIECE_COLOURS, Board, Window, numeral, shades
from cpmodels.tetromino.shapes import Cell, Placement

LEVELS = 24
_FREE = [blend("#f1f6fb", "#5f9bd3", level / (LEVELS - 1)) for level in range(LEVELS)]
_COVERED = [blend("#ffe3a3", "#ff9130", level / (LEVELS - 1)) for level in range(LEVELS)]
_COLOURS = [*_FREE, *_COVERED, "#3d434b", *PIECE_COLOURS]
_BLOCKED = 2 * LEVELS

MAX_SAMPLES = 700
"""A grid with more cells a side is sampled, since a page has no more pixels than this."""
MAX_OUTLINED_PIECES = 5000
SMALLEST_RULED_CELL = 10
SMALLEST_FONT = 7
LARGEST_CELL = 36
USUAL_SIDE = 700
KEY_WIDTH, KEY_HEIGHT = 240, 12
SMALLEST_CLEAR_CELL = 12
"""With smaller cells a piece is hard to find and to read, so it gets a frame and a close-up."""
MAX_FRAMES = 200
FRAME_MARGIN = 6


@dataclass
class HeatMap:
    """A grid and the pieces on it, ready to be drawn whole or in part."""

    board: Board

    @cached_property
    def extremes(self) -> tuple[int, int]:
        """The smallest and the largest number."""
        rows = ([value for value in row if value is not None] for row in self.board.grid)
        ends = [end for row in rows if row for end in (min(row), max(row))] or [0]
        return min(ends), max(ends)

    @property
    def shows_heat(self) -> bool:
        """Whether colour shows the numbers. If all are equal or covered, it shows the pieces."""
        return len(set(self.extremes)) > 1 and not (self.board.is_tiling and self.board.placements)

    @cached_property
    def _covered(self) -> dict[Cell, int]:
        return shades(self.board.placements, len(PIECE_COLOURS))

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
        value, (low, high) = self.board.grid[row][column], self.extremes
        if value is None:
            return _BLOCKED
        shade = self._covered.get((row, column))
        if not self.shows_heat:
            return 1 if shade is None else _BLOCKED + 1 + shade
        return (value - low) * (LEVELS - 1) // (high - low) + (0 if shade is None else LEVELS)

    def _numbers(self, window: Window, grid: Grid) -> list[Label]:
        room = max(3, *(len(numeral(end)) for end in self.extremes))
        is_bare_board = self.board.is_tiling and len(set(self.extremes)) == 1
        if is_bare_board or grid.label(0, 0, "", INK, room).size < SMALLEST_FONT:
            return []
        return [
            grid.label(r, c, numeral(self.board.grid[row][column]), ink, room)
            for r, row in enumerate(window.rows)
            for c, column in enumerate(window.columns)
            for ink in [ink_on(_COLOURS[self._code(row, column)])]
        ]

    def _outlines(self, window: Window, grid: Grid) -> list[Shape]:
        if len(self.board.placements) > MAX_OUTLINED_PIECES:
            return []
        rows, columns = window
        segments = []
        for placement in self.board.placements:
            seen = (cell for cell in placement.cells if cell[0] in rows and cell[1] in columns)
            segments += grid.outline({(r - rows.start, c - columns.start) for r, c in seen})
        return [Strokes(segments, INK, max(0.6, min(2.5, grid.cell / 8)))]


def draw(board: Board) -> Drawing:
    """The whole picture."""
    heat, whole, placements = HeatMap(board), board.whole, board.placements
    height, width = map(len, whole)
    sheet = Sheet(max(KEY_WIDTH, width * _cell(whole)))
    if board.caption:
        sheet.remark(board.caption)
    grid = _add_map(sheet, heat, whole)
    is_small = grid.cell < SMALLEST_CLEAR_CELL
    if is_small and 0 < len(placements) <= MAX_FRAMES and not board.is_tiling:
        sheet.add(_frames(placements, grid), 0)
        _add_close_up(sheet, heat, placements[0])
    if heat.shows_heat:
        sheet.skip()
        sheet.add(heat.key(sheet.left, sheet.top), KEY_HEIGHT)
    return sheet.drawing(f"A grid of {height} rows by {width} columns")


def _cell(window: Window) -> float:
    cell = min(LARGEST_CELL, USUAL_SIDE / max(map(len, window)))
    return int(cell) if cell >= 3 else cell  # whole pixels keep visible cells the same size


def _add_map(sheet: Sheet, heat: HeatMap, window: Window) -> Grid:
    sheet.skip()
    grid = Grid(sheet.left, sheet.top, _cell(window), len(window.rows), len(window.columns))
    sheet.add(heat.draw(window, grid), grid.area.height)
    return grid


def _add_close_up(sheet: Sheet, heat: HeatMap, placement: Placement) -> None:
    rows, columns = window = heat.board.around(placement)
    sheet.skip()
    place = f"Rows {rows.start + 1} to {rows.stop}, columns {columns.start + 1} to {columns.stop}:"
    sheet.remark(place)
    grid = _add_map(sheet, heat, window)
    sheet.add(grid.numbers(rows.start, columns.start), NUMBER_ROOM)
    sheet.widen(grid.area.width + NUMBER_ROOM)


def _frames(placements: Sequence[Placement], grid: Grid) -> list[Shape]:
    margin = FRAME_MARGIN / grid.cell
    segments: list[Segment] = []
    for placement in placements:
        rows, columns = zip(*placement.cells, strict=True)
        top, bottom = min(rows) - margin, max(rows) + 1 + margin
        left, right = min(columns) - margin, max(columns) + 1 + margin
        segments += [grid.segment(row, left, row, right) for row in (top, bottom)]
        segments += [grid.segment(top, column, bottom, column) for column in (left, right)]
    return [Strokes(segments, PAPER, 4.5), Strokes(segments, ACCENT, 2)]
