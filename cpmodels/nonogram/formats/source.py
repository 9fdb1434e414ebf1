"""The text that a reader works on, which knows its place in the user's file for messages."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from cpmodels.errors import InputError, error_at
from cpmodels.limits import MAX_NONOGRAM_SIDE
from cpmodels.nonogram.puzzle import Puzzle

MAX_LINES = 50 * MAX_NONOGRAM_SIDE
"""For one puzzle. Far above any real file, and low enough that listing the lines is cheap."""

MAX_LINE_CHARS = 4 * MAX_NONOGRAM_SIDE**2
"""Room for the largest goal or game ID on one line."""

TEXTS = ("title", "author", "copyright", "licence", "source", "description")
"""The fields of a puzzle that hold text."""


def suffix_of(filename: str) -> str:
    """A suffix such as `.non`, in lower case, and ignoring a final `.gz`."""
    _, dot, suffix = filename.lower().removesuffix(".gz").rpartition(".")
    return dot + suffix if dot else ""


class Source(NamedTuple):
    """The text of a file, or of one puzzle in it. An `offset` counts its lines from 0."""

    name: str
    text: str
    first_line: int = 1
    forced: bool = False
    """Whether the user named the format, so that no other reading need be considered."""
    data: bytes = b""
    """The undecoded bytes of an image or an XML file."""
    held: list[str] | None = None
    """While a format is only being tried, its notices are kept here instead of being shown."""

    @property
    def suffix(self) -> str:
        """The suffix of the file's name, in lower case, and ignoring a final `.gz`."""
        return suffix_of(self.name)

    def lines(self) -> list[str]:
        """The lines, without their ends."""
        if len(self.text) > MAX_LINES and self.text.count("\n") > MAX_LINES:
            raise self.error(MAX_LINES, f"expected at most {MAX_LINES:,} lines for one puzzle")
        lines = self.text.removesuffix("\n").split("\n")
        if len(self.text) > MAX_LINE_CHARS and len(line := max(lines, key=len)) > MAX_LINE_CHARS:
            raise self.error(lines.index(line), f"expected at most {MAX_LINE_CHARS:,} characters")
        return lines

    def offset_of(self, position: int) -> int:
        """The line of a position in the text."""
        return self.text.count("\n", 0, position)

    def parts(self, spans: Iterable[tuple[int, int]]) -> Iterator["Source"]:
        """The parts of the text from each start to its stop. The spans must be in order."""
        line, counted_to = self.first_line, 0
        for start, stop in spans:
            line += self.text.count("\n", counted_to, start)
            counted_to = start
            yield Source(self.name, self.text[start:stop], line, self.forced, held=self.held)

    def place(self, offset: int) -> str:
        """A line as messages name it, such as `cat.non, line 7`."""
        return f"{self.name}, line {self.first_line + offset}"

    def error(self, offset: int, message: str) -> InputError:
        """An error on a line."""
        return error_at(self.name, self.first_line + offset, message)

    def expected(self, offset: int, wanted: str, found: str) -> InputError:
        """An error that quotes the start of what was found."""
        shown = found[:200].strip()[:40]
        return self.error(offset, f"expected {wanted}, not {repr(shown) if shown else 'nothing'}")

    def too_large(self, offset: int) -> InputError:
        """The error for a grid past the limit."""
        return self.error(offset, f"expected 1 to {MAX_NONOGRAM_SIDE} cells a side")

    def unsupported(self, offset: int, kind: str) -> InputError:
        """An error that names a kind of puzzle which is not ours."""
        return self.error(offset, f"{kind} are not supported, only grids of square cells")

    def unknown(self, offset: int = 0, found: str = "") -> InputError:
        """The one error for a notation that is not ours, which shows how to type clues."""
        shown = f" ({found.strip()[:40]!r})" if found.strip() else ""
        return self.error(
            offset,
            f"expected a nonogram, but this notation is unknown{shown}. Type the clues as "
            "`rows: 2 1 / 1 / 2` and, on the next line, `columns: 1 1 / 3 / 0 / 1`; "
            "or if the file is in a format that cpmodels reads, name it with --format",
        )

    def notice(self, message: str) -> None:
        """Tell the user of a choice made in reading."""
        if self.held is None:
            warnings.warn(f"{self.name}: {message}", stacklevel=2)
        else:
            self.held.append(message)

    def guess(self, message: str) -> None:
        """Tell the user of a choice made in reading, unless they named the format."""
        if not self.forced:
            self.notice(message)


class Piece(NamedTuple):
    """One puzzle's part of a file, and the function that reads it. Both can be pickled."""

    source: Source
    read: Callable[[Source], Puzzle]
    label: str | None = None

    @classmethod
    def of(cls, puzzle: Puzzle, source: Source) -> "Piece":
        """The piece for a puzzle that has been read already."""
        return cls(source, partial(_already_read, puzzle))


def _already_read(puzzle: Puzzle, _: Source) -> Puzzle:
    return puzzle
