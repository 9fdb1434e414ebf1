"""Changing a number that was read, on the user's word."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, get_args

from cpmodels.errors import one_of, whole_number
from cpmodels.nonogram.clues import Axis, Line, blocks_of_clue, clue_of_blocks
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.scanning.numbers import Number


def amended(
    puzzle: Puzzle, numbers: Sequence[Number], axis: Axis, index: int, position: int, value: Any
) -> tuple[Puzzle, tuple[Number, ...]]:
    """The puzzle and the page's numbers, with `value` at this position of a clue."""
    one_of("axis", axis, get_args(Axis))
    count, first = (puzzle.height, 0) if axis == "row" else (puzzle.width, puzzle.height)
    place = first + whole_number("index", index, 0, count - 1)
    line = puzzle.lines[place]
    position = whole_number("position", position, 0, len(line.blocks))

    values = value if isinstance(value, list) else [] if value == 0 else [value]
    if position < len(line.blocks):  # a bare length keeps the colour that was read
        colour = line.blocks[position].colour
        values = [new if isinstance(new, tuple | list) else (new, colour) for new in values]
    clues: list[Any] = [*puzzle.rows, *puzzle.columns]
    clues[place] = [*line.blocks[:position], *values, *line.blocks[position + 1 :]]
    puzzle = replace(
        puzzle, rows=tuple(clues[: puzzle.height]), columns=tuple(clues[puzzle.height :])
    )

    own = [number for number in numbers if (number.axis, number.index) == (axis, index)]
    changed = _renumbered(own, line, puzzle.lines[place], position)
    every = [number for number in numbers if number not in own] + changed
    return puzzle, tuple(sorted(every, key=lambda n: (n.axis != "row", n.index, n.position)))


def _renumbered(numbers: list[Number], old: Line, new: Line, position: int) -> list[Number]:
    """A line's numbers, once its block at `position` has given way to those of the `new` line."""
    if position == len(old.blocks):
        # Nothing was read there, so the label goes just outside the grid.
        centre = (old.index + 0.5, -0.2) if old.axis == "row" else (-0.2, old.index + 0.5)
        added = clue_of_blocks(new.blocks[position:])
        kept = [number for number in numbers if number.position < position]
        return [*kept, Number(old.axis, old.index, position, (), added, (), False, centre)]
    growth, changed = len(new.blocks) - len(old.blocks), []
    for number in numbers:
        start, end = number.position, number.position + len(blocks_of_clue(number.value))
        if start <= position < end:
            value = clue_of_blocks(new.blocks[start : end + growth])
            number = replace(number, value=value, others=(), is_doubtful=False)
        elif start > position:
            number = replace(number, position=start + growth)
        changed.append(number)
    return changed
