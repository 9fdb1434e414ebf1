"""A puzzle's `CpModel`, open to the user's own constraints."""

from collections.abc import Mapping
from functools import cached_property

from ortools.sat.python import cp_model

from cpmodels import cpsat
from cpmodels.budget import OUT_OF_TIME, Budget
from cpmodels.checks import whole_number
from cpmodels.errors import GaveUpError, InputError
from cpmodels.tetromino.candidates import find_candidates
from cpmodels.tetromino.encoding import PACKING, Encoding
from cpmodels.tetromino.puzzle import Puzzle, require_puzzle
from cpmodels.tetromino.result import Placement, Result
from cpmodels.tetromino.verdict import Findings


class Model:
    """What `build_model` returns. Add constraints to `cp`, then call `solve`."""

    def __init__(self, encoding: Encoding) -> None:
        self.puzzle: Puzzle = encoding.candidates.puzzle
        self.cp: cp_model.CpModel = encoding.cp
        self._encoding = encoding
        self._objective = _objective(self.cp)

    @cached_property
    def placements(self) -> dict[Placement, cp_model.IntVar]:
        """For each placement, the Boolean that is true when it is used."""
        numbered = enumerate(self._encoding.candidates.placements())
        return {placement: self.cp.get_bool_var_from_proto_index(i) for i, placement in numbered}

    def covering(self, row: int, column: int) -> list[cp_model.IntVar]:
        """The Booleans of the placements on a cell. Their sum is 1 if it is covered, else 0."""
        row = whole_number("row", row, 0, self.puzzle.height - 1)
        column = whole_number("column", column, 0, self.puzzle.width - 1)
        variables = self._encoding.covering(row * self.puzzle.width + column)
        return [self.cp.get_bool_var_from_proto_index(index) for index in variables]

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
        empty dictionary gives CP-SAT's defaults.
        """
        budget, findings = Budget(time_limit, workers, seed), Findings(self.puzzle)
        top = whole_number("top", top, 1)
        if _objective(self.cp) != self._objective:
            raise InputError("the objective was changed: solve `model.cp` with your own CpSolver")
        with findings.until_given_up():
            solve_and_forbid(self._encoding, self.cp.clone(), findings, top, budget, parameters)
            findings.reason = "no placement meets all the model's constraints"
        return findings.result(budget)

    def __repr__(self) -> str:
        proto = self.cp.proto
        size = f"{len(proto.variables):,} variables, {len(proto.constraints):,} constraints"
        return f"<Model of {self.puzzle!r}: {size}>"


def build_model(puzzle: Puzzle) -> Model:
    """The puzzle as a CP-SAT model. Nothing is pruned: added constraints may need any placement."""
    require_puzzle(puzzle)
    budget = Budget()
    try:
        return Model(Encoding(find_candidates(puzzle, budget), budget))
    except GaveUpError as too_large:
        raise InputError(str(too_large)) from None


def solve_and_forbid(
    encoding: Encoding,
    cp: cp_model.CpModel,
    findings: Findings,
    top: int,
    budget: Budget,
    parameters: cpsat.Parameters | None = None,
) -> None:
    """Find the best answer, forbid it in `cp`, and go on until there are `top` or no more."""
    candidates, is_tiling = encoding.candidates, findings.puzzle.cover
    if parameters is None:
        parameters = _tuned_parameters(findings.puzzle)
    for rank in range(top):
        outcome = cpsat.run(cp, budget, parameters)
        if outcome.status == "infeasible":
            return
        if outcome.found:
            chosen = encoding.chosen(outcome.values)
            findings.record(rank, candidates[chosen].placements())
            if rank == 0 and not is_tiling:
                findings.tighten(candidates.total_for(int(encoding.ceiling(outcome))))
        if outcome.status != "optimal":
            raise GaveUpError(OUT_OF_TIME)
        if rank + 1 < top:
            encoding.forbid(chosen, cp)


def _tuned_parameters(puzzle: Puzzle) -> cpsat.Parameters:
    if puzzle.cover:
        return cpsat.LEAN  # with no objective, the linear relaxation only costs time
    return {**PACKING, "cp_model_presolve": puzzle._most_pieces == 1}  # it finds the lone best


def _objective(cp: cp_model.CpModel) -> str:
    return str(cp.proto.objective) if cp.has_objective() else ""
