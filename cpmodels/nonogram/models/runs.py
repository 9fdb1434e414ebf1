"""The run model: say where each block lies, and the cells follow.

Each block has a Boolean `started[p]`, "it starts at or before position p", and `ended[p]`, "it
ends at or before p", where position p is the boundary before cell p. Every rule is a plain
clause over these, and the cells determine them all, so each picture is one solution.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from cpmodels.nonogram.board import Span, positions
from cpmodels.nonogram.clues import Block, Line, gaps
from cpmodels.nonogram.models.cells import CellLiterals
from cpmodels.nonogram.models.clauses import FALSE, TRUE, Formula, Literal
from cpmodels.nonogram.palette import EMPTY


class Run(NamedTuple):
    """The variables of one block. Both lists have a literal for each position of the line."""

    block: Block
    span: Span
    started: list[Literal]
    ended: list[Literal]


def add_line(
    formula: Formula,
    line: Line,
    cells: Sequence[CellLiterals],
    spans: Sequence[Span] | None = None,
    hope: Sequence[Span] | None = None,
) -> None:
    """The cells of the line show its clue.

    `spans` confines the blocks to where presolve has left them, and the search tries the
    placement `hope` first. Neither is needed.
    """
    if line.slack < 0:
        formula.add_clause()  # an overlong clue can never be met
        return
    spans = spans or _spans_within_slack(line)
    runs = [
        _new_run(formula, block, span, hoped, line.size)
        for block, span, hoped in zip(line.blocks, spans, hope or spans, strict=True)
    ]
    _keep_in_order(formula, runs)
    _paint_blocks(formula, runs, cells)
    _leave_the_rest_empty(formula, runs, cells)


def _keep_in_order(formula: Formula, runs: Sequence[Run]) -> None:
    """A block starts only once the one before has ended: a cell later, if they share a colour."""
    for earlier, later in pairwise(runs):
        gap = int(earlier.block.colour == later.block.colour)
        for start in positions(later.span.starts):
            formula.add_implication(later.started[start], earlier.ended[start - gap])


def _paint_blocks(formula: Formula, runs: Sequence[Run], cells: Sequence[CellLiterals]) -> None:
    """A cell has the colour of a block that has started and not yet ended."""
    for run in runs:
        for p in range(_first(run.span.starts), _last(run.span.ends)):
            if run.started[p] != run.ended[p]:
                formula.add_clause(~run.started[p], run.ended[p], cells[p][run.block.colour])


def _leave_the_rest_empty(
    formula: Formula, runs: Sequence[Run], cells: Sequence[CellLiterals]
) -> None:
    """A cell is empty if one block has ended and the next has not started."""
    size = len(cells)
    behind = [(0, [TRUE] * size)] + [(_first(run.span.ends), run.ended) for run in runs]
    ahead = [(_last(run.span.starts), run.started) for run in runs] + [(size, [FALSE] * size)]
    for (first, ended), (stop, started) in zip(behind, ahead, strict=True):
        for p in range(first, stop):
            formula.add_clause(~ended[p], started[p], cells[p][EMPTY])


def _new_run(formula: Formula, block: Block, span: Span, hoped: Span, size: int) -> Run:
    """A block ends its length after it starts, or at least a cell after if that is unknown."""
    started = _at_or_before(formula, span.starts, _last(hoped.starts), size)
    if block.length:
        return Run(block, span, started, [FALSE] * block.length + started[: -block.length])
    ended = _at_or_before(formula, span.ends, _last(hoped.ends), size)
    for end in positions(span.ends):
        formula.add_implication(ended[end], started[end - 1])
    return Run(block, span, started, ended)


def _at_or_before(formula: Formula, choices: int, hoped: int, size: int) -> list[Literal]:
    """For each position p, "the choice is p or less". Once that is true, it stays true."""
    literals: list[Literal] = []
    current, last = FALSE, _last(choices)
    for choice in positions(choices):
        literals += [current] * (choice - len(literals))
        earlier, current = current, TRUE if choice == last else formula.new_literal(hoped <= choice)
        formula.add_implication(earlier, current)
    return literals + [TRUE] * (size + 1 - len(literals))


def _spans_within_slack(line: Line) -> list[Span]:
    """Each block lies where the tightest packing puts it, or up to the line's slack later."""
    spans, places = [], (2 << line.slack) - 1
    for block, gap in zip(line.blocks, gaps(line.blocks), strict=True):
        spans.append(Span(places, places << block.shortest))
        places <<= block.shortest + gap
    return spans


def _first(places: int) -> int:
    return (places & -places).bit_length() - 1


def _last(places: int) -> int:
    return places.bit_length() - 1
