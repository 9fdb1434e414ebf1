"""A nonogram as it is printed: a title, one or two grids, and a caption.

Clues lie on the top and left, and there is a heavier rule every five cells. If the rows and
columns are numbered, that is on the right and below.
"""

from __future__ import annotations

import warnings
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, Protocol, runtime_checkable

from cpmodels.drawing import (
    PUZZLE_TO_SOLVE,
    NotebookImage,
    notebook_image,
    notebook_svg,
    save_drawing,
)
from cpmodels.drawing.colours import ACCENT, FAINT_INK, INK, PAPER, blend, ink_on
from cpmodels.drawing.layout import LARGEST_FONT, NUMBER_ROOM, Grid, Sheet
from cpmodels.drawing.shapes import Box, Drawing, Fill, Label, Segment, Shape, Strokes
from cpmodels.drawing.svg import render
from cpmodels.files import File
from cpmodels.nonogram.figure import Drawable, Figure, cells_of, figures_of
from cpmodels.nonogram.palette import EMPTY, UNKNOWN

if TYPE_CHECKING:
    from cpmodels.nonogram.clues import Line
    from cpmodels.nonogram.picture import Picture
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

CLUE_PAPER = "#f3f1ea"
LIGHT_RULE = "#9aa1aa"
HEAVY_RULE = "#4a525c"
UNDECIDED = "#d5deea"
MARKED_LINE = "#ffc933"
LABEL_RIM = "#1f7aec"
LABEL_ROOM = 2.3  # in digits: two of them must fit inside the rim
HEAVY_EVERY = 5
SMALLEST_RULED_CELL = 6
MAX_CELL_SYMBOLS = 10_000
"""With more question marks, crosses or outlined cells than this, only their colour is drawn."""


def svg(thing: Drawable) -> str:
    """The picture as SVG."""
    return render(draw(figures_of(thing)))


def fitted_svg(thing: Drawable) -> str:
    """The picture as SVG that fits a notebook's output."""
    return notebook_svg(draw(figures_of(thing)))


def png(thing: Drawable) -> NotebookImage:
    """The picture as PNG, for a notebook that cannot show the SVG."""
    return notebook_image(draw(figures_of(thing)))


@runtime_checkable
class HasDrawing(Protocol):
    """An object that makes its own drawing, as a scan does."""

    def _drawing_(self) -> Drawing: ...


def save(thing: Drawable | HasDrawing, path: File, format: str | None = None) -> None:
    """Save the picture to a path or an open file. A puzzle is drawn blank, ready to print.

    The `format` is `svg`, `png` or `pdf`. By default, the file's name says which.
    """
    if isinstance(thing, HasDrawing):
        save_drawing(thing._drawing_(), path, format)
        return
    figures = figures_of(thing)
    is_blank = figures[0] == Figure(figures[0].puzzle)
    subject = PUZZLE_TO_SOLVE if is_blank else ""
    save_drawing(replace(draw(figures), subject=subject), path, format)
    if figures[0].puzzle and not clues_fit(figures[0].puzzle):
        warnings.warn("the picture has no clues, since they are too many to draw", stacklevel=2)


class _Panel(NamedTuple):
    """One grid of a page."""

    figure: Figure
    clued: Puzzle | None
    heading: str = ""

    @property
    def clue_room(self) -> tuple[int, int]:
        """The cells that the clues need above the grid, and before it."""
        if self.clued is None:
            return 0, 0
        return max(1, *map(len, self.clued.columns)), max(1, *map(len, self.clued.rows))


