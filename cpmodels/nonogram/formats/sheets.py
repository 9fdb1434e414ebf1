"""Clues laid out in cells: along the top and the left of a grid, or in two named columns.

The cells are those of a CSV or TSV, or else the aligned columns of a puzzle drawn in text.
"""

import csv
import io
import re
from collections.abc import Sequence
from itertools import accumulate, chain, islice, pairwise, zip_longest

from cpmodels.errors import InputError
from cpmodels.limits import MAX_NONOGRAM_SIDE
from cpmodels.nonogram.formats.assembly import assemble, read_preamble
from cpmodels.nonogram.formats.choosing import Clues, check_titles
from cpmodels.nonogram.formats.cluelines import PADDING, RawClue, read_clue
from cpmodels.nonogram.formats.labels import axis_of
from cpmodels.nonogram.formats.source import Source
from cpmodels.nonogram.puzzle import Puzzle

_MAX_SIDE = 2 * MAX_NONOGRAM_SIDE  # the grid, and the clues beside it
_MAX_DRAWN_CHARS = 2000  # in a line of a drawn puzzle
_NUMBERS = re.compile(r"\s*+\d[\d\s,;.]*+")
_WORD = re.compile(r"[^\W\d_]{2}(?<![lIoO]{2})")  # `lO` is a mistyped 10
_FILLERS = " .·_-"
_NO_SHEET = "expected a spreadsheet of clues, saved as CSV or TSV"

_BARS = str.maketrans(dict.fromkeys("|+│┃║", " "))
_RULE = re.compile(r"\D*[-=─━═]{2}\D*")
_DRAWN_CELLS = re.compile(r"[.·_□] +[.·_□]")

Sheet = list[list[str]]


def read(source: Source) -> Puzzle:
    """The puzzle of a sheet. Words, and a player's marks in the grid, are passed over."""
    sheet = _cells(source)
    start = next((n for n, row in enumerate(sheet) if any(map(_NUMBERS.fullmatch, row))), 0)
    clues = _in_named_columns(source, sheet, start) or _as_printed(source, sheet)
    rows, columns = clues
    if any(0 in clue for clue in (*rows, *columns)):  # then blank lines are only margins
        rows, columns = ([tuple(filter(None, c)) for c in group if c] for group in clues)
    elif not all(group and group[0] and group[-1] for group in clues):
        source.notice("blank lines at the edge of the grid were taken for empty ones")
    alone = ("".join(row) for row in sheet[:start] if sum(map(bool, row)) == 1)
    titles = [title for title in alone if "sep=" not in title]
    puzzle = assemble(source, rows, columns, read_preamble(titles))
    check_titles(source, list(filter(_WORD.search, chain(*sheet))), puzzle)  # such as `NaN`
    return puzzle


def is_laid_out_as_printed(source: Source) -> bool:
    """Whether a text has numbers along the top and the left of a grid, be they valid or not."""
    try:
        top, left = _corner(source, sheet := _cells(source))
    except InputError:
        return False
    return len(sheet) - top > 1 and max(map(len, sheet[:top])) - left > 1


def _cells(source: Source) -> Sheet:
    """A row of cells for each line. The row is `[]` if the line is no part of the grid."""
    sample = [line for line in source.text[:10_000].split("\n") if not _WORD.search(line)]
    text = "\n".join(sample)
    separator = "\t" if "\t" in text else max(";,|", key=text.count)
    has_few_bars = all(line.count("|") <= 2 for line in sample)
    if separator not in text or (separator == "|" and (has_few_bars or _DRAWN_CELLS.search(text))):
        first = next((line for line in sample if re.search(r"\d", line)), "0")
        if first[0].isdigit():  # the corner above the row clues would be blank
            raise source.error(0, _NO_SHEET)
        return _drawn_cells(source)
    if source.text.count(separator) > _MAX_SIDE**2:
        raise source.too_large(0)
    try:
        rows = list(islice(csv.reader(io.StringIO(source.text), delimiter=separator), _MAX_SIDE))
    except csv.Error as error:
        raise source.error(0, f"expected a spreadsheet: {error}") from None
    if max(map(len, rows)) > _MAX_SIDE:
        raise source.too_large(0)
    while not rows[-1]:
        rows.pop()
    return [row or [""] for row in rows]


def _drawn_cells(source: Source) -> Sheet:
    """The cells of a puzzle drawn in text, in which a column is what lies between two gutters."""
    lines = source.text.rstrip().split("\n", _MAX_SIDE)
    if len(lines) > _MAX_SIDE or max(map(len, lines)) > _MAX_DRAWN_CHARS:
        raise source.error(0, _NO_SHEET)
    drawn = {n: x for n, x in enumerate(lines) if not _WORD.search(x) and not _RULE.fullmatch(x)}
    if any(re.search(r"[^\d\s]", line) for line in drawn.values()):
        drawn = {n: x for n, x in drawn.items() if x.strip()}  # an empty row would be drawn too
    drawn = {n: line.translate(_BARS) for n, line in drawn.items()}
    stacked = zip_longest(*drawn.values(), fillvalue=" ")
    inked = "".join(" " if set(chars) == {" "} else "#" for chars in stacked)
    spans = [column.span() for column in re.finditer("#+", inked)]
    sheet: Sheet = [[] for _ in lines]
    for n, line in enumerate(lines):
        if n in drawn:
            sheet[n] = [drawn[n][start:stop].strip() for start, stop in spans]
        elif n < min(drawn, default=0) and _WORD.search(line):
            sheet[n] = [line.strip()]  # a title
    top, left = _corner(source, sheet)
    # If no cells are drawn, only the even spacing of the columns shows that none is missing.
    pitches = [second[1] - first[1] for first, second in pairwise(spans[left:])] or [1]
    is_even = _DRAWN_CELLS.search(source.text) or max(pitches) < 2 * min(pitches)
    if not is_even or any(" " in cell for row in sheet[:top] for cell in row[left:]):
        raise source.error(0, "expected the clues of each column in line, and 0 for an empty one")
    return sheet


def _clue(source: Source, offset: int, cells: Sequence[str]) -> RawClue:
    """The clue in these cells: `()` if they are blank, and `(0,)` if they say that it is empty."""
    text = " ".join(cells).replace("\n", " ").strip()
    return read_clue(source, offset, text, PADDING) or ((0,) if text else ())


def _in_named_columns(source: Source, sheet: Sheet, start: int) -> Clues | None:
    """The clues under the headings `rows` and `columns`, if the sheet has them."""
    names = [name.strip().lower() for name in sheet[start - 1]] if start else []
    places = [
        [n for n, x in enumerate(names) if axis_of(x) == axis] for axis in ("rows", "columns")
    ]
    if list(map(len, places)) != [1, 1]:
        return None
    groups = []
    for [place] in places:
        end = next((n for n in range(place + 1, len(names)) if names[n]), _MAX_SIDE)
        group = [_clue(source, n, sheet[n][place:end]) for n in range(start, len(sheet))]
        while group and not group[-1]:
            group.pop()
        groups.append(group)
    return groups[0], groups[1]


def _is_title(row: Sequence[str]) -> bool:
    return any(map(_WORD.search, row)) and not any(map(_NUMBERS.fullmatch, row))


def _corner(source: Source, sheet: Sheet) -> tuple[int, int]:
    """The grid's first row and column. All the numbers above it lie right of all those below."""
    used = [[n for n, cell in enumerate(row) if cell and _NUMBERS.fullmatch(cell)] for row in sheet]
    above = list(accumulate((row[0] if row else _MAX_SIDE for row in used), min))
    below = list(accumulate((row[-1] + 1 if row else 0 for row in reversed(used)), max))[::-1]
    for top in range(1, len(sheet)):
        if 0 < below[top] <= above[top - 1] < _MAX_SIDE:
            return top, below[top]
    raise source.error(0, "expected clues along the top and the left of a blank grid")


def _as_printed(source: Source, sheet: Sheet) -> Clues:
    """The clues to the left of the grid, and those above it."""
    top, left = _corner(source, sheet)

    def numbers(offset: int, columns: slice) -> list[str]:
        """These cells of a row, less any words. What is neither a word nor a number is a slip."""
        cells = sheet[offset]
        kept = [""] * len(cells)
        for n in range(len(cells))[columns]:
            if _NUMBERS.fullmatch(cells[n]) or cells[n].strip() == "?":
                kept[n] = cells[n]
            elif cells[n].strip(_FILLERS) and not _WORD.search(cells[n]):
                raise source.expected(offset, f"a block length in cell {n + 1}", cells[n])
        return kept[columns]

    heads = [numbers(n, slice(left, None)) for n in range(top) if not _is_title(sheet[n])]
    rows = [_clue(source, n, numbers(n, slice(left))) for n in range(top, len(sheet)) if sheet[n]]
    return rows, [_clue(source, top - 1, cells) for cells in zip_longest(*heads, fillvalue="")]
