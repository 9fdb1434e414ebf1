"""A grid of colours: a solution, or with undecided cells, givens or a player's progress."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import starmap
from struct import Struct, iter_unpack
from typing import TYPE_CHECKING, Any

from cpmodels.errors import InputError, whole_number
from cpmodels.limits import MAX_COLOURS, MAX_NONOGRAM_SIDE
from cpmodels.nonogram.figure import Figure
from cpmodels.nonogram.palette import (
    BLACK_AND_WHITE,
    EMPTY,
    FILLED,
    UNKNOWN,
    UNKNOWN_CHAR,
    Palette,
    default_palette,
    palette_for_chars,
)

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray

    from cpmodels.drawing import NotebookImage

Cell = tuple[int, int]
"""Row and column, counted from 0."""

PictureLike = Any
"""A `Picture`, strings, one string of several lines, lists of colour indices, or an array."""

EMPTY_CHARS = ". 0_-·□░⬜"
FILLED_CHARS = "#Xx1*@█■⬛"
UNKNOWN_OCTET = UNKNOWN & 255


class SelfDrawing:
    """Shown as a picture in a notebook. In an untrusted one, JupyterLab shows only the PNG."""

    @property
    def _has_picture(self) -> bool:
        return True

    def _repr_svg_(self: Any) -> str | None:
        from cpmodels.nonogram import display

        return display.fitted_svg(self) if self._has_picture else None

    def _repr_png_(self: Any) -> NotebookImage | None:
        from cpmodels.nonogram import display

        return display.png(self) if self._has_picture else None


@dataclass(frozen=True, repr=False)
class Picture(SelfDrawing):
    """`picture[row][column]` is 0 if empty, -1 if undecided, and otherwise a palette index."""

    cells: tuple[tuple[int, ...], ...]
    palette: Palette = BLACK_AND_WHITE

    _octets = b""  # kept by `from_octets`; it is no field, so a changed copy does not inherit it

    @property
    def height(self) -> int:
        """The number of rows."""
        return len(self.cells)

    @property
    def width(self) -> int:
        """The number of columns."""
        return len(self.cells[0])

    @property
    def undecided(self) -> int:
        """The number of cells with no colour yet."""
        return sum(row.count(UNKNOWN) for row in self.cells)

    def to_strings(self) -> list[str]:
        """Each row in the palette's characters, with `?` for an undecided cell."""
        chars = {index: colour.char for index, colour in enumerate(self.palette)}
        text = octets_of(self).decode("latin-1").translate(chars | {UNKNOWN_OCTET: UNKNOWN_CHAR})
        width = self.width
        return [text[first : first + width] for first in range(0, len(text), width)]

    def differences(self, other: Picture) -> list[Cell]:
        """The cells where the two pictures differ, in reading order."""
        return [
            (row, column)
            for row, pair in enumerate(zip(self.cells, other.cells, strict=True))
            for column, (ours, theirs) in enumerate(zip(*pair, strict=True))
            if ours != theirs
        ]

    def _figure_(self) -> Figure:
        return Figure(picture=self)

    def __len__(self) -> int:
        return self.height

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        return iter(self.cells)

    def __getitem__(self, row: int) -> tuple[int, ...]:
        return self.cells[row]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        import numpy as np

        return np.array(self.cells, dtype=dtype or int)

    def __str__(self) -> str:
        return "\n".join(self.to_strings())

    def __repr__(self) -> str:
        undecided = f", {self.undecided} undecided" if self.undecided else ""
        return f"<Picture {self.width}x{self.height}{undecided}>"


def octets_of(picture: Picture) -> bytes:
    """The cells row after row, as signed bytes. Methods of `bytes` far outrun a loop over cells."""
    return picture._octets or _packed(picture.cells)


def _packed(rows: Sequence[Sequence[int]]) -> bytes:
    return b"".join(starmap(Struct(f"{len(rows[0])}b").pack, rows))


def from_octets(octets: bytes, width: int, palette: Palette) -> Picture:
    """The inverse of `octets_of`. The caller vouches for the size and the colours."""
    picture = Picture(tuple(iter_unpack(f"{width}b", octets)), palette)
    object.__setattr__(picture, "_octets", octets)
    return picture


def lines_of(octets: bytes, width: int) -> list[bytes]:
    """The rows, then the columns."""
    rows = [octets[first : first + width] for first in range(0, len(octets), width)]
    return rows + [octets[column::width] for column in range(width)]


def painted(picture: Picture, changes: Mapping[Cell, int]) -> Picture:
    """The picture with some cells changed. It shares the rows that stay as they are."""
    changed = {row: list(picture[row]) for row in {row for row, _ in changes}}
    for (row, column), colour in changes.items():
        changed[row][column] = colour
    rows = (tuple(changed.get(row, cells)) for row, cells in enumerate(picture))
    return Picture(tuple(rows), picture.palette)