def draw(figures: Sequence[Figure]) -> Drawing:
    """The first figure with its clues, and its earlier picture or the second figure's cells."""
    first, picture = figures[0], cells_of(figures[0])
    clued = first.puzzle if first.puzzle and clues_fit(first.puzzle) else None
    tiers = _tiers(figures, clued)
    across = max(sum(p.clue_room[1] + picture.width + 1 for p in tier) - 1 for tier in tiers)
    down = picture.height + max(panel.clue_room[0] for panel in tiers[-1])
    smallest = SMALLEST_CELL_WITH_CLUES if clued else 1
    cell = max(smallest, min(LARGEST_CELL, USUAL_SIDE // max(across, down)))

    sheet = Sheet(across * cell + NUMBER_ROOM * first.has_numbers * len(tiers[0]))
    if first.puzzle:
        sheet.heading(first.puzzle.title)
        sheet.remark(_credits(first.puzzle))
    for tier in tiers:
        sheet.skip()
        _add_tier(sheet, tier, cell)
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


def _tiers(figures: Sequence[Figure], clued: Puzzle | None) -> list[list[_Panel]]:
    """The panels from the top down. Those of one tier lie side by side."""
    first = figures[0]
    is_narrow = cells_of(first).width <= MAX_PAIRED_WIDTH
    if first.before:
        old = _Panel(replace(first, picture=first.before), None, "Before")
        new = _Panel(first, clued, "After")
        return [[old, new]] if is_narrow else [[old], [new]]
    others = figures[1:2] if is_narrow else []
    return [[_Panel(first, clued), *(_Panel(figure, None) for figure in others)]]


def _add_tier(sheet: Sheet, panels: list[_Panel], cell: int) -> None:
    """Add panels side by side, with their grids level."""
    picture, has_numbers = cells_of(panels[0].figure), panels[0].figure.has_numbers
    heading_size = LARGEST_FONT * sheet.scale if panels[0].heading else 0
    heading_room = round(2 * heading_size)
    top = sheet.top + heading_room + cell * max(panel.clue_room[0] for panel in panels)
    left = sheet.left
    for panel in panels:
        above, before = (cells * cell for cells in panel.clue_room)
        grid = Grid(left + before, top, cell, picture.height, picture.width)
        shapes = _draw_panel(panel, grid)
        if panel.heading:
            middle = top - above - heading_size
            shapes.append(Label(grid.x, middle, panel.heading, heading_size, INK, centred=False))
        if has_numbers:
            marked = {(line.axis, line.index) for line in panel.figure.marked_lines}
            shapes += grid.numbers(marked=marked)
        sheet.add(shapes, 0)
        left += before + (picture.width + 1) * cell + NUMBER_ROOM * has_numbers
    sheet.add([], top - sheet.top + picture.height * cell + NUMBER_ROOM * has_numbers)


def _draw_panel(panel: _Panel, grid: Grid) -> list[Shape]:
    """The panel's cells on `grid`, with its clues if it has them."""
    figure, clued, _ = panel
    picture, is_blank = cells_of(figure), figure.picture is None
    above, before = panel.clue_room
    shapes = grid.paint(_codes(figure, picture), _colours(picture, is_blank))
    if clued:
        bands = [grid.box(-above, 0, above, grid.columns), grid.box(0, -before, grid.rows, before)]
        marked = [_band(grid, line, above, before) for line in _marked_lines(figure)]
        shapes += [Fill(bands, CLUE_PAPER), Fill(marked, MARKED_LINE), *_clues(clued, grid)]
    shapes += _rules(grid, above, before)
    shapes += _crosses(picture, grid) if is_blank else _question_marks(picture, grid)
    shapes += _labels(figure, grid)
    if len(figure.marked_cells) <= MAX_CELL_SYMBOLS:
        outline = grid.outline(figure.marked_cells)
        shapes += [Strokes(outline, PAPER, 4), Strokes(outline, ACCENT, 2.5)]
    return shapes


def _codes(figure: Figure, picture: Picture) -> list[bytearray]:
    """Each cell's index into the list that `_colours` returns."""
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
    """The palette's colours and that of an undecided cell: plain, on a marked line, and marked."""
    empty, *inks = (colour.rgb for colour in picture.palette)
    undecided = PAPER if is_blank else UNDECIDED
    # In a colour puzzle, a tinted cell would look like another colour, so it is only outlined.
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
    """The clues' numbers. In a colour puzzle, each lies on a tile of its colour."""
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


def _labels(figure: Figure, grid: Grid) -> list[Shape]:
    """Each label on a tile, which hides the cell's question mark. A rim tells it from a fact."""
    palette = cells_of(figure).palette
    shapes: list[Shape] = []
    for row, column, colour, text in reversed(figure.labels):
        rgb = palette[colour].rgb
        shapes += [
            Fill([grid.box(row, column)], LABEL_RIM),
            Fill([grid.box(row + 0.09, column + 0.09, 0.82, 0.82)], rgb),
            grid.label(row, column, text, ink_on(rgb), LABEL_ROOM),
        ]
    return shapes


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
