"""Cutting a text file into lines, and lines into cells."""

import csv
import re
import warnings
from typing import NamedTuple

from cpmodels.errors import InputError, error_at
from cpmodels.limits import MAX_TETROMINO_SIDE
from cpmodels.tetromino.formats.values import is_word
from cpmodels.tetromino.grid import TOO_LARGE

MARGIN = 100  # room for titles, headings and empty columns around the largest grid
MOST_CELLS = MAX_TETROMINO_SIDE + MARGIN  # in a line, and lines in a file

_BLANK = re.compile(r'[\s,;"]*')
# A `#` or `//` that starts a word, unless it is a spreadsheet's error, such as #DIV/0! or ####.
_COMMENT_MARK = re.compile(r"(?<!\S)(?:#(?![A-Z/\d]+[!?]|N/A|#+[,;\t])|//)")
_WRAPPERS = ("sep=", "```")  # Excel's first line, and Markdown's fences
_TWO_NUMBERS = re.compile(r"\d +[\d-]")  # with only spaces between them
SPACED_THOUSANDS = re.compile(r"(?<![\d.,])(?<!\d )[1-9]\d{0,2}(?: \d{3})+(?!\d)")  # 1 200
_ROW_WITH_HASHES = re.compile(r"[\s\d#xX,;+-]*")


class TableLine(NamedTuple):
    """A line of a file that is not blank."""

    source: str
    number: int
    text: str
    separator: str | None = None
    """None for white space."""
    margin: int = 0
    """How many cells on the left are not part of the grid."""

    def cells(self) -> list[str]:
        """Its cells, unquoted, without the empty ones at the end."""
        if self.separator is None:
            return self.text.replace('"', "").split(maxsplit=MOST_CELLS)[self.margin :]
        cells = list(map(str.strip, self._split(self.separator)))
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) == 1:
            cells = cells[0].split(maxsplit=MOST_CELLS)  # a size line such as `4 5,,,`
        return cells[self.margin :]

    def _split(self, separator: str) -> list[str]:
        text = self.text.rstrip(separator)
        if text.count(separator) > 8 * MOST_CELLS:  # quoted cells may hold separators too
            raise self.error(TOO_LARGE)
        if '"' not in text:
            return text.split(separator)
        try:
            return next(csv.reader([text], delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            raise self.error(str(error)) from None

    def error(self, message: str) -> InputError:
        """An error on this line."""
        return error_at(self.source, self.number, message)

    def note(self, message: str) -> None:
        """Tell the user of a choice that was made on this line."""
        warnings.warn(str(self.error(message)), stacklevel=2)


def lines_of(text: str, source: str, format: str | None) -> list[TableLine]:
    """The lines that are not blank, without their comments."""
    lines: list[TableLine] = []
    number, seen = 1, 0
    for match in re.finditer(r"[^\n]+", text):
        number, seen = number + text.count("\n", seen, match.start()), match.end()
        line = _without_comment(match[0])
        if not _BLANK.fullmatch(line) and not line.startswith(_WRAPPERS):
            lines.append(TableLine(source, number, line))
        if len(lines) > MOST_CELLS:
            raise error_at(source, number, TOO_LARGE)
    separator = _separator(lines, format) if lines else None
    return [line._replace(separator=separator) for line in lines]


def _without_comment(line: str) -> str:
    """The line up to its comment. A `#` among values is kept, so that an error can name it."""
    mark = _COMMENT_MARK.search(line) if "#" in line or "//" in line else None
    if mark is None:
        return line
    is_a_rule = not line.strip().strip("#-")
    is_a_cell = _ROW_WITH_HASHES.fullmatch(line, mark.start()) and not is_a_rule
    return line if is_a_cell else line[: mark.start()]


def _separator(lines: list[TableLine], format: str | None) -> str | None:
    """What separates cells. The last line tells, since the first may be a title or the size."""
    if format in ("plain", "tsv"):
        return "\t" if format == "tsv" else None
    unquoted = re.sub(r'"[^"]*"', '""', lines[-1].text)
    if ";" in unquoted:
        return ";"
    is_tabbed = format != "csv" and "\t" in unquoted and ",\t" not in unquoted
    if is_tabbed and (not _TWO_NUMBERS.search(unquoted) or _spaces_are_thousands(lines)):
        return "\t" if "\t" in unquoted.strip() else None
    return "," if format == "csv" or "," in unquoted else None


def _spaces_are_thousands(lines: list[TableLine]) -> bool:
    """Whether, in a file with tabs, spaces only group digits, as in `1 200`."""
    first, last = lines[0].text, lines[-1].text
    if "\t" not in first and first.split()[1:] == [str(len(last.split()))]:
        return False  # the size line counts the spaces as separators
    rows = (line.text for line in lines if "\t" in line.text)
    joined = (SPACED_THOUSANDS.sub("0", row) for row in rows if not any(map(is_word, row.split())))
    return not any(map(_TWO_NUMBERS.search, joined))
