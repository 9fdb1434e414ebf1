"""Trying many edits in one CP-SAT model, so that what refutes one helps to refute the rest."""

from collections.abc import Sequence

from cpmodels import cpsat
from cpmodels.budget import OUT_OF_TIME, Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.analysis.explaining.edits import Edit
from cpmodels.nonogram.models import runs
from cpmodels.nonogram.models.cells import add_cells
from cpmodels.nonogram.models.encoding import check_model_size
from cpmodels.nonogram.models.formula import Formula
from cpmodels.nonogram.puzzle import Puzzle


def one_that_works(puzzle: Puzzle, edits: Sequence[Edit], budget: Budget) -> Edit | None:
    """One of the edits that makes the puzzle solvable. None is a proof that none does."""
    check_model_size(puzzle, "runs")
    formula = Formula()
    cells = add_cells(formula, puzzle, budget)

    # Exactly one edit is chosen, and its line shows the new clue.
    chosen = {formula.new_literal(): edit for edit in edits}
    formula.add_exactly_one(list(chosen))
    for literal, edit in chosen.items():
        budget.check()
        with formula.only_if(literal):
            runs.add_line(formula, edit.line, cells.of_line(edit.line))

    # Every other line shows its clue as it stands.
    for line in puzzle.lines:
        budget.check()
        own = [
            x for x, e in chosen.items() if (e.line.axis, e.line.index) == (line.axis, line.index)
        ]
        formula.add_clause(unchanged := formula.new_literal(), *own)
        with formula.only_if(unchanged):
            runs.add_line(formula, line, cells.of_line(line))

    outcome = cpsat.run(formula.to_cp_model(budget), budget, cpsat.LEAN)
    if outcome.status == "unknown":
        raise GaveUpError(OUT_OF_TIME)
    return next((edit for x, edit in chosen.items() if outcome.found and outcome.values[x]), None)
