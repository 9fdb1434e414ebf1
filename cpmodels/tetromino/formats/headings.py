"""Removing what surrounds a grid in a text file: titles, headings, row labels and margins."""

from collections.abc import Callable

from cpmodels.tetromino.formats.lines import MARGIN, TableLine
from cpmodels.tetromino.formats.values import is_word

LABEL_NAMES = {"", "id", "index", "no", "no.", "row", "unnamed: 0"}
SUM_NAMES = {"sum", "total"}


def without_headings(lines: list[TableLine], guessing: bool) -> list[TableLine]:
    """The lines of the grid itself. The user gets a note of each heading that is skipped."""
    heading, width = None, len(lines[-1].cells())
    while len(lines) > 1 and _is_heading(lines[0].cells(), width):
        heading, *lines = lines
        heading.note("skipped as a title or a heading")
    while lines[0].margin < MARGIN and _all_start(lines, lambda cell: not cell):
        lines = _indented(lines)
    if heading is not None:
        return _without_labels(heading._replace(margin=lines[0].margin), lines)
    if guessing and lines[0].separator and width > 2 and _counts_from(0, lines[0].cells()):
        lines[0].note("read as values; if these are column numbers, save the grid without them")
    return lines


def _without_labels(heading: TableLine, lines: list[TableLine]) -> list[TableLine]:
    """The rows without their labels: a first column of words, or one under a name like `id`."""
    names = [name.lower() for name in heading.cells()]
    names = names if len(names) == len(lines[-1].cells()) else ["?"]  # a title names no column
    if names[-1] in SUM_NAMES:
        heading.note(f"the column {names[-1]!r} is read as values; if it is not, delete it")
    if (len(names) > 1 and names[0] in LABEL_NAMES) or _all_start(lines, is_word):
        lines[0].note("the first column is skipped as row labels")
        return _indented(lines)
    if len(lines) > 2 and any(_numbered_from(start, lines) for start in (0, 1)):
        lines[0].note("the first column is read as values; if it numbers the rows, delete it")
    return lines


def _is_heading(cells: list[str], width: int) -> bool:
    """Whether the cells are mostly words, or are column numbers after an empty corner."""
    if cells[:1] == [""] and (_counts_from(0, cells[1:]) or _counts_from(1, cells[1:])):
        return len(cells) > 2
    filled = [cell for cell in cells if cell]
    words = sum(map(is_word, filled))
    if len(cells) != width:
        return words > 0 and 2 * words >= sum(map(str.isdecimal, filled))
    return words > 0 and 2 * words > len(filled)


def _counts_from(start: int, cells: list[str]) -> bool:
    return all(cell == str(number) for number, cell in enumerate(cells, start))


def _numbered_from(start: int, lines: list[TableLine]) -> bool:
    return all(line.cells()[:1] == [str(number)] for number, line in enumerate(lines, start))


def _all_start(lines: list[TableLine], test: Callable[[str], bool]) -> bool:
    """Whether every line has a first cell that passes the test, and more cells after it."""
    return all(len(cells := line.cells()) > 1 and test(cells[0]) for line in lines)


def _indented(lines: list[TableLine]) -> list[TableLine]:
    return [line._replace(margin=line.margin + 1) for line in lines]
