"""A puzzle's `CpModel`, open to the user's own constraints."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cpmodels import cpsat
from cpmodels.budget import OUT_OF_TIME, Budget
from cpmodels.errors import GaveUpError, InputError, one_of, whole_number
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.findings import Findings
from cpmodels.nonogram.models import MODEL_NAMES, ModelName
from cpmodels.nonogram.models.cells import Cells
from cpmodels.nonogram.models.encoding import encode_as_objects
from cpmodels.nonogram.models.search import solve_and_forbid
from cpmodels.nonogram.puzzle import Puzzle, require_puzzle
from cpmodels.nonogram.result import Result

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, IntVar


@dataclass(frozen=True, repr=False, eq=False)
class Model:
    """What `build_model` returns. Add constraints to `cp`, then call `solve`."""

    puzzle: Puzzle
    cp: CpModel
    cells: list[list[IntVar]]
    """`cells[row][column]` is the cell's colour: a Boolean in a black-and-white puzzle."""
    _literals: Cells

    def solve(
        self,
        *,
        max_solutions: int = 2,
        time_limit: float | None = None,
        workers: int = 1,
        seed: int = 0,
        parameters: Mapping[str, object] | None = None,
    ) -> Result:
        """Solve the model as it stands, added constraints included. It is left unchanged.

        `parameters` are fields of CP-SAT's `SatParameters`. They replace our tuned ones, so an
        empty dictionary gives CP-SAT's defaults.
        """
        budget = Budget(time_limit, workers, seed)
        findings = Findings(self.puzzle, whole_number("max_solutions", max_solutions, 1))
        chosen = cpsat.LEAN if parameters is None else parameters
        cp = cpsat.BareModel(self.cp)
        if not solve_and_forbid(cp, self._literals, findings, budget, chosen):
            findings.reason = OUT_OF_TIME if budget.expired else "CP-SAT stopped at a limit"
            findings.deduced = None if findings.solutions else Board.start(self.puzzle).picture()
        if findings.status == "impossible":
            findings.reason = "no picture meets all the model's constraints"
        return findings.result(budget)

    def __repr__(self) -> str:
        variables, constraints = cpsat.size(self.cp)
        return f"<Model of {self.puzzle!r}: {variables:,} variables, {constraints:,} constraints>"


def build_model(puzzle: Puzzle, model: ModelName = "runs") -> Model:
    """The whole puzzle as a CP-SAT model, `"runs"` or `"automaton"`, with nothing presolved."""
    require_puzzle(puzzle)
    one_of("model", model, MODEL_NAMES)
    try:
        cp, literals, variables = encode_as_objects(puzzle, model, Budget())
    except GaveUpError as too_large:
        raise InputError(str(too_large)) from None
    return Model(puzzle, cp, variables.colours, literals)
