"""What people and spreadsheets put around a grid: titles, headings, row labels and margins."""

from collections.abc import Callable

from cpmodels.tetromino.formats.lines import MARGIN, Line
from cpmodels.tetromino.formats.values import is_word


def without_headings(lines: list[Line], guessing: bool) -> list[Line]:
    """The lines of the grid itself. Whatever is left out is noted, so nothing goes silently."""
    heading, width = None, len(lines[-1].cells())
    while len(lines) > 1 and _is_heading(lines[0].cells(), width):
        heading, *lines = lines
        heading.note("skipped as a title or a heading")
    while lines[0].margin < MARGIN and _all_start(lines, lambda cell: not cell):
        lines = _indented(lines)
    if heading is not None:
        names = heading._replace(margin=lines[0].margin).cells()
        has_bare_corner = names[:1] == [""] and len(names) == len(lines[-1].cells())
        if has_bare_corner or _all_start(lines, is_word):
            lines[0].note("the first column is skipped as row labels")
            lines = _indented(lines)
    elif guessing and lines[0].separator and width > 2 and _counts_from(0, lines[0].cells()):
        lines[0].note("read as values; if these are column numbers, save the grid without them")
    return lines


def _is_heading(cells: list[str], width: int) -> bool:
    """Words, or column numbers after an empty corner. A row with a mistake in it is neither."""
    if cells[:1] == [""] and (_counts_from(0, cells[1:]) or _counts_from(1, cells[1:])):
        return len(cells) > 2
    filled = [cell for cell in cells if cell]
    words = sum(map(is_word, filled))
    if len(cells) != width:
        return words > 0 and 2 * words >= sum(map(str.isdecimal, filled))
    return words > 0 and 2 * words > len(filled)


def _counts_from(start: int, cells: list[str]) -> bool:
    return all(cell == str(number) for number, cell in enumerate(cells, start))


def _all_start(lines: list[Line], test: Callable[[str], bool]) -> bool:
    """Whether every line has a first cell that passes the test, and more cells after it."""
    return all(len(cells := line.cells()) > 1 and test(cells[0]) for line in lines)


def _indented(lines: list[Line]) -> list[Line]:
    return [line._replace(margin=line.margin + 1) for line in lines]
