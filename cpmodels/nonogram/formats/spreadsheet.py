"""A CSV or TSV of cells: 0 or nothing for empty, and 1, a mark or a colour's number for filled."""

import csv
import re

from cpmodels.limits import MAX_COLOURS, MAX_NONOGRAM_SIDE
from cpmodels.nonogram.formats.art import picture_lines
from cpmodels.nonogram.formats.source import Source
from cpmodels.nonogram.picture import EMPTY_CHARS, FILLED_CHARS, check_size
from cpmodels.nonogram.puzzle import Puzzle

_MAX_ROW_CHARS = 30 * MAX_NONOGRAM_SIDE
_MEANINGS = (
    dict.fromkeys(["", "false", *EMPTY_CHARS], 0)
    | dict.fromkeys(["true", *FILLED_CHARS], 1)
    | {f"{n}{zeros}": n for n in range(MAX_COLOURS + 1) for zeros in ("", ".0", ".00", ",0", ",00")}
)


def read(source: Source) -> Puzzle:
    """The puzzle whose clues describe the cells."""
    title, start, lines = _cell_lines(source)
    table = _table(source, start, lines)
    cells = [[_MEANINGS.get(word.lower()) for word in row] for row in table]
    words = {word for row in table for word in row}
    if not source.forced and not _looks_like_cells(table, cells, words):
        raise source.error(start, "expected a table of cells; if this is one, use --format csv")
    if not any(None in row for row in cells):
        return Puzzle.from_picture(cells, title=title)
    for offset, row in enumerate(table, start):  # then letters stand for the colours
        for word in row:
            if len(word) > 1 or word == "?" or (word.isdigit() and word != "0"):
                wanted = f"all numbers up to {MAX_COLOURS} or all single characters for the cells"
                raise source.expected(offset, wanted, word)
    return Puzzle.from_picture([[word or "." for word in row] for row in table], title=title)


def _cell_lines(source: Source) -> tuple[str, int, list[str]]:
    title, start, lines = picture_lines(source)
    if title.lower().startswith("sep="):  # Excel's hint; the separator shows anyway
        title = ""
    # Rows of empty cells are all tabs, which would pass for blank lines.
    everything, stop = source.lines(), start + len(lines)
    blank = "\t" * lines[0].count("\t")
    while blank and not title and start > 0 and everything[start - 1] == blank:
        start -= 1
    while blank and stop < len(everything) and everything[stop] == blank:
        stop += 1
    return title, start, everything[start:stop]


def _table(source: Source, start: int, lines: list[str]) -> list[list[str]]:
    if max(map(len, lines)) > _MAX_ROW_CHARS or len(lines) > MAX_NONOGRAM_SIDE:
        raise source.error(start, f"expected 1 to {MAX_NONOGRAM_SIDE} cells a side")
    separator = next((char for char in "\t;,|" if char in lines[0].rstrip(" ")), None)
    table: list[list[str]] = []
    for offset, line in enumerate(lines, start):
        try:
            words = next(csv.reader([line], delimiter=separator or ",", skipinitialspace=True), [])
        except csv.Error as error:
            raise source.error(offset, f"expected a row of cells: {error}") from None
        table.append([word.strip() for word in (words if separator else " ".join(words).split())])
        check_size(len(table[0]), len(table), source.place(offset))
        if len(table[-1]) != len(table[0]):
            raise source.error(offset, f"expected {len(table[0])} cells, not {len(table[-1])}")
    if any("0" in row for row in table):  # then a wholly blank row or column is only a margin
        table = [row for row in table if any(row)]
        table = [list(row) for row in zip(*filter(any, zip(*table, strict=True)), strict=True)]
    return table


def _looks_like_cells(
    table: list[list[str]], cells: list[list[int | None]], words: set[str]
) -> bool:
    """Without a suffix to say so, clues with a line missing must not pass for a picture."""
    values = {cell for row in cells for cell in row}
    if len(table[0]) < 2 or (0 not in values and values != {1}):
        return False
    return values <= {0, 1} or "0" in words or not re.search(r"\d", "".join(words))
