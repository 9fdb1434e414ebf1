"""The whole sheet of a grid: the verdict, the heat map, and for a large grid, a close-up."""

from collections.abc import Sequence

from cpmodels.drawing.colours import ACCENT, PAPER
from cpmodels.drawing.grid import Grid
from cpmodels.drawing.shapes import Drawing, Segment, Shape, Strokes
from cpmodels.drawing.sheet import Sheet
from cpmodels.errors import InputError
from cpmodels.tetromino.display.heatmap import HeatMap
from cpmodels.tetromino.display.window import Window, numeral
from cpmodels.tetromino.puzzle import Puzzle
from cpmodels.tetromino.result import Placement, Result
from cpmodels.text import counted

LARGEST_CELL = 36
USUAL_SIDE = 700
KEY_WIDTH, KEY_HEIGHT = 240, 12
SMALLEST_CLEAR_CELL = 12
"""With smaller cells a piece is hard to find and to read, so it gets a frame and a close-up."""
MAX_FRAMES = 200
FRAME_MARGIN = 6


def draw(thing: Puzzle | Result) -> Drawing:
    """The grid, with the best answer of a result."""
    if not isinstance(thing, Puzzle | Result):
        raise InputError(f"expected a tetromino puzzle or result to draw, not {thing!r:.40}")
    puzzle, placements = (
        (thing, ()) if isinstance(thing, Puzzle) else (thing.puzzle, thing.placements)
    )
    heat, whole = HeatMap(puzzle, placements), Window.whole(puzzle)
    sheet = Sheet(max(KEY_WIDTH, puzzle.width * _cell(whole)))
    if isinstance(thing, Result):
        sheet.remark(_verdict(thing))
    grid = _add_map(sheet, heat, whole)
    if grid.cell < SMALLEST_CLEAR_CELL and 0 < len(placements) <= MAX_FRAMES:
        sheet.add(_frames(placements, grid), 0)
        _add_close_up(sheet, heat, placements[0])
    if len(set(heat.extremes)) > 1:
        sheet.skip()
        sheet.add(heat.key(sheet.left, sheet.top), KEY_HEIGHT)
    return sheet.drawing(f"A grid of {puzzle.height} rows by {puzzle.width} columns")


def _cell(window: Window) -> float:
    cell = min(LARGEST_CELL, USUAL_SIDE / max(map(len, window)))
    return int(cell) if cell >= 3 else cell  # whole pixels keep visible cells the same size


def _add_map(sheet: Sheet, heat: HeatMap, window: Window) -> Grid:
    sheet.skip()
    grid = Grid(sheet.left, sheet.top, _cell(window), len(window.rows), len(window.columns))
    sheet.add(heat.draw(window, grid), grid.area.height)
    return grid


def _add_close_up(sheet: Sheet, heat: HeatMap, placement: Placement) -> None:
    rows, columns = window = Window.around(placement, heat.puzzle)
    sheet.skip()
    place = f"Rows {rows.start + 1} to {rows.stop}, columns {columns.start + 1} to {columns.stop}:"
    sheet.remark(place)
    sheet.widen(len(columns) * _add_map(sheet, heat, window).cell)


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


def _verdict(result: Result) -> str:
    status = result.status.capitalize()
    if result.total is None:
        return f"{status}: {result.reason}."
    bound = (
        "" if result.bound in (None, result.total) else f" The bound is {numeral(result.bound)}."
    )
    pieces = counted(len(result.placements), "piece")
    return f"{status}: a total of {numeral(result.total)} with {pieces}.{bound}"
