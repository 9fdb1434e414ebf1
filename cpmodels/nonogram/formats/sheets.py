"""Clues in a spreadsheet: along the top and the left of a blank grid, or in two named columns."""

import csv
import io
import re
from itertools import accumulate, islice, zip_longest

from cpmodels.limits import MAX_NONOGRAM_SIDE
from cpmodels.nonogram.formats.assembly import assemble, read_preamble
from cpmodels.nonogram.formats.choosing import Clues
from cpmodels.nonogram.formats.cluelines import AXIS_WORDS, PADDING, RawClue, read_clue
from cpmodels.nonogram.formats.source import Source
from cpmodels.nonogram.puzzle import Puzzle

_MAX_SIDE = 2 * MAX_NONOGRAM_SIDE  # the grid, and the clues beside it
_NUMBERS = re.compile(r"\s*+\d[\d\s,;.]*+")

Sheet = list[list[str]]


def read(source: Source) -> Puzzle:
    """One puzzle. Words and a player's marks are passed over."""
    top = source.text[:10_000]
    separator = "\t" if "\t" in top else max(";,|", key=top.count)
    if not 0 < source.text.count(separator) <= _MAX_SIDE**2:
        raise source.error(0, "expected a spreadsheet of clues, saved as CSV or TSV")
    try:
        rows = list(islice(csv.reader(io.StringIO(source.text), delimiter=separator), _MAX_SIDE))
    except csv.Error as error:
        raise source.error(0, f"expected a spreadsheet: {error}") from None
    if max(map(len, rows)) > _MAX_SIDE:
        raise source.error(0, f"expected 1 to {MAX_NONOGRAM_SIDE} cells a side")
    start = next((n for n, row in enumerate(rows) if any(map(_NUMBERS.fullmatch, row))), 0)
    clues = _in_named_columns(source, rows, start) or _as_printed(source, rows)
    across, down = clues
    if 0 in (block for clue in (*across, *down) for block in clue):  # so blank lines are margins
        across, down = ([tuple(filter(None, c)) for c in group if c] for group in clues)
    elif not all(group and group[0] and group[-1] for group in clues):
        source.notice("blank lines at the edge of the grid were taken for empty ones")
    titles = (" ".join(row) for row in rows[:start] if sum(map(bool, row)) == 1)
    return assemble(source, across, down, read_preamble(t for t in titles if "sep=" not in t))


def _clue(source: Source, offset: int, cells: list[str] | tuple[str, ...]) -> RawClue:
    text = " ".join(cells).replace("\n", " ").strip()
    return read_clue(source, offset, text, PADDING) or ((0,) if text else ())


def _in_named_columns(source: Source, sheet: Sheet, start: int) -> Clues | None:
    """Under the headings `rows` and `columns`, a whole clue in each cell."""
    names = [name.strip().lower() for name in sheet[start - 1]] if start else []
    places = [[n for n, x in enumerate(names) if re.fullmatch(word, x)] for word in AXIS_WORDS[0]]
    if list(map(len, places)) != [1, 1]:
        return None
    groups = []
    for [place] in places:
        end = next((n for n in range(place + 1, len(names)) if names[n]), _MAX_SIDE)
        group = [_clue(source, n, sheet[n][place:end]) for n in range(start, len(sheet))]
        groups.append(group[: max((n + 1 for n, clue in enumerate(group) if clue), default=0)])
    return groups[0], groups[1]


def _as_printed(source: Source, sheet: Sheet) -> Clues:
    """The grid starts where all the numbers above lie to the right of all the numbers below."""
    used = [[n for n, cell in enumerate(row) if cell and _NUMBERS.fullmatch(cell)] for row in sheet]
    above = list(accumulate((row[0] if row else _MAX_SIDE for row in used), min))
    below = list(accumulate((row[-1] + 1 if row else 0 for row in reversed(used)), max))[::-1]
    top = next((n for n in range(1, len(sheet)) if 0 < below[n] <= above[n - 1] < _MAX_SIDE), 0)
    if not top:
        raise source.error(0, "expected clues along the top and the left of a blank grid")
    left = below[top]

    def numbers(cells: list[str]) -> list[str]:
        """A cell such as `1O` is kept, to be refused."""
        return [cell if re.match(r"\s*[\d?]", cell) else "" for cell in cells]

    while not sheet[-1]:
        sheet.pop()
    heads = [numbers(row[left:]) for row, cells in zip(sheet[:top], used, strict=False) if cells]
    rows = [_clue(source, n, numbers(sheet[n][:left])) for n in range(top, len(sheet))]
    return rows, [_clue(source, top - 1, cells) for cells in zip_longest(*heads, fillvalue="")]
