"""A puzzle's `CpModel`, open to the user's own constraints."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from ortools.sat.python.cp_model import CpModel, IntVar

from cpmodels import cpsat
from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError, InputError, whole_number
from cpmodels.tetromino import stand_in
from cpmodels.tetromino.candidates import Candidates, find_candidates
from cpmodels.tetromino.model import add_puzzle
from cpmodels.tetromino.puzzle import Puzzle, require_puzzle
from cpmodels.tetromino.result import Result
from cpmodels.tetromino.search import solve_whole
from cpmodels.tetromino.shapes import Placement
from cpmodels.tetromino.solver import Solver
from cpmodels.tetromino.verdict import BestAnswers


def build_model(puzzle: Puzzle) -> "Model":
    """The puzzle as a CP-SAT model. Nothing is pruned: added constraints may need any placement."""
    require_puzzle(puzzle)
    cp, budget = CpModel(), Budget()
    try:
        candidates = find_candidates(puzzle, budget)
    except GaveUpError as too_large:
        raise InputError(str(too_large)) from None
    add_puzzle(stand_in.CpModel(budget, cp), candidates)
    cpsat.name_variables(cp, _names(candidates))
    return Model(cp, candidates)


def _names(candidates: Candidates) -> Iterator[str]:
    """A name for each placement: `I0_at_2_1` is shape 0, an I, with its corner at (2, 1)."""
    puzzle, quotas = candidates.puzzle, candidates.inventory.quotas
    places = [f"{top}_{left}" for top in range(puzzle.height) for left in range(puzzle.width)]
    shapes = (numbered for quota in quotas for numbered in enumerate(quota.shapes))
    for number, (turn, shape) in enumerate(shapes):
        stem, (_, indent) = f"{shape.name}{turn}_at_", shape.cells[0]
        corners = candidates.cells[candidates.shape == number, 0] - indent
        yield from [stem + places[corner] for corner in corners.tolist()]


class Model:
    """What `build_model` returns. Add constraints to `cp`, then call `solve`."""

    def __init__(self, cp: CpModel, candidates: Candidates) -> None:
        self.puzzle, self.cp = candidates.puzzle, cp
        self._candidates, self._objective = candidates, cpsat.objective_text(cp)

    @cached_property
    def placements(self) -> dict[Placement, IntVar]:
        """For each placement, the Boolean that is true when it is used."""
        numbered = enumerate(self._candidates.placements())
        return {placement: self.cp.get_bool_var_from_proto_index(i) for i, placement in numbered}

    def covering(self, row: int, column: int) -> list[IntVar]:
        """The Booleans of the placements on a cell. Their sum is 1 if it is covered, else 0."""
        row = whole_number("row", row, 0, self.puzzle.height - 1)
        column = whole_number("column", column, 0, self.puzzle.width - 1)
        on_cell = self._candidates.on(row * self.puzzle.width + column)
        return [self.cp.get_bool_var_from_proto_index(index) for index in on_cell]

    def solve(
        self,
        *,
        top: int = 1,
        time_limit: float | None = None,
        workers: int = 1,
        seed: int = 0,
        parameters: Mapping[str, object] | None = None,
    ) -> Result:
        """Solve the model as it stands, added constraints included. It is left unchanged.

        `parameters` are fields of CP-SAT's `SatParameters`. They replace our tuned ones, so an
        empty dictionary gives CP-SAT's defaults, and `PARAMETERS | {...}` changes just some.
        """
        budget = Budget(time_limit, workers, seed)
        best = BestAnswers(self.puzzle, whole_number("top", top, 1))
        cpsat.check_parameters(parameters)
        if cpsat.objective_text(self.cp) != self._objective:
            raise InputError("the objective was changed: solve `model.cp` with your own CpSolver")
        with best.until_given_up():
            copy = stand_in.CpModel(budget, cpsat.BareModel(self.cp))
            solve_whole(copy, self._candidates, best, Solver(budget, parameters))
            best.reason = "no placement meets all the model's constraints"
        return replace(best.result(budget), _assignment=cpsat.Assignment(self.cp, best.values))

    def __repr__(self) -> str:
        variables, constraints = cpsat.size(self.cp)
        return f"<Model of {self.puzzle!r}: {variables:,} variables, {constraints:,} constraints>"
