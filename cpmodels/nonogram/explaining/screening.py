"""Trying many edits in one CP-SAT model, so that what refutes one helps to refute the rest."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence

from ortools.sat.python import cp_model

from cpmodels import cpsat
from cpmodels.budget import OUT_OF_TIME, Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.models import runs
from cpmodels.nonogram.models.cells import Cells, add_cells
from cpmodels.nonogram.models.clauses import Formula, Literal
from cpmodels.nonogram.models.encoding import check_model_size
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.puzzle import Puzzle


def those_that_work(
    puzzle: Puzzle, edited: Sequence[Line], wanted: Container[Line], budget: Budget
) -> Iterator[tuple[Line, Picture]]:
    """Edited lines that make the puzzle solvable, each with a solution.

    The caller takes each out of `wanted`, with any others that it has no more use for. The end is
    a proof that none of those still wanted works.
    """
    cp, cells, chosen = _model(puzzle, edited, budget)
    while True:
        unwanted = [~literal for literal, line in chosen.items() if line not in wanted]
        cp.proto.constraints.add().bool_and.literals.extend(unwanted)
        outcome = cpsat.run(cp, budget, cpsat.LEAN)
        if outcome.status == "infeasible":
            return
        if not outcome.found:
            raise GaveUpError(OUT_OF_TIME)
        line = next(line for literal, line in chosen.items() if outcome.values[literal])
        yield line, cells.picture(outcome.values)


def _model(
    puzzle: Puzzle, edited: Sequence[Line], budget: Budget
) -> tuple[cp_model.CpModel, Cells, dict[Literal, Line]]:
    check_model_size(puzzle, "runs")
    formula = Formula()
    cells = add_cells(formula, puzzle, budget)

    # Exactly one edit is chosen, and its line shows the new clue.
    chosen = {formula.new_literal(): line for line in edited}
    formula.add_exactly_one(list(chosen))
    own = defaultdict(list)
    for literal, line in chosen.items():
        budget.check()
        own[line.axis, line.index].append(literal)
        with formula.only_if(literal):
            runs.add_line(formula, line, cells.of_line(line))

    # Every other line shows its clue as it stands.
    for line in puzzle.lines:
        budget.check()
        formula.add_exactly_one([unchanged := formula.new_literal(), *own[line.axis, line.index]])
        with formula.only_if(unchanged):
            runs.add_line(formula, line, cells.of_line(line))
    return formula.to_cp_model(budget), cells, chosen
