"""Cutting a text file into lines, and lines into cells."""

import csv
import re
import warnings
from typing import NamedTuple

from cpmodels.errors import InputError, error_at
from cpmodels.limits import MAX_TETROMINO_SIDE
from cpmodels.tetromino.grid import TOO_LARGE

MARGIN = 100  # room for titles, headings and empty columns around the largest grid
MOST = MAX_TETROMINO_SIDE + MARGIN

_BLANK = re.compile(r'[\s,;"]*')
_COMMENT_MARK = re.compile(r"(?<!\S)(?:#(?![A-Z/\d]+[!?]|N/A|#+[,;\t])|//)")  # not #DIV/0!
_WRAPPERS = ("sep=", "```")  # Excel's first line, and Markdown's fences
_ROW_WITH_HASHES = re.compile(r"[\s\d#xX,;+-]*")


class Line(NamedTuple):
    """A line of a file that holds something."""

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
            return self.text.replace('"', "").split(maxsplit=MOST)[self.margin :]
        cells = list(map(str.strip, self._split(self.separator)))
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) == 1:
            cells = cells[0].split(maxsplit=MOST)  # a size line such as `4 5,,,`
        return cells[self.margin :]

    def _split(self, separator: str) -> list[str]:
        text = self.text.rstrip(separator)
        if text.count(separator) > 8 * MOST:  # quoted cells may hold separators too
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


def lines_of(text: str, source: str, format: str | None) -> list[Line]:
    """The lines that hold something, without their comments."""
    lines: list[Line] = []
    number, seen = 1, 0
    for match in re.finditer(r"[^\n]+", text):
        number, seen = number + text.count("\n", seen, match.start()), match.end()
        line = _without_comment(match[0])
        if not _BLANK.fullmatch(line) and not line.startswith(_WRAPPERS):
            lines.append(Line(source, number, line))
        if len(lines) > MOST:
            raise error_at(source, number, TOO_LARGE)
    separator = _separator(lines[-1].text, format) if lines else None
    return [line._replace(separator=separator) for line in lines]


def _without_comment(line: str) -> str:
    """A `#` among values is somebody's blocked cell. It stays, to be refused by name."""
    mark = _COMMENT_MARK.search(line) if "#" in line or "//" in line else None
    if mark is None:
        return line
    is_a_rule = not line.strip().strip("#-")
    is_a_cell = _ROW_WITH_HASHES.fullmatch(line, mark.start()) and not is_a_rule
    return line if is_a_cell else line[: mark.start()]


def _separator(last_line: str, format: str | None) -> str | None:
    """Judged from the last line, since a title or the size line may come first."""
    if format in ("plain", "tsv"):
        return "\t" if format == "tsv" else None
    unquoted = re.sub(r'"[^"]*"', "", last_line)
    if ";" in unquoted:
        return ";"
    if format != "csv" and "\t" in unquoted and not re.search(r"\d +[\d-]|,\t", unquoted):
        return "\t" if "\t" in unquoted.strip() else None
    return "," if format == "csv" or "," in unquoted else None
