"""What is known of a puzzle part-way through solving it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from cpmodels.nonogram.picture import UNKNOWN_OCTET, Picture, from_octets, lines_of, octets_of
from cpmodels.nonogram.puzzle import Puzzle

Masks = tuple[int, ...]
"""One bit mask for each colour: bit p is set if cell p of the line may take that colour."""

Paint = tuple[int, int, int]
"""A row, a column, and a colour for that cell."""


class Span(NamedTuple):
    """Where a block may lie, as bit masks of positions. Its end is one past its last cell."""

    starts: int
    ends: int


@dataclass
class Board:
    """The colours that each cell may still take, as seen from its row and from its column."""

    puzzle: Puzzle
    masks: list[Masks]
    """In the order of `puzzle.lines`: row r is line r, and column c is line `height + c`."""

    @classmethod
    def start(cls, puzzle: Puzzle) -> Board:
        """The board on which only the givens are known."""
        if puzzle.givens:
            return cls.of_picture(puzzle, puzzle.givens)
        colours = len(puzzle.palette)
        row, column = (((1 << size) - 1,) * colours for size in (puzzle.width, puzzle.height))
        return cls(puzzle, [row] * puzzle.height + [column] * puzzle.width)

    @classmethod
    def of_picture(cls, puzzle: Puzzle, known: Picture) -> Board:
        """The board on which just the decided cells of `known` are known."""
        # Translating a line's bytes to the digits of a binary number is quick at any length.
        tables = list(map(_digits_allowing, range(len(puzzle.palette))))
        lines = lines_of(octets_of(known), known.width)
        return cls(puzzle, [tuple(int(ln[::-1].translate(t), 2) for t in tables) for ln in lines])

    def copy(self) -> Board:
        """A board that can be narrowed without touching this one."""
        return Board(self.puzzle, list(self.masks))

    def colours(self, row: int, column: int) -> list[int]:
        """The colours that a cell may still take."""
        return [colour for colour, mask in enumerate(self.masks[row]) if mask >> column & 1]

    def allows(self, picture: Picture) -> bool:
        """Whether each cell may still take its colour in a finished picture."""
        rows = zip(self.masks[: self.puzzle.height], picture, strict=True)
        return all(masks[cell] >> p & 1 for masks, row in rows for p, cell in enumerate(row))

    def narrow(self, line: int, masks: Masks) -> list[int]:
        """Give a line narrower masks. Returns the crossing lines that changed with it."""
        height = self.puzzle.height
        first, bit = (height, 1 << line) if line < height else (0, 1 << (line - height))
        changed = []
        for colour, (before, after) in enumerate(zip(self.masks[line], masks, strict=True)):
            for position in positions(before ^ after):
                crossing = list(self.masks[first + position])
                crossing[colour] &= ~bit
                self.masks[first + position] = tuple(crossing)
                changed.append(first + position)
        self.masks[line] = masks
        return list(dict.fromkeys(changed))

    def assign(self, row: int, column: int, colour: int) -> list[int]:
        """Rule out every other colour for a cell. Returns the lines to look at again."""
        masks = (m if c == colour else m & ~(1 << column) for c, m in enumerate(self.masks[row]))
        return [row, *self.narrow(row, tuple(masks))]

    def rule_out(self, row: int, column: int, colour: int) -> list[int]:
        """Rule out one colour for a cell. Returns the lines to look at again."""
        masks = (m & ~(1 << column) if c == colour else m for c, m in enumerate(self.masks[row]))
        return [row, *self.narrow(row, tuple(masks))]

    def open_cells(self, line: int) -> int:
        """The cells of a line that may still take two colours or more, as a bit mask."""
        return open_in(self.masks[line])

    @property
    def is_decided(self) -> bool:
        """Whether every cell is down to one colour."""
        return not any(map(open_in, self.masks[: self.puzzle.height]))

    @property
    def undecided(self) -> int:
        """How many cells are open."""
        return sum(self.open_cells(row).bit_count() for row in range(self.puzzle.height))

    def picture(self) -> Picture:
        """The decided cells."""
        width, height = self.puzzle.width, self.puzzle.height
        by_colour = [_spread(masks, width) for masks in zip(*self.masks[:height], strict=True)]
        once = twice = 0
        for allowed in by_colour:
            once, twice = once | allowed, twice | once & allowed
        octets = twice * UNKNOWN_OCTET
        for colour, allowed in enumerate(by_colour):
            octets += (allowed & ~twice) * colour
        return from_octets(octets.to_bytes(width * height, "little"), width, self.puzzle.palette)


@cache
def _digits_allowing(colour: int) -> bytes:
    """A table that turns a cell's octet into `1` if it may take the colour, and else into `0`."""
    return bytes(b"01"[octet in (colour, UNKNOWN_OCTET)] for octet in range(256))


_DIGIT_VALUES = bytes.maketrans(b"01", b"\0\1")


def _spread(rows: Sequence[int], width: int) -> int:
    """The rows' bits, each in a byte of its own: their binary digits, read as base 256."""
    digits = "".join([bin(mask | 1 << width)[3:] for mask in reversed(rows)])
    return int.from_bytes(digits.encode().translate(_DIGIT_VALUES), "big")


def open_in(masks: Masks) -> int:
    """The cells that two or more of the masks allow."""
    once = twice = 0
    for mask in masks:
        twice |= once & mask
        once |= mask
    return twice


def positions(mask: int) -> Iterator[int]:
    """The set bits of a mask, lowest first."""
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest
