"""Names of cells, lines, colours and clues, for messages. They count from 1."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby

from cpmodels.limits import MAX_COLOURS
from cpmodels.nonogram.board import positions
from cpmodels.nonogram.clues import Block, Line
from cpmodels.nonogram.palette import EMPTY, Colour, Palette, default_palette
from cpmodels.text import printable

MOST_LISTED = 6  # a longer list of cells is better seen in the picture than read
SAME_COLOUR = 70  # distance in RGB, chosen so that pure red is called red and brown is not


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    """`a`, `a and b`, `a, b and c`."""
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else items[0]


def capitalised(sentence: str) -> str:
    """The sentence with a capital first letter, and the rest as it is."""
    return sentence[:1].upper() + sentence[1:]


def cell_name(row: int, column: int) -> str:
    """`row 4, column 7`."""
    return f"row {row + 1}, column {column + 1}"


def cell_names(cells: Sequence[tuple[int, int]]) -> str:
    """`row 1, column 2; row 4, column 7`, cut short if there are many."""
    names = [cell_name(*cell) for cell in cells[:MOST_LISTED]]
    rest = len(cells) - len(names)
    return "; ".join([*names, f"and {rest:,} more"] if rest else names)


def numbered(noun: str, indices: Sequence[int]) -> str:
    """`row 4`, `columns 1, 2 and 5 to 9`, from indices in rising order."""
    parts = []
    for _, group in groupby(enumerate(indices), lambda pair: pair[1] - pair[0]):
        run = [str(index + 1) for _, index in group]
        parts += run if len(run) < 3 else [f"{run[0]} to {run[-1]}"]
    return f"{noun}{'s' if len(indices) > 1 else ''} {listed(parts)}"


def line_names(lines: Iterable[Line]) -> str:
    """`rows 1 and 4, and column 2`."""
    named = sorted((line.axis, line.index) for line in lines)
    groups = [
        numbered(axis, indices)
        for axis in ("row", "column")
        if (indices := [index for own, index in named if own == axis])
    ]
    return (", and " if len(named) > 2 else " and ").join(groups)


def places(line: Line, cells: int) -> str:
    """The cells of a line in a bit mask, named by the lines that cross there."""
    return numbered("column" if line.axis == "row" else "row", list(positions(cells)))


def places_are(line: Line, cells: int, state: str) -> str:
    """`column 4 is empty`, `rows 2 and 3 are red`."""
    return f"{places(line, cells)} {'is' if cells.bit_count() == 1 else 'are'} {state}"


def colour_name(palette: Palette, colour: int) -> str:
    """`empty`, `filled`, `red`, or the colour's character if it has no name."""
    if colour == EMPTY:
        return "empty"
    if len(palette) == 2:
        return "filled"
    return _colour_names(palette)[colour]


@lru_cache(maxsize=16)
def _colour_names(palette: Palette) -> list[str]:
    """A name for each colour. An unnamed one is called by its look, unless two look alike."""
    names = [printable(colour.name) or _everyday_name(colour) for colour in palette]
    return [
        name if name and names.count(name) == 1 else f"'{colour.char}'"
        for name, colour in zip(names, palette, strict=True)
    ]


def _everyday_name(colour: Colour) -> str:
    distance, name = min(
        (math.dist(bytes.fromhex(colour.rgb[1:]), bytes.fromhex(known.rgb[1:])), known.name)
        for known in default_palette(MAX_COLOURS)
        if known.name
    )
    return name if distance <= SAME_COLOUR else ""


def block_name(palette: Palette, block: Block) -> str:
    """`7`, `red 7`, or `?` for an unknown length."""
    length = str(block.length or "?")
    return length if len(palette) == 2 else f"{colour_name(palette, block.colour)} {length}"


def clue_name(palette: Palette, blocks: Sequence[Block]) -> str:
    """`2 5`, `red 2, blue 5`, or `0` for a line with no blocks."""
    separator = " " if len(palette) == 2 else ", "
    return separator.join(block_name(palette, block) for block in blocks) or "0"


def ordinal(number: int) -> str:
    """`1st`, `2nd`, `11th`."""
    endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"
