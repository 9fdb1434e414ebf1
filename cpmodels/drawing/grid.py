"""Square cells: their colours, the rules between them, and outlines around some."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import groupby

from cpmodels.drawing.colours import channels
from cpmodels.drawing.shapes import Box, Fill, Label, Raster, Segment, Shape

MAX_VECTOR_CELLS = 160 * 160
"""With more cells than this, a shape for each run would make a page slow to scroll."""
LARGEST_FONT = 14
DIGITS_ROOM = 1.45
"""A digit is 0.56 of its font's size wide, so this fills four fifths of a cell."""


@dataclass(frozen=True)
class Grid:
    """Where the cells lie. Rows and columns outside the grid have their places too."""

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
        """Some cells, from their top left one."""
        side = self.cell
        return Box(self.x + column * side, self.y + row * side, columns * side, rows * side)

    def segment(self, row: float, column: float, to_row: float, to_column: float) -> Segment:
        """A line between the top left corners of two cells."""
        return (*self.box(row, column)[:2], *self.box(to_row, to_column)[:2])

    def label(self, row: float, column: float, text: str, colour: str, room: int = 0) -> Label:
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
