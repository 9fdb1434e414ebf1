"""Nonograms as text: coloured squares on a terminal, plain ASCII anywhere else.

Only the grid is drawn, with no title or caption, since a command words its own sentences.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import groupby

from cpmodels.drawing.colours import ACCENT, blend, paint, screen_width
from cpmodels.nonogram.figure import Drawable, Figure, cells_of, clue_text, figures_of
from cpmodels.nonogram.palette import EMPTY, UNKNOWN, UNKNOWN_CHAR, Palette, default_palette

UNDECIDED_GREY = "#a8a8a8"
MARKED_EMPTY = "#ffd7af"
MARKED_LINE_TINT = "#87afff"
GAP = "  "
RULE = "|"  # after a row's number


def text(thing: Drawable, *, terminal: bool) -> str:
    """The grid, with no final line end. Escape codes are used only if `terminal` is true."""
    figures = figures_of(thing)
    if len(figures) == 1:
        [figure] = figures
        if figure.before:
            old, new = (
                text(replace(figure, picture=picture, before=None), terminal=terminal)
                for picture in (figure.before, figure.picture)
            )
            return f"Before:\n{old}\n\nAfter:\n{new}"
        if figure.picture is None:  # its clues are listed by row and column
            figure = replace(figure, numbered=True)
        return "\n".join(_painted(figure) if terminal else _plain(figure))
    return _painted_solutions(figures) if terminal else _plain_solutions(figures)


def _painted_solutions(figures: list[Figure]) -> str:
    """The solutions for a terminal, side by side if they fit."""
    panels = [_painted(figure) for figure in figures]
    if (2 * cells_of(figures[0]).width + len(GAP)) * len(panels) <= screen_width():
        return "\n".join(GAP.join(rows) for rows in zip(*panels, strict=True))
    return "\n\n".join("\n".join(panel) for panel in panels)


def _plain_solutions(figures: list[Figure]) -> str:
    """The solutions in ASCII, and then a grid that shows where they differ."""
    pictures, differing = [cells_of(figure) for figure in figures], figures[0].marked_cells
    shared = tuple(
        tuple(UNKNOWN if (row, column) in differing else cell for column, cell in enumerate(cells))
        for row, cells in enumerate(pictures[0])
    )
    pictures.append(replace(pictures[0], cells=shared))
    *solutions, comparison = ("\n".join(_plain(Figure(picture=each))) for each in pictures)
    return "\n\n".join([*solutions, f"They differ at each {UNKNOWN_CHAR}:\n{comparison}"])


def _plain(figure: Figure) -> list[str]:
    """The rows in ASCII. The cells are spaced out if brackets or column numbers need room."""
    picture, marked = cells_of(figure), figure.marked_cells
    chars = _ascii_chars(picture.palette)
    if not marked and not figure.has_numbers:
        rows = ["".join([chars[cell] for cell in cells]) for cells in picture]
        return _annotated(figure, rows, indent=0, stride=1)

    def before(row: int, column: int) -> str:
        inside, was_inside = (row, column) in marked, (row, column - 1) in marked
        return " " if inside == was_inside else "[" if inside else "]"

    rows = [
        "".join(before(row, column) + chars[cell] for column, cell in enumerate(cells))
        + before(row, picture.width)
        for row, cells in enumerate(picture)
    ]
    return [row.rstrip() for row in _annotated(figure, rows, indent=1, stride=2)]


def _painted(figure: Figure) -> list[str]:
    """The rows in colour. A cell is two characters wide, to look square, or one if two would wrap.

    A numbered grid also shows each cell's character faintly, so that it can be copied as text.
    """
    picture, has_numbers = cells_of(figure), figure.has_numbers
    margin = len(f"{picture.height}{RULE} ") if has_numbers else 0
    width = 2 if margin + 2 * picture.width <= screen_width() else 1
    chars = _ascii_chars(picture.palette)
    colours = [colour.rgb for colour in picture.palette] + [UNDECIDED_GREY]
    on_marked_line = {cell for line in figure.marked_lines for cell in line.cells}

    def tile(row: int, column: int, cell: int) -> tuple[str, str, bool]:
        """The lettering, the background, and whether the lettering is faint."""
        char, colour = chars[cell], colours[cell]
        if (row, column) in figure.marked_cells:
            if cell == EMPTY:
                return f"{char} ", MARKED_EMPTY, False
            is_plain = cell == UNKNOWN or len(picture.palette) == 2
            return 2 * char, ACCENT if is_plain else colour, False
        if (row, column) in on_marked_line and cell in (EMPTY, UNKNOWN):
            colour = blend(colour, MARKED_LINE_TINT, 0.6)
        is_lettered = has_numbers or cell == UNKNOWN
        return f"{char} " if is_lettered else "  ", colour, has_numbers and cell != UNKNOWN

    rows = []
    for row, cells in enumerate(picture):
        runs = groupby(tile(row, column, cell) for column, cell in enumerate(cells))
        tiles = (
            paint(letters[:width] * len(list(run)), colour, faint)
            for (letters, colour, faint), run in runs
        )
        rows.append(" " * has_numbers + "".join(tiles))
    return _annotated(figure, rows, indent=int(has_numbers), stride=width)


def _annotated(figure: Figure, rows: list[str], indent: int, stride: int) -> list[str]:
    """The rows with numbers and clues. Column c lies at `indent + stride * c` in each."""
    heading = []
    if figure.has_numbers:
        digits, width = len(str(len(rows))), cells_of(figure).width
        rows = [f"{number:{digits}}{RULE}{row}" for number, row in enumerate(rows, 1)]
        indent += digits + len(RULE)
        upright = (f"{number:{len(str(width))}}" for number in range(1, width + 1))
        gap = " " * (stride - 1)
        heading = [" " * indent + gap.join(place) for place in zip(*upright, strict=True)]
    return heading + _with_clues(figure, rows, lambda column: indent + stride * column)


def _with_clues(figure: Figure, rows: list[str], offset: Callable[[int], int]) -> list[str]:
    """The rows, with a pointer and a clue for each marked line, or for all of a blank puzzle."""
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


def ascii_palette(palette: Palette) -> Palette:
    """The palette to print with: `.` and `#` for two colours, and otherwise one that is ASCII."""
    if len(palette) == 2 or not all(" " < colour.char <= "~" for colour in palette):
        return default_palette(len(palette) - 1)
    return palette


def _ascii_chars(palette: Palette) -> list[str]:
    """The character of each colour, and last, that of an undecided cell."""
    return [colour.char for colour in ascii_palette(palette)] + [UNKNOWN_CHAR]
