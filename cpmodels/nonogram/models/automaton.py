"""The automaton model: a line is a word, and its clue is an automaton that must accept it.

For the clue `2 1`, with `.` for an empty cell and `#` for a filled one:

    (0) -#-> (1) -#-> (2) -.-> (3) -#-> [4] -.-> [5]        states 0, 3 and 5 loop on `.`
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from cpmodels.nonogram.clues import Block, Line
from cpmodels.nonogram.palette import EMPTY

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, IntVar


class Automaton(NamedTuple):
    """The arguments of `CpModel.add_automaton`. A transition is (state, colour, next state)."""

    start: int
    accepting: list[int]
    transitions: list[tuple[int, int, int]]


def add_line(cp: CpModel, line: Line, cells: Sequence[IntVar]) -> None:
    """The cells of the line spell a word that its clue accepts."""
    cp.add_automaton(cells, *automaton_of(line.blocks))


def automaton_of(blocks: Sequence[Block]) -> Automaton:
    """The deterministic automaton that accepts just the lines which show these blocks."""
    transitions = [(0, EMPTY, 0)]
    resting = 0  # the state among the empty cells after the blocks so far
    previous = EMPTY
    for block in blocks:
        first, last = resting + 1, resting + block.shortest

        # A block starts after an empty cell, or straight after a block of another colour.
        transitions.append((resting, block.colour, first))
        if previous not in (EMPTY, block.colour):
            transitions.append((resting - 1, block.colour, first))

        # It goes on for its length, or for as long as it likes if that is unknown.
        transitions += [(state, block.colour, state + 1) for state in range(first, last)]
        if block.length is None:
            transitions.append((last, block.colour, last))

        # Any number of empty cells may follow.
        resting, previous = last + 1, block.colour
        transitions += [(last, EMPTY, resting), (resting, EMPTY, resting)]

    # The line may end on the last block, or among the empty cells after it.
    return Automaton(0, [resting - 1, resting] if blocks else [0], transitions)
