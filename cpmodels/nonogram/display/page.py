"""The whole sheet of a nonogram: its title, one or two grids, and a caption."""

from collections.abc import Sequence

from cpmodels.drawing.grid import Grid
from cpmodels.drawing.shapes import Drawing
from cpmodels.drawing.sheet import Sheet
from cpmodels.nonogram.display.panel import clue_room, draw_panel
from cpmodels.nonogram.display.subjects import cells_of
from cpmodels.nonogram.figure import Figure
from cpmodels.nonogram.puzzle import Puzzle

LARGEST_CELL = 22
SMALLEST_CELL_WITH_CLUES = 14
USUAL_SIDE = 900
"""What a notebook has room for. Cells shrink to keep within it, as far as they can."""

MAX_CLUE_SIDE = 300
MAX_CLUE_NUMBERS = 30_000
"""Past either limit the clues are left out: nobody could read them, and a page would crawl."""
CLUES_LEFT_OUT = "The clues are too many to draw."

MAX_PAIRED_WIDTH = 40
"""Up to this width, a second solution is drawn beside the first."""


def draw(figures: Sequence[Figure]) -> Drawing:
    """The first figure with its clues, and if there is room, the second one's cells beside it."""
    first, picture = figures[0], cells_of(figures[0])
    shown = figures[: 2 if picture.width <= MAX_PAIRED_WIDTH else 1]
    clued = first.puzzle if first.puzzle and clues_fit(first.puzzle) else None
    above, before = clue_room(clued) if clued else (0, 0)
    across, down = before + len(shown) * (picture.width + 1) - 1, above + picture.height
    smallest = SMALLEST_CELL_WITH_CLUES if clued else 1
    cell = max(smallest, min(LARGEST_CELL, USUAL_SIDE // max(across, down)))

    sheet = Sheet(across * cell)
    if first.puzzle:
        sheet.heading(first.puzzle.title)
        sheet.remark(_credits(first.puzzle))
        sheet.skip()
    for number, figure in enumerate(shown):
        left = sheet.left + (before + number * (picture.width + 1)) * cell
        grid = Grid(left, sheet.top + above * cell, cell, picture.height, picture.width)
        sheet.add(draw_panel(figure, grid, None if number else clued), 0)
    sheet.add([], down * cell)
    if caption := f"{first.caption} {CLUES_LEFT_OUT if first.puzzle and not clued else ''}".strip():
        sheet.skip()
        sheet.remark(caption[0].upper() + caption[1:])
    title = first.puzzle.title if first.puzzle else ""
    return sheet.drawing(title or f"Nonogram, {picture.width} by {picture.height}")


def clues_fit(puzzle: Puzzle) -> bool:
    """Whether a picture of the puzzle has its clues."""
    clues = puzzle.rows + puzzle.columns
    side = max(puzzle.width, puzzle.height, *map(len, clues))
    return side <= MAX_CLUE_SIDE and sum(map(len, clues)) <= MAX_CLUE_NUMBERS


def _credits(puzzle: Puzzle) -> str:
    owners = [text for text in (puzzle.author and f"by {puzzle.author}", puzzle.copyright) if text]
    return " · ".join([*owners, puzzle.licence] if owners and puzzle.licence else owners)
