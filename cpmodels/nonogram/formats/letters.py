"""Clues as letters: a word for each row, then a word for each column. A is 1, B is 2, and so on."""

import re
from collections.abc import Iterator
from functools import partial

from cpmodels.limits import MAX_NONOGRAM_SIDE
from cpmodels.nonogram.formats.assembly import assemble
from cpmodels.nonogram.formats.cluelines import RawClue
from cpmodels.nonogram.formats.source import Piece, Source
from cpmodels.nonogram.puzzle import Puzzle

# Words in capitals that fill a line, or a line of a quoted string.
_WORDS = re.compile(r'(?m)(?:^|"|\\n)[ \t]*+([A-Z]++(?: ++[A-Z]++)++)[ \t]*+(?=$|"|\\n)')


def split(source: Source) -> Iterator[Piece]:
    """A puzzle for each two lines of letters."""
    lines = source.parts(match.span(1) for match in _WORDS.finditer(source.text))
    for rows in lines:
        if not (columns := next(lines, None)):
            raise rows.error(0, "expected a line of letters for the columns below this")
        yield Piece(rows, partial(_read, columns.text))


def _read(columns: str, rows: Source) -> Puzzle:
    return assemble(rows, _clues(rows.text), _clues(columns))


def _clues(line: str) -> list[RawClue]:
    words = line.split(maxsplit=MAX_NONOGRAM_SIDE)
    return [tuple(ord(x) - ord("A") + 1 for x in word[:MAX_NONOGRAM_SIDE]) for word in words]
