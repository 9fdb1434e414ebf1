"""Blocks, the clues that list them, and the lines that they belong to."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import chain, groupby, pairwise
from typing import Any, Literal, NamedTuple

from cpmodels.errors import InputError, whole_number
from cpmodels.limits import MAX_COLOURS
from cpmodels.nonogram.palette import EMPTY, FILLED, Palette
from cpmodels.nonogram.picture import Cell, Picture, lines_of, octets_of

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
    slack: int = field(init=False, repr=False, compare=False)
    """The cells to spare when the blocks are packed tight. Negative if they do not fit."""

    def __post_init__(self) -> None:
        slack, previous = self.size, EMPTY
        for length, colour in self.blocks:
            slack -= (length or 1) + (colour == previous)
            previous = colour
        object.__setattr__(self, "slack", slack)

    @property
    def cells(self) -> list[Cell]:
        """The line's cells, from the left or the top."""
        if self.axis == "row":
            return [(self.index, position) for position in range(self.size)]
        return [(position, self.index) for position in range(self.size)]

    def __str__(self) -> str:
        return f"{self.axis} {self.index + 1}"


def gaps(blocks: Sequence[Block]) -> list[int]:
    """The empty cells needed after each block: one if the next has the same colour."""
    between = [int(block.colour == following.colour) for block, following in pairwise(blocks)]
    return [*between, 0] if blocks else []


def blocks_of_cells(cells: Iterable[int]) -> tuple[Block, ...]:
    """The blocks that a finished line shows."""
    return tuple(Block(len(list(run)), colour) for colour, run in groupby(cells) if colour != EMPTY)


def clues_of_picture(picture: Picture) -> tuple[tuple[Clue, ...], tuple[Clue, ...]]:
    """The row clues and the column clues of a finished picture."""
    cells = octets_of(picture)
    clues: list[Clue]
    if len(picture.palette) == 2:  # with a space for each empty cell, the blocks are words
        lines = lines_of(cells.replace(b"\0", b" "), picture.width)
        clues = [tuple(map(len, line.split())) for line in lines]
    else:
        inks = range(FILLED, len(picture.palette))
        runs = re.compile(b"|".join(b"\\x%02x++" % ink for ink in inks))
        block = cache(lambda run: Block(len(run), run[0]))
        clues = [tuple(map(block, runs.findall(line))) for line in lines_of(cells, picture.width)]
    return tuple(clues[: picture.height]), tuple(clues[picture.height :])


def blocks_of_clue(clue: Clue) -> tuple[Block, ...]:
    """A stored clue with its plain integers spelled out."""
    return tuple(map(_spelled_out, clue))


def clue_of_blocks(blocks: Iterable[Block]) -> Clue:
    """The clue as a puzzle keeps it, with a bare length for each plain block."""
    return tuple(b.length if b.length and b.colour == FILLED else b for b in blocks)


@lru_cache(maxsize=4096)  # looking a block up is several times quicker than making one
def _spelled_out(block: int | Block) -> Block:
    return Block(block) if isinstance(block, int) else block


def as_clues(clues: list[Any], palette: Palette | None, axis: Axis) -> tuple[Clue, ...]:
    """The checked clues of the rows or of the columns."""
    if set(map(type, clues)) <= {list, tuple}:  # the common case is checked in bulk
        blocks = list(chain.from_iterable(clues))
        if set(map(type, blocks)) <= {int} and min(blocks, default=1) > 0:
            return tuple(map(tuple, clues))
        if palette and len(palette) > 2 and _are_whole_blocks(blocks, len(palette)):
            return tuple(map(tuple, clues))
    return tuple(_as_clue(clue, palette, f"{axis} {n}") for n, clue in enumerate(clues, 1))


def _are_whole_blocks(blocks: list[Any], colours: int) -> bool:
    if set(map(type, blocks)) != {Block} or set(map(type, chain.from_iterable(blocks))) != {int}:
        return False
    return all(length > 0 and FILLED <= colour < colours for length, colour in set(blocks))


def _as_clue(clue: Any, palette: Palette | None, place: str) -> Clue:
    """A checked clue, from lengths, `"?"` and `(length, colour)` pairs. `[0]` is an empty line."""
    if not isinstance(clue, list | tuple):
        if isinstance(clue, str | bytes | Mapping | Set) or not isinstance(clue, Iterable):
            raise InputError(f"{place}: expected a list of block lengths, not {clue!r:.40}")
        clue = list(clue)
    if len(clue) == 1 and not isinstance(clue[0], bool | Iterable) and clue[0] == 0:
        return ()
    blocks = (_as_block(block, palette, f"{place}, block {n}") for n, block in enumerate(clue, 1))
    return clue_of_blocks(blocks)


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
