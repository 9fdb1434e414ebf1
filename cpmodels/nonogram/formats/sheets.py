"""Clues laid out in cells: along the top and the left of a grid, or in two named columns.

The cells are those of a CSV or TSV, or else the aligned columns of a puzzle drawn in text.
"""

import csv
import io
import re
from collections.abc import Sequence
from itertools import accumulate, islice, pairwise, zip_longest

from cpmodels.errors import InputError
from cpmodels.limits import MAX_NONOGRAM_SIDE
from cpmodels.nonogram.formats.assembly import assemble, read_preamble
from cpmodels.nonogram.formats.choosing import Clues, check_preamble
from cpmodels.nonogram.formats.cluelines import AXIS_WORDS, PADDING, RawClue, read_clue
from cpmodels.nonogram.formats.source import Source
from cpmodels.nonogram.puzzle import Puzzle

_MAX_SIDE = 2 * MAX_NONOGRAM_SIDE  # the grid, and the clues beside it
_MAX_DRAWN_CHARS = 2000  # in a line of a drawn puzzle
_NUMBERS = re.compile(r"\s*+\d[\d\s,;.]*+")
_WORD = re.compile(r"(?![lIoO]+\b)[^\W\d_]{2}")  # `lO` is a mistyped 10
_FILLERS = " .·_-"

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
    check_preamble(source, titles, puzzle)
    return puzzle


def is_laid_out_as_printed(source: Source) -> bool:
    """Whether a text has numbers along the top and the left of a grid, be they valid or not."""
    try:
        top, left = _corner(source, sheet := _cells(source))
    except InputError:
        return False
    return len(sheet) - top > 1 and max(map(len, sheet[:top])) - left > 1


def _cells(source: Source) -> Sheet:
    """A row of cells for each line."""
    sample = [line for line in source.text[:10_000].split("\n") if not _WORD.search(line)]
    text = "\n".join(sample)
    separator = "\t" if "\t" in text else max(";,|", key=text.count)
    has_few_bars = all(line.count("|") <= 2 for line in sample)
    if separator not in text or (separator == "|" and (has_few_bars or _DRAWN_CELLS.search(text))):
        return _drawn_cells(source)
    too_large = source.error(0, f"expected 1 to {MAX_NONOGRAM_SIDE} cells a side")
    if source.text.count(separator) > _MAX_SIDE**2:
        raise too_large
    try:
        rows = list(islice(csv.reader(io.StringIO(source.text), delimiter=separator), _MAX_SIDE))
    except csv.Error as error:
        raise source.error(0, f"expected a spreadsheet: {error}") from None
    if max(map(len, rows)) > _MAX_SIDE:
        raise too_large
    return rows


def _drawn_cells(source: Source) -> Sheet:
    """The cells of a puzzle drawn in text. A column is a stretch of characters between gutters.

    A title gets a row of one cell. A rule gets a row of none, as does a blank line within a grid.
    """
    lines = source.lines()
    drawn = [line for line in lines if not _WORD.search(line) and not _RULE.fullmatch(line)]
    if len(lines) > _MAX_SIDE or max(map(len, lines)) > _MAX_DRAWN_CHARS:
        raise source.error(0, "expected a spreadsheet of clues, saved as CSV or TSV")
    has_grid = any(re.search(r"[^\d\s]", line) for line in drawn)
    plain = {line: line.translate(_BARS) for line in drawn if line.strip() or not has_grid}
    used = "".join(
        " " if set(x) == {" "} else "x" for x in zip_longest(*plain.values(), fillvalue=" ")
    )
    spans = [column.span() for column in re.finditer("x+", used)]
    sheet = [
        [plain[line][start:stop].strip() for start, stop in spans]
        if line in plain
        else [line.strip()] * bool(_WORD.search(line))
        for line in lines
    ]
    while sheet and not has_grid and not any(sheet[-1]):
        sheet.pop()
    top, left = _corner(source, sheet)
    # Where no cells are drawn, only the even spacing of the columns shows that none is missing.
    pitches = [second[1] - first[1] for first, second in pairwise(spans[left:])]
    is_even = _DRAWN_CELLS.search(source.text) or 2 * min(pitches, default=1) > max(
        pitches, default=1
    )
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
    places = [[n for n, x in enumerate(names) if re.fullmatch(word, x)] for word in AXIS_WORDS[0]]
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

    heads = [numbers(offset, slice(left, None)) for offset in range(top)]
    rows = [_clue(source, n, numbers(n, slice(left))) for n in range(top, len(sheet)) if sheet[n]]
    return rows, [_clue(source, top - 1, cells) for cells in zip_longest(*heads, fillvalue="")]
