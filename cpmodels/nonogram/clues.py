"""Blocks, the clues that list them, and the lines that they belong to."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise
from typing import Any, Literal, NamedTuple

from cpmodels.checks import whole_number
from cpmodels.errors import InputError
from cpmodels.limits import MAX_COLOURS
from cpmodels.nonogram.palette import EMPTY, FILLED, Palette
from cpmodels.nonogram.picture import Cell

Axis = Literal["row", "column"]


class Block(NamedTuple):
    """A run of cells of one colour. A `length` of None is unknown: one cell or more."""

    length: int | None
    colour: int = FILLED

    @property
    def shortest(self) -> int:
        """The fewest cells that the block can cover."""
        return self.length or 1


Clue = tuple[int | Block, ...]
"""As a puzzle stores it: in black and white, a block of known length is a plain integer."""


@dataclass(frozen=True, slots=True)
class Line:
    """A row or a column of `size` cells, with every block spelled out."""

    axis: Axis
    index: int
    blocks: tuple[Block, ...]
    size: int

    @property
    def cells(self) -> list[Cell]:
        """The line's cells, from the left or the top."""
        if self.axis == "row":
            return [(self.index, position) for position in range(self.size)]
        return [(position, self.index) for position in range(self.size)]

    @property
    def slack(self) -> int:
        """The cells to spare when the blocks are packed tight. Negative if they do not fit."""
        return self.size - sum(block.shortest for block in self.blocks) - sum(gaps(self.blocks))

    def __str__(self) -> str:
        return f"{self.axis} {self.index + 1}"


def gaps(blocks: Sequence[Block]) -> list[int]:
    """The empty cells needed after each block: one if the next has the same colour."""
    between = [int(block.colour == following.colour) for block, following in pairwise(blocks)]
    return [*between, 0] if blocks else []


def blocks_of_cells(cells: Iterable[int]) -> tuple[Block, ...]:
    """The blocks that a finished line shows."""
    return tuple(Block(len(list(run)), colour) for colour, run in groupby(cells) if colour != EMPTY)


@lru_cache(maxsize=4096)
def blocks_of_clue(clue: Clue) -> tuple[Block, ...]:
    """A stored clue with its plain integers spelled out."""
    return tuple(Block(block) if isinstance(block, int) else block for block in clue)


def as_clue(clue: Any, palette: Palette | None, place: str) -> Clue:
    """A checked clue, from lengths, `"?"` and `(length, colour)` pairs. `[0]` is an empty line."""
    if not isinstance(clue, list | tuple):
        if isinstance(clue, str | bytes | Mapping | Set) or not isinstance(clue, Iterable):
            raise InputError(f"{place}: expected a list of block lengths, not {clue!r:.40}")
        clue = list(clue)
    for block in clue:
        if type(block) is not int or block < 1:
            break
    else:
        return tuple(clue)
    if len(clue) == 1 and not isinstance(clue[0], bool | Iterable) and clue[0] == 0:
        return ()
    blocks = (_as_block(block, palette, f"{place}, block {n}") for n, block in enumerate(clue, 1))
    return tuple(b.length if b.length and b.colour == FILLED else b for b in blocks)


def _as_block(block: Any, palette: Palette | None, place: str) -> Block:
    is_pair = isinstance(block, list | tuple) and len(block) == 2
    length, colour = block if is_pair else (block, FILLED)
    is_unknown = length is None or (isinstance(length, str) and length == "?")
    return Block(
        None if is_unknown else whole_number(place, length, 1), _as_colour(colour, palette, place)
    )


def _as_colour(colour: Any, palette: Palette | None, place: str) -> int:
    if not isinstance(colour, str):
        last = len(palette) - 1 if palette else MAX_COLOURS
        return whole_number(f"{place}, colour", colour, FILLED, last)
    for index, candidate in enumerate(palette or ()):
        if index != EMPTY and colour and colour in (candidate.char, candidate.name):
            return index
    raise InputError(f"{place}: the palette has no colour {colour!r:.40}")
