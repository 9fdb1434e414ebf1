"""Reading grids: the judge's format, bare rows, a spreadsheet's CSV or TSV, JSON and art."""

import csv
import json
import os
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from typing import Any, NamedTuple, TypedDict, Unpack

from cpmodels.errors import InputError, error_at, one_of
from cpmodels.files import PathLike, read_bytes, unpacked
from cpmodels.limits import MAX_TETROMINO_SIDE
from cpmodels.tetromino.art import art_grid, is_art
from cpmodels.tetromino.inventory import Pieces
from cpmodels.tetromino.puzzle import BLOCKED, TOO_LARGE, Grid, Puzzle, Row, as_grid
from cpmodels.text import counted, decode, normalise

FORMATS = ("judge", "plain", "csv", "tsv", "json", "art")
WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .ods; .xls
PACKED_MARKS = (b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf")  # .bz2, .xz, .zst, .7z
_NOT_TEXT = re.compile("[\0-\x08]")


class PuzzleOptions(TypedDict, total=False):
    """The keyword arguments of `Puzzle`. A file holds only the grid."""

    at_most: bool
    flip: bool
    rotate: bool
    minimize: bool
    cover: bool


def read(
    path: PathLike,
    *,
    format: str | None = None,
    pieces: Pieces | None = None,
    **rules: Unpack[PuzzleOptions],
) -> Puzzle:
    """The grid in a file, under the rules that `Puzzle` takes. Its content tells its format."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"path: expected a file name, not {path!r:.40}")
    return Puzzle(grid_in(read_bytes(path), os.fspath(path), format), pieces, **rules)


def parse(
    text: str | bytes,
    *,
    format: str | None = None,
    pieces: Pieces | None = None,
    **rules: Unpack[PuzzleOptions],
) -> Puzzle:
    """`read`, for the contents of a file."""
    if not isinstance(text, str | bytes):
        raise InputError(f"text: expected a string or bytes, not {text!r:.40}")
    return Puzzle(grid_in(text, "<text>", format), pieces, **rules)


def grid_in(content: str | bytes, source: str, format: str | None) -> Grid:
    """The grid in a file's contents. Errors name `source`."""
    if format is not None:
        one_of("format", format, FORMATS)
    text = _text(content, source) if isinstance(content, bytes) else normalise(content)
    if format == "json" or (format is None and _looks_like_json(text)):
        return _json_grid(text, source)
    if format == "art" or (format is None and is_art(text)):
        return art_grid(text, source, guessing=format is None)
    return _table_grid(text, source, format)


def _text(content: bytes, source: str) -> str:
    data = unpacked(content, source)
    if data.startswith(WORKBOOK_MARKS):
        raise error_at(source, None, "this is a workbook or an archive; save the grid as CSV")
    if data.startswith(PACKED_MARKS):
        raise error_at(source, None, "this is compressed, and not by gzip; unpack it first")
    if _NOT_TEXT.search(text := decode(data)):
        raise error_at(source, None, "this is a binary file; save the grid as text, such as CSV")
    return text


# JSON: an array of rows, alone or as the `grid` of an object. `null` or `"x"` is blocked.

MAX_ITEMS = (MAX_TETROMINO_SIDE + 2) ** 2  # the cells, the rows, and a few other fields
MAX_REMARK_CHARS = 10_000  # above the JSON, or below it
RULES = ("pieces", "at_most", "flip", "rotate", "minimize", "cover")

_COMMENT_LINE = re.compile(r"(?m)^[ \t]*+(?:#|//|```).*")  # no JSON string can start a line so
_OPENING = re.compile(r"(?m)^[ \t]*+[\[{]")
_QUOTED_NUMBER = re.compile(r'"(?<!\\")(0|-?[1-9][0-9]*+)"(?=\s*+[,\]])')  # as CSV converters write


def _looks_like_json(text: str) -> bool:
    """Whether the text begins by opening an array or an object, or but for comments closes one."""
    ending = _COMMENT_LINE.sub("", text[-MAX_REMARK_CHARS:]).rstrip()
    return text[:100].lstrip().startswith(("[", "{")) or ending.endswith(("]", "}"))


def _json_grid(text: str, source: str) -> Grid:
    """The grid in a JSON document."""
    try:
        if sum(map(text.count, ",[{")) > MAX_ITEMS:
            raise InputError(TOO_LARGE)
        document = _load(_QUOTED_NUMBER.sub(r"\1", _without_remarks(text, source)))
        return as_grid(_grid_field(document) if isinstance(document, dict) else document)
    except json.JSONDecodeError as error:
        raise error_at(source, error.lineno, f"not valid JSON: {error.msg}") from None
    except (RecursionError, ArithmeticError):
        raise error_at(source, None, "expected an array of rows of integers") from None
    except InputError as error:
        raise error_at(source, None, str(error)) from None


def _without_remarks(text: str, source: str) -> str:
    """Comment lines and any title are left blank, so that the other lines keep their numbers."""
    if any(mark in text for mark in ("#", "//", "```")):
        text = _COMMENT_LINE.sub("", text)
    opening = _OPENING.search(text, 0, MAX_REMARK_CHARS)
    title = text[: opening.start()] if opening else ""
    if title.strip() and not re.search(r"[\[{]", title):
        TableLine(source, title.rstrip().count("\n") + 1, title).note("skipped as a title")
        return "\n" * title.count("\n") + text[len(title) :]
    return text


def _load(text: str) -> Any:
    try:
        return json.loads(text, parse_float=Decimal)
    except json.JSONDecodeError:
        raise
    except ValueError:  # a number too long for `int`, which is much the faster reader
        return json.loads(text, parse_float=Decimal, parse_int=_exact_integer)


def _grid_field(document: dict[str, Any]) -> Any:
    if "grid" not in document:
        raise InputError('expected an array of rows, or an object with one as its "grid"')
    for rule in RULES:
        if rule in document:
            raise InputError(f'a file holds only the grid; give "{rule}" as an option')
    return document["grid"]


# Cutting a text file into lines, and lines into cells.

MARGIN = 100  # room for titles, headings and empty columns around the largest grid
MOST = MAX_TETROMINO_SIDE + MARGIN

_BLANK = re.compile(r'[\s,;"]*')
_COMMENT_MARK = re.compile(r"(?<!\S)(?:#(?![A-Z/\d]+[!?]|N/A|#+[,;\t])|//)")  # not #DIV/0!
_WRAPPERS = ("sep=", "```")  # Excel's first line, and Markdown's fences
_TWO_NUMBERS = re.compile(r"\d +[\d-]")
_SPACED_THOUSANDS = re.compile(r"(?<![\d.,])(?<!\d )[1-9]\d{0,2}(?: \d{3})+(?!\d)")
_ONLY_THOUSANDS = re.compile(r"(?:\s*+-?[1-9]\d?(?: \d{3})++)++\s*+")
_ROW_WITH_HASHES = re.compile(r"[\s\d#xX,;+-]*")


class TableLine(NamedTuple):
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


def _lines_of(text: str, source: str, format: str | None) -> list[TableLine]:
    """The lines that hold something, without their comments."""
    lines: list[TableLine] = []
    number, seen = 1, 0
    for match in re.finditer(r"[^\n]+", text):
        number, seen = number + text.count("\n", seen, match.start()), match.end()
        line = _without_comment(match[0])
        if not _BLANK.fullmatch(line) and not line.startswith(_WRAPPERS):
            lines.append(TableLine(source, number, line))
        if len(lines) > MOST:
            raise error_at(source, number, TOO_LARGE)
    separator = _separator(lines, format) if lines else None
    return [line._replace(separator=separator) for line in lines]


def _without_comment(line: str) -> str:
    """A `#` among values is somebody's blocked cell. It stays, to be refused by name."""
    mark = _COMMENT_MARK.search(line) if "#" in line or "//" in line else None
    if mark is None:
        return line
    is_a_rule = not line.strip().strip("#-")
    is_a_cell = _ROW_WITH_HASHES.fullmatch(line, mark.start()) and not is_a_rule
    return line if is_a_cell else line[: mark.start()]


def _separator(lines: list[TableLine], format: str | None) -> str | None:
    """Judged from the last line, since a title or the size line may come first."""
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
    """Whether each space among the tabs is as in `1 200`, and no size line counts it as a gap."""
    first, last = lines[0].text, lines[-1].text
    if "\t" not in first and first.split()[1:] == [str(len(last.split()))]:
        return False
    rows = (line.text for line in lines if "\t" in line.text)
    joined = (
        _SPACED_THOUSANDS.sub("0", row) for row in rows if not any(map(_is_word, row.split()))
    )
    return not any(map(_TWO_NUMBERS.search, joined))


# Grids in text: one row a line, perhaps under the judge's `n m` line.

BARE_FORMATS = {None: "plain", ",": "csv", ";": "csv", "\t": "tsv"}
"""For each separator, the format that has no size line."""


def _table_grid(text: str, source: str, format: str | None) -> Grid:
    """The grid in a text file. `judge` has a size line; `plain`, `csv` and `tsv` have none."""
    lines = _lines_of(text, source, format)
    if not lines:
        raise error_at(source, None, "expected rows of integers, and found none")
    first, *rest = lines = _without_headings(lines, guessing=format is None)
    if format is None and not rest and _is_run_together(first.cells()):
        first.note("read as one row; if it starts with the size, give each row its own line")
    if not (format == "judge" or (format is None and _is_size_line(first, rest))):
        if format is None:
            _check_spaces(lines)
        return _rows(lines, len(first.cells()), f"as on line {first.number}")
    height, width = _size(first)
    grid = _rows(rest, width, f"as line {first.number} promises")
    if len(grid) != height:
        raise first.error(f"promises {counted(height, 'row')}, but the file has {len(grid):,}")
    return grid


def _is_size_line(first: TableLine, rest: list[TableLine]) -> bool:
    """Two values above wider rows are the size. Above rows of two, they might be a row."""
    cells = first.cells()
    if len(cells) != 2 or not all(map(str.isdecimal, cells)):
        return False
    if rest and len(rest[0].cells()) != 2:
        return True
    height, width = _values(first)
    if rest and (width != 2 or not height):
        return False
    choice = f"--format judge if it is the size, or --format {BARE_FORMATS[first.separator]} if not"
    if first.separator is not None or height != len(rest):
        raise first.error(f"this could be the size or the first row; use {choice}")
    first.note(f"read as the size, though it could be the first row; use {choice}")
    return True  # it is just what a judge would send


def _check_spaces(lines: list[TableLine]) -> None:
    """With no size line to count by, a space might part two values or the thousands of one."""
    choice = "write thousands with digits alone, or use --format plain if spaces part the values"
    for line in lines:
        if line.separator == "\t" and (found := _SPACED_THOUSANDS.search(line.text)):
            line.note(f"{found[0]} is read as one number; if it is not, use --format plain")
            return
        if line.separator is None and (doubtful := _doubtful_thousands(line.text)):
            raise line.error(f"{doubtful:.40} could be one number or several; {choice}")
    if all(line.separator is None and _ONLY_THOUSANDS.fullmatch(line.text) for line in lines):
        lines[0].note(f"spaces are read as parting the values; {choice}")


def _doubtful_thousands(text: str) -> str | None:
    """Values that are joined by quotes or by special spaces, or by the zeros of `5 000`."""
    if '"' in text or not text.isascii():
        for cell in re.findall(r'"[^"]*"|[^ \t"]+', text):
            if _GROUPED.fullmatch(cell := cell.strip('"')) and len(cell.split()) > 1:
                return " ".join(cell.split())
    zeros = re.search(r"(?<!\d)[1-9]\d? 0\d\d(?!\d)", text) if " 0" in text else None
    return zeros[0] if zeros else None


def _is_run_together(cells: list[str]) -> bool:
    """Whether a lone line is `n m` and then n·m values, as `echo $grid` makes of a judge's file."""
    sides = [int(cell) for cell in cells[:2] if cell.isdecimal() and len(cell) < 5]
    return len(sides) == 2 and min(sides) > 1 and sides[0] * sides[1] == len(cells) - 2


def _size(line: TableLine) -> tuple[int, int]:
    values = _values(line)
    if len(values) != 2 or not all(value and value > 0 for value in values):
        raise line.error(f"expected the numbers of rows and columns, not {line.text!r:.40}")
    height, width = (value or 0 for value in values)
    if max(height, width) > MAX_TETROMINO_SIDE:
        raise line.error(TOO_LARGE)
    return height, width


def _rows(lines: list[TableLine], width: int, why: str) -> Grid:
    if max(len(lines), width) > MAX_TETROMINO_SIDE:
        raise lines[0].error(TOO_LARGE)
    rows = []
    for line in lines:
        rows.append(_values(line))
        if len(rows[-1]) != width:
            raise line.error(f"expected {counted(width, 'value')} {why}, not {len(rows[-1]):,}")
    return tuple(rows)


def _values(line: TableLine) -> Row:
    cells = line.cells()
    try:
        # A comma inside a cell of a comma-separated file was quoted, as spreadsheets do for 1,200.
        return _read_row(cells, comma_groups=line.separator == ",", first_column=line.margin + 1)
    except InputError as error:
        raise line.error(str(error)) from None


# What people and spreadsheets put around a grid: titles, headings, row labels and margins.

LABEL_NAMES = {"", "id", "index", "no", "no.", "row", "unnamed: 0"}
SUM_NAMES = {"sum", "total"}


def _without_headings(lines: list[TableLine], guessing: bool) -> list[TableLine]:
    """The lines of the grid itself. Whatever is left out is noted, so nothing goes silently."""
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
    """The rows under a heading. Their first cells are labels if they or the heading say so."""
    names = [name.lower() for name in heading.cells()]
    names = names if len(names) == len(lines[-1].cells()) else ["?"]  # a title names no column
    if names[-1] in SUM_NAMES:
        heading.note(f"the column {names[-1]!r} is read as values; if it is not, delete it")
    if (len(names) > 1 and names[0] in LABEL_NAMES) or _all_start(lines, _is_word):
        lines[0].note("the first column is skipped as row labels")
        return _indented(lines)
    if len(lines) > 2 and any(_numbered_from(start, lines) for start in (0, 1)):
        lines[0].note("the first column is read as values; if it numbers the rows, delete it")
    return lines


def _is_heading(cells: list[str], width: int) -> bool:
    """Words, or column numbers after an empty corner. A row with a mistake in it is neither."""
    if cells[:1] == [""] and (_counts_from(0, cells[1:]) or _counts_from(1, cells[1:])):
        return len(cells) > 2
    filled = [cell for cell in cells if cell]
    words = sum(map(_is_word, filled))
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


# One cell of a text file, as a person or a spreadsheet spells it.

MAX_DIGITS = 20_000  # reading and printing a number take time in the square of its length

_MINUS = str.maketrans("\u2212\u2013", "--")
_WHOLE = re.compile(r"([+-]?\d+)(?:[.,]0+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?:[,'\u2019\s]\d{3})+(?:\.0+|,0{1,2})?")
_THOUSANDS_OR_FRACTION = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_DECIMAL = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d{1,4})?")
_MISSING = {"na", "n/a", "nan", "null", "none", "inf", "true", "false"}


def _is_word(cell: str) -> bool:
    """Whether this is part of a title or a heading, and no attempt at a value."""
    return cell[:1].isalpha() and cell not in BLOCKED and cell.lower() not in _MISSING


def _read_row(cells: list[str], comma_groups: bool, first_column: int = 1) -> Row:
    """The values of a line. With `comma_groups`, `1,200` is twelve hundred."""
    with suppress(ValueError):
        return tuple(map(int, cells))
    values = []
    for column, cell in enumerate(cells, first_column):
        try:
            values.append(None if cell in BLOCKED else _number(cell, comma_groups))
        except InputError as error:
            raise InputError(f"column {column}: {error}") from None
    return tuple(values)


def _exact_integer(digits: str) -> int:
    """`int(digits)`, past Python's own limit on their number."""
    if len(digits) > MAX_DIGITS:
        raise InputError(f"a number is longer than the limit of {MAX_DIGITS:,} digits")
    return int(Decimal(digits))


def _number(cell: str, comma_groups: bool) -> int:
    with suppress(ValueError):
        return int(cell)
    text = cell.translate(_MINUS)
    if _THOUSANDS_OR_FRACTION.fullmatch(text) and not (comma_groups and "," in text):
        raise InputError(f"{cell} could be thousands or a decimal; write it with digits alone")
    if _GROUPED.fullmatch(text):
        return _exact_integer(re.sub(r"\..*|,0{1,2}$|[^\d-]", "", text))
    if whole := _WHOLE.fullmatch(text):
        return _exact_integer(whole[1])
    if len(text) <= MAX_DIGITS and _DECIMAL.fullmatch(text):
        return _scientific(text)
    raise InputError(f"expected an integer, or x for a blocked cell, not {cell!r:.40}")


def _scientific(text: str) -> int:
    """numpy writes 6 as 6.000e+00, which is exact. A spreadsheet's 1.23457E+11 has lost digits."""
    number = Decimal(text.replace(",", "."))
    if number != number.to_integral_value():
        raise InputError(f"expected an integer, not {text:.40}; scale fractions to whole numbers")
    if int(number.as_tuple().exponent) > 0:
        raise InputError(f"{text:.40} may have been rounded; write out all its digits")
    return int(number)
