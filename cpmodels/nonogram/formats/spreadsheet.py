"""A CSV or TSV of cells: 0 or nothing for empty, and 1, a mark or a colour's number for filled."""

import csv
import re
from functools import lru_cache

from cpmodels.limits import MAX_COLOURS, MAX_NONOGRAM_SIDE
from cpmodels.nonogram.formats.art import is_comment
from cpmodels.nonogram.formats.source import Source
from cpmodels.nonogram.picture import EMPTY_CHARS, FILLED_CHARS, check_size
from cpmodels.nonogram.puzzle import Puzzle

_MAX_ROW_CHARS = 30 * MAX_NONOGRAM_SIDE
_MARKS = dict.fromkeys(["", "false", *EMPTY_CHARS], 0) | dict.fromkeys(["true", *FILLED_CHARS], 1)

Table = dict[int, list[str]]
"""The words of each row, by the offset of its line."""


def read(source: Source) -> Puzzle:
    """The puzzle whose clues describe the cells."""
    title, table = _table(source)
    cells = [list(map(_colour, row)) for row in table.values()]
    if not source.forced and not _looks_like_cells(table, cells):
        raise source.error(0, "expected a table of cells; if this is one, use --format csv")
    if not any(None in row for row in cells):
        return Puzzle.from_picture(cells, title=title)
    words = [(offset, word) for offset, row in table.items() for word in row]
    wrong = [(offset, word) for offset, word in words if not re.fullmatch(r"[^1-9?]?", word)]
    if wrong:
        offset, word = next((pair for pair in wrong if _colour(pair[1]) is None), wrong[0])
        wanted = f"cells that are all numbers from 0 to {MAX_COLOURS}, or all single letters"
        raise source.expected(offset, wanted, word)
    letters = [[word or "." for word in row] for row in table.values()]
    return Puzzle.from_picture(letters, title=title)


@lru_cache(maxsize=256)
def _colour(word: str) -> int | None:
    try:
        number = float(word.replace(",", "."))
    except ValueError:
        return _MARKS.get(word.lower())
    return int(number) if number.is_integer() and 0 <= number <= MAX_COLOURS else None


def _table(source: Source) -> tuple[str, Table]:
    """Any title, and the rows below it."""
    lines = {n: x for n, x in enumerate(source.lines()) if x.strip(" ") and not is_comment(x)}
    last = next((line for line in reversed(lines.values()) if line.strip()), "")
    separator = next((char for char in "\t;,|" if char in last.strip()), "\t" * ("\t" in last))
    title = ""
    table: Table = {}
    for offset, line in lines.items():
        row = _words(source, offset, line, separator)
        if not table and _is_heading(row):
            if {"rows", "columns"} <= set(map(str.lower, row)):
                raise source.error(offset, "expected the columns below the rows, not beside them")
            title = title or (line.strip(' \t,;"') if not line.startswith("sep=") else "")
        elif line.strip() or (separator == "\t" and len(row) == last.count("\t") + 1):
            table[offset] = row
            width = len(next(iter(table.values())))
            check_size(width, len(table), source.place(offset))
            if len(row) != width:
                raise source.error(offset, f"expected {width} cells, not {len(row)}")
    if not table:
        raise source.error(0, "expected rows of cells, but found none")
    return title, _without_margins(_without_numbering(source, table))


def _words(source: Source, offset: int, line: str, separator: str) -> list[str]:
    if len(line) > _MAX_ROW_CHARS:
        raise source.error(offset, f"expected 1 to {MAX_NONOGRAM_SIDE} cells a side")
    if not separator:
        return line.replace('"', " ").split()
    return [word.strip() for word in next(csv.reader([line], delimiter=separator))]


def _is_heading(row: list[str]) -> bool:
    """A title, or names of columns: it starts with a word, and the rest are not cells either."""
    written = [word for word in row if word]
    first = written[0] if written else ""
    if len(first) < 2 or not any(map(str.isalpha, first)) or _colour(first) is not None:
        return False
    return not any(_colour(word) in (0, 1) for word in written[1:])


def _without_numbering(source: Source, table: Table) -> Table:
    """Without the column numbers that pandas writes on top, and its row numbers if it did."""
    (_, top), *rest = table.items()
    skip = int(top[0] == "" and all(row[0] == str(n) for n, (_, row) in enumerate(rest)))
    numbers = [str(number) for number in range(len(top) - skip)]
    if not rest or len(numbers) < 3 or top[skip:] != numbers:
        return table
    if any(numbers[-1] in row[skip:] for _, row in rest):
        return table  # they are colours after all
    source.notice("took the first row, 0, 1, 2..., for the numbers of the columns")
    return {offset: row[skip:] for offset, row in rest}


def _without_margins(table: Table) -> Table:
    """Where an empty cell is written as 0, blank rows and blank outer columns are not cells."""
    if not any("0" in row for row in table.values()):
        return table
    used = [any(column) for column in zip(*table.values(), strict=True)]
    start, stop = used.index(True), len(used) - used[::-1].index(True)
    return {offset: row[start:stop] for offset, row in table.items() if any(row)}


def _looks_like_cells(table: Table, cells: list[list[int | None]]) -> bool:
    """Without a suffix to say so, clues with a line missing must not pass for a picture."""
    values = {cell for row in cells for cell in row}
    words = {word for row in table.values() for word in row}
    if len(cells[0]) < 2 or (0 not in values and values != {1}):
        return False
    return values <= {0, 1} or "0" in words or not re.search(r"\d", "".join(words))
