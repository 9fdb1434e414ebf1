"""Trying many edits in one CP-SAT model, so that what refutes one helps to refute the rest."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence

from cpmodels import cpsat
from cpmodels.budget import OUT_OF_TIME, Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.models.cells import Cells, add_cells
from cpmodels.nonogram.models.clauses import Clauses, Literal
from cpmodels.nonogram.models.encoding import add_runs, check_model_size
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
        cpsat.require_all(cp, unwanted)
        outcome = cpsat.run(cp, budget, cpsat.LEAN)
        if outcome.status == "infeasible":
            return
        if not outcome.found:
            raise GaveUpError(OUT_OF_TIME)
        line = next(line for literal, line in chosen.items() if outcome.values[literal])
        yield line, cells.picture(outcome.values)


def _model(
    puzzle: Puzzle, edited: Sequence[Line], budget: Budget
) -> tuple[cpsat.BareModel, Cells, dict[Literal, Line]]:
    check_model_size(puzzle, "runs")
    clauses = Clauses()
    cells = add_cells(clauses, puzzle, budget)

    # Exactly one edit is chosen, and its line shows the new clue.
    chosen = {clauses.new_bool_var("edited"): line for line in edited}
    clauses.add_exactly_one(list(chosen))
    own = defaultdict(list)
    for literal, line in chosen.items():
        budget.check()
        own[line.axis, line.index].append(literal)
        with clauses.only_if(literal):
            add_runs(clauses, cells, line)

    # Every other line shows its clue as it stands.
    for line in puzzle.lines:
        budget.check()
        clauses.add_exactly_one(
            [unchanged := clauses.new_bool_var("unchanged"), *own[line.axis, line.index]]
        )
        with clauses.only_if(unchanged):
            add_runs(clauses, cells, line)
    return clauses.to_model(budget), cells, chosen