def as_picture(picture: PictureLike, palette: Palette | None, name: str = "picture") -> Picture:
    """A checked picture. With no `palette`, one is chosen to fit. Errors start with `name`."""
    if isinstance(picture, Picture):
        if picture._octets and palette in (None, picture.palette):
            return picture
        picture, palette = picture.cells, palette or picture.palette
    rows = _rows(picture, name)
    if all(isinstance(cell, str) for row in rows for cell in row):
        palette = palette or _palette_of_text(rows)
        cells = _cells_from_chars(rows, palette, name)
    else:
        cells = _cells_from_numbers(rows, len(palette) - 1 if palette else MAX_COLOURS, name)
        palette = palette or default_palette(max(map(max, cells)))
    return from_octets(_packed(cells), len(cells[0]), palette)


def check_size(width: int, height: int, name: str) -> None:
    """Refuse a grid with no cells, or past the limit."""
    if not (1 <= width <= MAX_NONOGRAM_SIDE and 1 <= height <= MAX_NONOGRAM_SIDE):
        raise InputError(
            f"{name}: expected 1 to {MAX_NONOGRAM_SIDE} cells a side, not {width}x{height}"
        )


def _rows(picture: PictureLike, name: str) -> list[Sequence[Any]]:
    if isinstance(picture, str):
        picture = picture.strip("\r\n").splitlines()
    elif hasattr(picture, "__array__"):
        import numpy as np

        picture = np.asarray(picture)
        if picture.ndim == 2:
            check_size(picture.shape[1], picture.shape[0], name)
        picture = picture.tolist()
    listed = list(picture) if isinstance(picture, Iterable) else [picture]
    rows = [row.tolist() if hasattr(row, "tolist") else row for row in listed]
    for number, row in enumerate(rows, 1):
        if not isinstance(row, tuple | list | str):
            raise InputError(f"{name}, row {number}: expected text or a list, not {row!r:.40}")
        if len(row) != len(rows[0]):
            raise InputError(f"{name}, row {number}: expected {len(rows[0])} cells, not {len(row)}")
    check_size(len(rows[0]) if rows else 0, len(rows), name)
    return rows


def _palette_of_text(rows: list[Sequence[str]]) -> Palette:
    used = dict.fromkeys(char for row in rows for char in row)
    inks = [char for char in used if char not in EMPTY_CHARS + UNKNOWN_CHAR]
    if len(inks) <= 1 and all(char in FILLED_CHARS for char in inks):
        return BLACK_AND_WHITE
    return palette_for_chars(inks)


def _cells_from_chars(
    rows: list[Sequence[str]], palette: Palette, name: str
) -> tuple[tuple[int, ...], ...]:
    meanings = dict.fromkeys(EMPTY_CHARS, EMPTY) | {UNKNOWN_CHAR: UNKNOWN}
    inks = {char for row in rows for char in row} & set(FILLED_CHARS)
    # One of the usual inks means "filled", unless the palette's own is there too: beside that, an
    # `x` may be a player's mark for "empty".
    has_own_ink = any(palette[FILLED].char in row for row in rows)
    if len(palette) == 2 and len(inks) == 1 and not has_own_ink:
        meanings |= dict.fromkeys(inks, FILLED)
    meanings |= {colour.char: index for index, colour in enumerate(palette)}
    for number, row in enumerate(rows, 1):
        if strange := [char for char in row if char not in meanings]:
            allowed = "".join(colour.char for colour in palette) + UNKNOWN_CHAR
            place = f"{name}, row {number}, column {row.index(strange[0]) + 1}"
            raise InputError(f"{place}: expected one of {allowed!r}, not {strange[0]!r:.40}")
    return tuple(tuple(meanings[char] for char in row) for row in rows)


def _cells_from_numbers(
    rows: list[Sequence[Any]], last_colour: int, name: str
) -> tuple[tuple[int, ...], ...]:
    # Looking a cell up converts True, 1.0 and numpy's numbers to int.
    meanings: dict[object, int] = {index: index for index in range(UNKNOWN, last_colour + 1)}
    meanings[None] = UNKNOWN

    def checked(number: int, row: Sequence[Any]) -> tuple[int, ...]:
        try:
            return tuple(map(meanings.__getitem__, row))
        except (KeyError, TypeError):
            return tuple(
                whole_number(f"{name}, row {number}, column {n}", cell, UNKNOWN, last_colour)
                for n, cell in enumerate((UNKNOWN if cell is None else cell for cell in row), 1)
            )

    return tuple(checked(number, row) for number, row in enumerate(rows, 1))
