"""A minimal set of lines and givens that cannot all be met.

Each line's clauses hold only under a guard literal, and the guards are CP-SAT's assumptions. The
core of an infeasible run is a clash, and dropping one guard at a time makes it minimal.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.models.cells import add_cells
from cpmodels.nonogram.models.clauses import Clauses
from cpmodels.nonogram.models.encoding import add_runs, check_model_size
from cpmodels.nonogram.palette import UNKNOWN
from cpmodels.nonogram.picture import Cell
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.reasoning.chains import ends_in_contradiction, follow, prune

# In CP-SAT's deterministic seconds. A puzzle that lacks some lines can be far harder than the
# whole, and the fixes, which are known by then, should not wait for ever on a smaller clash.
RUN_WORK = 5.0


class Clash(NamedTuple):
    """Lines and givens that are proved to have no solution together."""

    lines: Sequence[Line]
    givens: Sequence[Cell]
    minimal: bool


def find_clash(puzzle: Puzzle, needed: set[Line], budget: Budget) -> Clash:
    """The clash in an impossible puzzle. The `needed` lines are known to be part of every one."""
    lines: Sequence[Line] = puzzle.lines
    try:
        lines = _clash_by_line_logic(puzzle, budget) or lines
        return _shrunk(puzzle, lines, needed, budget)
    except GaveUpError:
        return Clash(lines, _givens_on(puzzle, lines), False)


def _clash_by_line_logic(puzzle: Puzzle, budget: Budget) -> list[Line]:
    """The lines that lead line logic to a contradiction, if it finds one: a head start."""
    start = Board.start(puzzle)
    moves = list(follow(start.copy(), range(len(puzzle.lines)), budget))
    if not ends_in_contradiction(moves):
        return []
    used = {link.move.line for link in prune(start, moves, set(), budget)}
    return [puzzle.lines[number] for number in sorted(used)]


def _givens_on(puzzle: Puzzle, lines: Sequence[Line]) -> list[Cell]:
    if not (givens := puzzle.givens):
        return []
    return sorted({(r, c) for line in lines for r, c in line.cells if givens[r][c] != UNKNOWN})


def _shrunk(puzzle: Puzzle, lines: Sequence[Line], needed: set[Line], budget: Budget) -> Clash:
    check_model_size(puzzle, "runs")
    from cpmodels.nonogram.reasoning.unsatisfiable_cores import shrink

    clauses = Clauses()
    cells = add_cells(clauses, replace(puzzle, givens=None), budget)
    guarded = {clauses.new_bool_var("guard"): line for line in lines}
    for guard, line in guarded.items():
        budget.check()
        with clauses.only_if(guard):
            add_runs(clauses, cells, line)
    given = {
        cells.literals[row][column][puzzle.givens[row][column]]: (row, column)
        for row, column in _givens_on(puzzle, lines)
        if puzzle.givens
    }
    cp = clauses.to_model(budget)

    # The lines go first, so that each is needed even with all the givens in place.
    sure = [guard for guard, line in guarded.items() if line in needed]
    doubted = [guard for guard, line in guarded.items() if line not in needed]
    guards, lines_minimal = shrink(cp, doubted, budget, [*sure, *given], RUN_WORK)
    literals, givens_minimal = shrink(cp, list(given), budget, [*sure, *guards], RUN_WORK)
    return Clash(
        [guarded[guard] for guard in sorted(sure + guards)],
        [given[literal] for literal in literals],
        lines_minimal and givens_minimal,
    )
