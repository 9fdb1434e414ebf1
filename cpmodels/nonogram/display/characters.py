"""Nonograms as text: coloured squares on a terminal, plain ASCII anywhere else.

Only the grid is drawn, with no title or caption, since a command words its own sentences.
"""

from collections.abc import Callable
from itertools import groupby

from cpmodels.drawing.colours import ACCENT, blend, paint, screen_width
from cpmodels.nonogram.figure import Drawable, Figure, cells_of, clue_text, figures_of
from cpmodels.nonogram.palette import EMPTY, UNKNOWN, UNKNOWN_CHAR, Palette, default_palette
from cpmodels.nonogram.picture import Picture

UNDECIDED_GREY = "#a8a8a8"
MARKED_EMPTY = "#ffd7af"
MARKED_LINE_TINT = "#87afff"
GAP = "  "


def text(thing: Drawable, *, terminal: bool) -> str:
    """The grid, with no final line end. Escape codes are used only if `terminal` is true."""
    figures = figures_of(thing)
    if len(figures) == 1:
        return "\n".join(_painted(figures[0]) if terminal else _plain(figures[0]))
    return _painted_solutions(figures) if terminal else _plain_solutions(figures)


def _painted_solutions(figures: list[Figure]) -> str:
    """Side by side if they fit."""
    panels = [_painted(figure) for figure in figures]
    if (2 * cells_of(figures[0]).width + len(GAP)) * len(panels) <= screen_width():
        return "\n".join(GAP.join(rows) for rows in zip(*panels, strict=True))
    return "\n\n".join("\n".join(panel) for panel in panels)


def _plain_solutions(figures: list[Figure]) -> str:
    """Each solution as it is, and then what they share."""
    pictures, differing = [cells_of(figure) for figure in figures], figures[0].marked_cells
    shared = tuple(
        tuple(UNKNOWN if (row, column) in differing else cell for column, cell in enumerate(cells))
        for row, cells in enumerate(pictures[0])
    )
    pictures.append(Picture(shared, pictures[0].palette))
    *solutions, comparison = ("\n".join(_plain(Figure(picture=each))) for each in pictures)
    return "\n\n".join([*solutions, f"They differ at each {UNKNOWN_CHAR}:\n{comparison}"])


def _plain(figure: Figure) -> list[str]:
    """A character a cell. If some are marked, cells are spaced out to leave room for brackets."""
    picture, marked = cells_of(figure), figure.marked_cells
    chars = _ascii_chars(picture.palette)
    if not marked:
        rows = ["".join([chars[cell] for cell in cells]) for cells in picture]
        return _with_clues(figure, rows, lambda column: column)

    def before(row: int, column: int) -> str:
        inside, was_inside = (row, column) in marked, (row, column - 1) in marked
        return " " if inside == was_inside else "[" if inside else "]"

    rows = [
        "".join(before(row, column) + chars[cell] for column, cell in enumerate(cells))
        + before(row, picture.width)
        for row, cells in enumerate(picture)
    ]
    return [row.rstrip() for row in _with_clues(figure, rows, lambda column: 2 * column + 1)]


def _painted(figure: Figure) -> list[str]:
    """Two characters a cell make a square. One is used where two would wrap."""
    picture = cells_of(figure)
    width = 2 if 2 * picture.width <= screen_width() else 1
    colours = [colour.rgb for colour in picture.palette] + [UNDECIDED_GREY]
    on_marked_line = {cell for line in figure.marked_lines for cell in line.cells}

    def tile(row: int, column: int, cell: int) -> tuple[str, str]:
        colour, glyph = colours[cell], "? " if cell == UNKNOWN else "  "
        if (row, column) in figure.marked_cells:
            if cell == EMPTY:
                return ". ", MARKED_EMPTY
            is_plain = cell == UNKNOWN or len(picture.palette) == 2
            return "??" if cell == UNKNOWN else "##", ACCENT if is_plain else colour
        if (row, column) in on_marked_line and cell in (EMPTY, UNKNOWN):
            colour = blend(colour, MARKED_LINE_TINT, 0.6)
        return glyph, colour

    rows = []
    for row, cells in enumerate(picture):
        runs = groupby(tile(row, column, cell) for column, cell in enumerate(cells))
        rows.append("".join(paint(g[:width] * len(list(run)), c) for (g, c), run in runs))
    return _with_clues(figure, rows, lambda column: width * column)


def _with_clues(figure: Figure, rows: list[str], offset: Callable[[int], int]) -> list[str]:
    """Point at each marked line and give its clue. A blank puzzle gets all its clues."""
    lines = sorted(figure.marked_lines, key=lambda line: line.index)
    if not lines and figure.picture is None and figure.puzzle:
        lines = list(figure.puzzle.lines)
    palette = cells_of(figure).palette
    chars = _ascii_chars(palette) if len(palette) > 2 else None
    pointers, legend = "", []
    for line in lines:
        if line.axis == "row":
            rows[line.index] += f" < {line}: {clue_text(line, chars)}"
        else:
            pointers = pointers.ljust(offset(line.index)) + "^"
            legend.append(f"{line}: {clue_text(line, chars)}")
    return [*rows, pointers, *legend] if legend else rows


def _ascii_chars(palette: Palette) -> list[str]:
    """The character of each colour, and last, that of an undecided cell."""
    if len(palette) == 2 or not all(" " < colour.char <= "~" for colour in palette):
        palette = default_palette(len(palette) - 1)
    return [colour.char for colour in palette] + [UNKNOWN_CHAR]
