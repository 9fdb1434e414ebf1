"""Minimal unsatisfiable cores: lines, givens or marks that clash only when all are present.

Each line's clauses hold only under a guard literal, and the guards are CP-SAT's assumptions. An
infeasible run names a core among them, and dropping one at a time makes that minimal.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from cpmodels import cpsat
from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.models.cells import add_cells
from cpmodels.nonogram.models.clauses import Clauses, Literal
from cpmodels.nonogram.models.encoding import add_runs, check_model_size
from cpmodels.nonogram.palette import UNKNOWN
from cpmodels.nonogram.picture import Cell
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.reasoning.chains import ends_in_contradiction, follow, prune

# The most work for one run of CP-SAT. A puzzle that lacks some lines can be far harder than the
# whole, and a smaller core is not worth a long wait.
RUN_WORK = 5.0


class Core(NamedTuple):
    """Lines and givens that are proved to have no solution together."""

    lines: Sequence[Line]
    givens: Sequence[Cell]
    minimal: bool


def find_core(puzzle: Puzzle, needed: set[Line], budget: Budget) -> Core:
    """A core of an impossible puzzle. The `needed` lines are known to be part of every one."""
    lines: Sequence[Line] = puzzle.lines
    try:
        lines = _core_by_line_logic(puzzle, budget) or lines
        return _shrunk(puzzle, lines, needed, budget)
    except GaveUpError:
        return Core(lines, _givens_on(puzzle, lines), False)


def _core_by_line_logic(puzzle: Puzzle, budget: Budget) -> list[Line]:
    """The lines that lead line logic to a contradiction. Empty if it finds none."""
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


def _shrunk(puzzle: Puzzle, lines: Sequence[Line], needed: set[Line], budget: Budget) -> Core:
    check_model_size(puzzle, "runs")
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

    # Shrink the lines first, so that each one left is needed even with all the givens in place.
    sure = [guard for guard, line in guarded.items() if line in needed]
    doubted = [guard for guard, line in guarded.items() if line not in needed]
    guards, lines_minimal = shrink(cp, doubted, budget, [*sure, *given], RUN_WORK)
    literals, givens_minimal = shrink(cp, list(given), budget, [*sure, *guards], RUN_WORK)
    return Core(
        [guarded[guard] for guard in sorted(sure + guards)],
        [given[literal] for literal in literals],
        lines_minimal and givens_minimal,
    )


def shrink(
    cp: cpsat.HasProto,
    clashing: Sequence[Literal],
    budget: Budget,
    held: Sequence[Literal] = (),
    work: float = math.inf,
) -> tuple[list[Literal], bool]:
    """Those of the `clashing` assumptions that are needed, and whether each is proved to be.

    The `held` literals are true throughout. A run gives up after `work` deterministic seconds.
    """
    kept = list(clashing)
    needed: list[Literal] = []
    while kept:
        dropped, *others = kept
        trial = cpsat.BareModel(cp)
        cpsat.assume(trial, others)
        cpsat.require_all(trial, [*held, *needed])
        # Presolve must stay off: it can put a literal in the core that was never assumed.
        outcome = cpsat.run(trial, budget.part(workers=1), cpsat.LEAN, work)
        if outcome.status == "infeasible":
            core = set(outcome.core)
            kept = [literal for literal in others if literal in core]
        elif outcome.found:
            needed.append(dropped)
            kept = others
        else:
            return needed + kept, False  # a time-out proves nothing, so the rest stay
    return needed, True
