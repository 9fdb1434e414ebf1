"""The run model: say where each block lies, and the cells follow.

Each block has a Boolean `started[p]`, "it starts at or before position p", and `ended[p]`, "it
ends at or before p", where position p is the boundary before cell p. This is the order encoding
of the block's start. Every rule is a plain clause over these, and the cells determine them all.

`cells.has[p][colour]` is the literal "cell p has that colour". In black and white it is just
`cells[p]` for colour 1, and `~cells[p]` for colour 0, which is empty.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel

    from cpmodels.nonogram.clues import Block, Line
    from cpmodels.nonogram.models.cells import BoolVar, LineCells


class Places(NamedTuple):
    """The positions at which a block may start, and those at which it may end, in order."""

    starts: Sequence[int]
    ends: Sequence[int]


class Run(NamedTuple):
    """The variables of one block. Both lists have a literal for each position of the line."""

    colour: int
    places: Places
    started: list[BoolVar]
    ended: list[BoolVar]


def add_line(
    cp: CpModel, line: Line, cells: LineCells, places: Sequence[Places] | None = None
) -> list[Run]:
    """The cells of the line show its clue. Presolve may have narrowed the blocks' `places`."""
    runs = [
        new_run(cp, f"{line}, block {number + 1}", line.blocks[number], allowed, line.size)
        for number, allowed in enumerate(places or places_within_slack(line))
    ]
    keep_in_order(cp, runs)
    paint_blocks(cp, runs, cells)
    leave_the_rest_empty(cp, runs, cells, line.size)
    return runs


def keep_in_order(cp: CpModel, runs: Sequence[Run]) -> None:
    """A block starts only once the one before has ended: a cell later, if they share a colour."""
    for earlier, later in pairwise(runs):
        gap = int(earlier.colour == later.colour)
        for start in later.places.starts:
            cp.add_implication(later.started[start], earlier.ended[start - gap])


def paint_blocks(cp: CpModel, runs: Sequence[Run], cells: LineCells) -> None:
    """A cell has the colour of a block that has started and not yet ended."""
    for colour, places, started, ended in runs:
        for p in range(places.starts[0], places.ends[-1]):
            cp.add_bool_or([~started[p], ended[p], cells.has[p][colour]])


def leave_the_rest_empty(cp: CpModel, runs: Sequence[Run], cells: LineCells, size: int) -> None:
    """A cell is empty if one block has ended and the next has not started."""
    always, never = [cp.new_constant(1)] * size, [cp.new_constant(0)] * size
    behind = [(0, always), *((run.places.ends[0], run.ended) for run in runs)]
    ahead = [*((run.places.starts[-1], run.started) for run in runs), (size, never)]
    for (first, ended), (stop, started) in zip(behind, ahead, strict=True):
        for p in range(first, stop):
            cp.add_bool_or([~ended[p], started[p], cells.has[p][0]])


def new_run(cp: CpModel, name: str, block: Block, places: Places, size: int) -> Run:
    """A block ends its length after it starts, or at least a cell after if that is unknown."""
    started = at_or_before(cp, f"{name} starts by", places.starts, size)
    if block.length:
        ended = [cp.new_constant(0)] * block.length + started[: -block.length]
    else:
        ended = at_or_before(cp, f"{name} ends by", places.ends, size)
        for end in places.ends:
            cp.add_implication(ended[end], started[end - 1])
    return Run(block.colour, places, started, ended)


def at_or_before(cp: CpModel, name: str, choices: Sequence[int], size: int) -> list[BoolVar]:
    """For each position p, "the choice is p or less". Once that is true, it stays true."""
    steps = [cp.new_bool_var(f"{name} {choice}") for choice in choices[:-1]]
    for earlier, later in pairwise(steps):
        cp.add_implication(earlier, later)
    literals: list[BoolVar] = [cp.new_constant(0)] * choices[0]
    for step, following in zip(steps, choices[1:], strict=True):
        literals += [step] * (following - len(literals))
    return literals + [cp.new_constant(1)] * (size + 1 - len(literals))


def places_within_slack(line: Line) -> list[Places]:
    """Each block lies where the tightest packing puts it, or up to the line's slack later."""
    places, end, previous = [], 0, None
    for block in line.blocks:
        start = end + (block.colour == previous)
        end, previous = start + block.shortest, block.colour
        leeway = line.slack + 1
        places.append(Places(range(start, start + leeway), range(end, end + leeway)))
    return places
