"""Placing shapes: on a sheet that is filled from the top down, and on a grid of square cells."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import groupby

from cpmodels.drawing.colours import ACCENT, FAINT_INK, INK, channels
from cpmodels.drawing.shapes import Box, Drawing, Fill, Label, Raster, Segment, Shape
from cpmodels.text import printable

MARGIN = 16
NARROWEST_TEXT = 260
USUAL_WIDTH = 700
"""A wider sheet is shrunk to fit a page, so its text is set larger to make up for that."""
LINE_HEIGHT = 1.35
MAX_LINES = 4
ELLIPSIS = "..."

MAX_VECTOR_CELLS = 160 * 160
"""With more cells than this, a shape for each run would make a page slow to scroll."""
NUMBER_SIZE = 10  # of a row's or column's number: two digits fit under the smallest cell with clues
NUMBER_ROOM = 16
LARGEST_FONT = 14
DIGITS_ROOM = 1.45
"""Font size times digits, in cells. A digit is 0.56 em wide, so they fill 80% of the cell."""


class Sheet:
    """A page that grows downward as things are added, and sideways if text needs more room."""

    def __init__(self, width: float) -> None:
        self.scale = max(1.0, width / USUAL_WIDTH)
        self.left = self.top = round(MARGIN * self.scale)
        self._width = width
        self._shapes: list[Shape] = []

    def heading(self, text: str) -> None:
        """Add a title, unless it is blank."""
        self._write(text, 18, INK)

    def remark(self, text: str) -> None:
        """Add a caption or a credit, unless it is blank."""
        size = 13
        # Widen a narrow sheet so that a long remark is not cut short. Wrapping can waste a line.
        self.widen(min(_ems(text) * size / (MAX_LINES - 1), USUAL_WIDTH))
        self._write(text, size, FAINT_INK)

    def skip(self) -> None:
        """Leave a gap, if there is anything above it."""
        if self._shapes:
            self.top += round(8 * self.scale)

    def widen(self, width: float) -> None:
        """Make room for something this wide."""
        self._width = max(self._width, width)

    def add(self, shapes: Iterable[Shape], height: float) -> None:
        """Add shapes that were laid out from `left` and `top`."""
        self._shapes += shapes
        self.top += round(height)

    def drawing(self, title: str) -> Drawing:
        """The finished sheet."""
        width, height = round(self._width) + 2 * self.left, self.top + self.left
        return Drawing(width, height, self._shapes, printable(title))

    def _write(self, text: str, size: float, colour: str) -> None:
        size *= self.scale
        for line in _wrapped(printable(text), max(self._width, NARROWEST_TEXT) / size):
            self.widen(_ems(line) * size)
            middle = self.top + size * LINE_HEIGHT / 2
            label = Label(self.left, middle, line, size, colour, centred=False)
            self.add([label], size * LINE_HEIGHT)


def _wrapped(text: str, room: float) -> list[str]:
    """Lines of at most `room` ems, broken at a space where there is one."""
    lines: list[str] = []
    rest = " ".join(text.split())
    while rest and len(lines) < MAX_LINES:
        end = _fitting(rest, room)
        if end < len(rest) and len(lines) == MAX_LINES - 1:
            return [*lines, rest[: _fitting(rest, room - _ems(ELLIPSIS))] + ELLIPSIS]
        if end < len(rest) and " " in rest[: end + 1]:
            end = rest.rindex(" ", 0, end + 1)
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return lines


def _fitting(text: str, room: float) -> int:
    for count, char in enumerate(text):
        room -= _ems(char)
        if room < 0:
            return count
    return len(text)


def _ems(text: str) -> float:
    """The width in ems, on the generous side, since the font of an SVG is the viewer's choice."""
    return sum(map(_char_ems, text))


def _char_ems(char: str) -> float:
    if char in " .,:;'!|ijlftrI()":
        return 0.34
    if char in "mwMW@%" or unicodedata.east_asian_width(char) in "WF":
        return 1.0
    if char.isascii():
        return 0.76 if char.isupper() else 0.58
    return 0.85 if char.isupper() else 0.68


