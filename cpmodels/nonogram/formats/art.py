"""Pictures written as text, whose clues are derived: character art, and tables of cells."""

import csv
import re
from functools import lru_cache

from cpmodels.limits import MAX_COLOURS, MAX_NONOGRAM_SIDE
from cpmodels.nonogram.formats.assembly import picture_of
from cpmodels.nonogram.formats.source import Source
from cpmodels.nonogram.picture import EMPTY_CHARS, FILLED_CHARS, as_picture, check_size
from cpmodels.nonogram.puzzle import Puzzle

_WORD = re.compile(r"([^\W\d_xX])(?!\1)[^\W\d_xX]")  # two different letters; `OO` is ink
_USUAL = set(EMPTY_CHARS + FILLED_CHARS)
_MAX_TITLE_LINES = 10

_MAX_ROW_CHARS = 30 * MAX_NONOGRAM_SIDE
_MARKS = dict.fromkeys(["", "false", *EMPTY_CHARS], 0) | dict.fromkeys(["true", *FILLED_CHARS], 1)

Table = dict[int, list[str]]
"""The words of each row, by the offset of its line."""


def read_art(source: Source) -> Puzzle:
    """A character for each cell, such as `#` and `.`."""
    lines = source.lines()
    written = [n for n, line in enumerate(lines) if line.strip() and not _is_comment(line)]
    if not written:
        raise source.error(0, "expected a picture, but there is none")
    titles = _title_lines(source, [lines[offset] for offset in written])
    start = written[titles]
    rows = _rows(source, start, lines[start : written[-1] + 1])
    if not source.forced and not _looks_drawn(rows):
        raise source.error(start, "expected a picture; if this is one, use --format art")
    title = lines[written[0]].strip() if titles else ""
    cells = "".join(rows)
    if len(title) == len(rows[0]):
        source.notice(f"took {title!r} for the title; --format art takes it for a row of cells")
    elif " " in cells and 0 < len(title) < len(rows[0]):  # such rows need not be equally long
        source.notice(f"took {title!r} for the title, and not for a row of cells")
    chars = "".join(sorted(set(cells), key=cells.index))
    key = as_picture([chars[:MAX_NONOGRAM_SIDE]], None)
    meanings, size = dict(zip(chars, key[0], strict=True)), (len(rows[0]), len(rows))
    picture = picture_of(source, start, cells, meanings, size, key.palette)
    return Puzzle.from_picture(picture, title=title)


def _is_comment(line: str) -> bool:
    """Whether a line is a comment. `#` is a cell too, so a space and a word must follow it."""
    return bool(re.match(r"\s*+(?:#|//|%)\s", line) and _WORD.search(line, 0, 200))


def _title_lines(source: Source, lines: list[str]) -> int:
    """How many lines at the top have words, in letters that the picture does not use."""
    for count, line in enumerate(lines[: min(_MAX_TITLE_LINES, len(lines) - 1)]):
        if not _WORD.search(line, 0, 200):
            return count
        rows = (row[:MAX_NONOGRAM_SIDE].strip() for row in lines[count + 1 :])
        below = "".join(row for row in rows if " " not in row or not _WORD.search(row))
        foreign = {char for char in line[:200] if char.isalpha()} - set(below)
        fits = len(line.strip()) == len(lines[-1].strip())
        if not foreign or (fits and (source.forced or len(foreign) < 3 or line.islower())):
            return count
    return min(_MAX_TITLE_LINES, len(lines) - 1)


def _rows(source: Source, start: int, lines: list[str]) -> list[str]:
    stripped = [line.rstrip() for line in lines]
    if all(len(line) > 2 and line[0] == line[-1] == "|" for line in stripped):  # a frame
        lines = [line[1:-1] for line in stripped]
        stripped = [line.rstrip() for line in lines]
    check_size(max(map(len, stripped)), len(lines), source.place(start))
    if set("".join(stripped)) & set(EMPTY_CHARS) - {" "}:
        rows = [line.strip() for line in lines]  # spaces are not cells, so they are only padding
    else:
        width = max(map(len, lines if len(set(map(len, lines))) == 1 else stripped))
        check_size(width, len(lines), source.place(start))
        rows = [line.ljust(width) for line in stripped]
    for offset, row in enumerate(rows, start):
        if len(row) != len(rows[0]):
            raise source.error(offset, f"expected {len(rows[0])} cells, not {len(row)}")
        if "?" in row:
            raise source.error(offset, "expected a finished picture, but '?' is an undecided cell")
    return rows


def _looks_drawn(rows: list[str]) -> bool:
    """Whether the characters are like a drawing's. Any text could be a picture in many colours."""
    chars = set("".join(rows))
    empties, inks = chars & set(EMPTY_CHARS), chars - set(EMPTY_CHARS)
    if len(empties) > 1 or chars & set('23456789,;:[]{}<>\t"') or {" ", "1"} <= chars:
        return False
    if len(inks) <= 1:
        return chars <= _USUAL or len(rows) > 1
    return bool(empties - {" "}) and len(rows) > 1 and not chars & {"0", "1"}


def read_csv(source: Source) -> Puzzle:
    """A CSV or TSV: 0 or nothing for empty, and 1, a mark or a colour's number for filled."""
    title, table = _table(source)
    cells = [list(map(_colour, row)) for row in table.values()]
    if not source.forced and not _looks_like_cells(source, cells):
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
    lines = {n: x for n, x in enumerate(source.lines()) if x.strip(" ") and not _is_comment(x)}
    last = next((line for line in reversed(lines.values()) if line.strip()), "")
    separator = next((char for char in "\t;,|" if char in last.strip()), "\t" * ("\t" in last))
    title = ""
    table: Table = {}
    for offset, line in lines.items():
        row = _words(source, offset, line, separator)
        if not table and _is_heading(row):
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
        raise source.too_large(offset)
    if not separator:
        return line.replace('"', " ").split()
    return [word.strip() for word in next(csv.reader([line], delimiter=separator))]


def _is_heading(row: list[str]) -> bool:
    """Whether a row is a title or names the columns: it starts with a word, and has no cells."""
    written = [word for word in row if word]
    first = written[0] if written else ""
    if len(first) < 2 or not any(map(str.isalpha, first)) or _colour(first) is not None:
        return False
    return not any(_colour(word) in (0, 1) for word in written[1:])


def _without_numbering(source: Source, table: Table) -> Table:
    """The table without the column numbers and row numbers that pandas writes."""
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
    """The table without blank rows and blank outer columns, if it writes 0 for an empty cell."""
    if not any("0" in row for row in table.values()):
        return table
    used = [any(column) for column in zip(*table.values(), strict=True)]
    start, stop = used.index(True), len(used) - used[::-1].index(True)
    return {offset: row[start:stop] for offset, row in table.items() if any(row)}


def _looks_like_cells(source: Source, cells: list[list[int | None]]) -> bool:
    """Whether there is good evidence of a picture, since a table of numbers is more often clues."""
    values = {cell for row in cells for cell in row}
    is_named_so = source.suffix in (".csv", ".tsv")
    if not (colours := {value for value in values if value} - {1}):
        return is_named_so or (len(cells[0]) > 1 and (0 in values or values == {1}))
    # In a table of clues, the blanks and zeros are padding: all on the left, or all on the right.
    filled = [[cell != 0 for cell in row] for row in cells]
    if any(all(row == sorted(row, reverse=side) for row in filled) for side in (False, True)):
        return False
    return is_named_so or colours == set(range(2, max(colours) + 1))