@dataclass(frozen=True)
class Grid:
    """Where the cells lie. A negative row or column lies above or before the grid."""

    x: float
    y: float
    cell: float
    rows: int
    columns: int

    @property
    def area(self) -> Box:
        """All the cells."""
        return self.box(0, 0, self.rows, self.columns)

    def box(self, row: float, column: float, rows: float = 1, columns: float = 1) -> Box:
        """The box around a rectangle of cells, whose top left cell is at `row`, `column`."""
        side = self.cell
        return Box(self.x + column * side, self.y + row * side, columns * side, rows * side)

    def segment(self, row: float, column: float, to_row: float, to_column: float) -> Segment:
        """A line between the top left corners of two cells."""
        return (*self.box(row, column)[:2], *self.box(to_row, to_column)[:2])

    def label(self, row: float, column: float, text: str, colour: str, room: float = 0) -> Label:
        """Text in the middle of a cell, small enough for `room` digits, or for its own."""
        size = min(LARGEST_FONT, self.cell * DIGITS_ROOM / max(2, room, len(text)))
        x, y, _, _ = self.box(row + 0.5, column + 0.5)
        return Label(x, y, text, size, colour)

    def paint(self, codes: Sequence[bytes | bytearray], colours: Sequence[str]) -> list[Shape]:
        """Give each cell the colour that its code picks. A huge grid may pass a sample of them."""
        if self.rows * self.columns > MAX_VECTOR_CELLS:
            from PIL import Image

            image = Image.frombytes("P", (len(codes[0]), len(codes)), b"".join(codes))
            image.putpalette([part for colour in colours for part in channels(colour)])
            return [Raster(self.area, image)]
        boxes = defaultdict(list)
        for row, line in enumerate(codes):
            column = 0
            for code, run in groupby(line):
                length = len(list(run))
                boxes[colours[code]].append(self.box(row, column, 1, length))
                column += length
        return [Fill(found, colour) for colour, found in boxes.items()]

    def rules(self, every: int, above: int = 0, before: int = 0) -> list[Segment]:
        """A line `every` so many cells and at the far edges, reaching past the top and left."""
        rows = [*range(0, self.rows, every), self.rows]
        columns = [*range(0, self.columns, every), self.columns]
        across = [self.segment(row, -before, row, self.columns) for row in rows]
        return across + [self.segment(-above, column, self.rows, column) for column in columns]

    def numbers(
        self, top: int = 0, left: int = 0, marked: Set[tuple[str, int]] = frozenset()
    ) -> list[Shape]:
        """Row numbers on the right and column numbers below. Some are skipped if all would touch.

        The grid may be a window whose first cell is at `top`, `left`.
        """
        x, y, width, height = self.area
        labels: list[Shape] = []
        for axis, first, count in (("row", top, self.rows), ("column", left, self.columns)):
            ems = 1.2 if axis == "row" else 0.7 * len(str(first + count))
            every = next((n for n in (1, 5, 10, 25) if n * self.cell >= ems * NUMBER_SIZE), 50)
            for number in range(first + every - first % every, first + count + 1, every):
                along = (number - first - 0.5) * self.cell
                colour = ACCENT if (axis, number - 1) in marked else FAINT_INK
                if axis == "row":
                    place = x + width + NUMBER_SIZE / 2, y + along
                else:
                    place = x + along, y + height + NUMBER_SIZE
                labels.append(Label(*place, str(number), NUMBER_SIZE, colour, axis == "column"))
        return labels

    def outline(self, cells: Set[tuple[int, int]]) -> list[Segment]:
        """The edges between these cells and all others."""
        return [self.segment(*edge) for edge in _edges(cells)]


def _edges(cells: Set[tuple[int, int]]) -> Iterator[tuple[int, int, int, int]]:
    for row, column in sorted(cells):
        for offset, step in ((0, -1), (1, 1)):
            if (row + step, column) not in cells:
                yield row + offset, column, row + offset, column + 1
            if (row, column + step) not in cells:
                yield row, column + offset, row + 1, column + offset
