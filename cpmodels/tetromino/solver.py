"""CP-SAT as one call runs it: within a budget, under the user's parameters or our tuned ones."""

import math
from dataclasses import dataclass

from cpmodels import cpsat
from cpmodels.budget import OUT_OF_TIME, Budget
from cpmodels.errors import GaveUpError
from cpmodels.tetromino.model import Placements, add_puzzle
from cpmodels.tetromino.stand_in import CpModel

PACKING: cpsat.Parameters = {
    **cpsat.LEAN,
    "linearization_level": 2,
    "add_lp_constraints_lazily": False,
    "root_lp_iterations": 100_000,
}
"""The linear relaxation does all the proving, and only at level 2 do the overlap rules enter it.

Solving it whole before any branching lets cuts lower the bound of a dense packing in seconds.
"""
TILING: cpsat.Parameters = {"linearization_level": 0}
"""With no objective to bound, the linear relaxation only costs time."""
LONE_PIECE: cpsat.Parameters = {"cp_model_presolve": True}
"""Given every placement of one piece, CP-SAT's presolve finds the best."""

PARAMETERS = dict(PACKING)
"""The tuned parameters, for users to build on: `PARAMETERS | {"log_search_progress": True}`."""


@dataclass(frozen=True)
class Solver:
    """The budget and the parameters that all the runs of one call share."""

    budget: Budget
    users_parameters: cpsat.Parameters | None

    def build(self, placements: Placements) -> CpModel:
        """The model on these placements."""
        with self.budget.stage("building"):
            add_puzzle(cp := CpModel(self.budget), placements)
        return cp

    def parameters(self, tuning: cpsat.Parameters) -> cpsat.Parameters:
        """The parameters for a run. `tuning` changes only those that the user has left as ours."""
        given = PACKING if self.users_parameters is None else self.users_parameters
        changes = {name: tuning[name] for name in tuning if given.get(name) == PACKING[name]}
        return {**given, **changes}

    def run(
        self, cp: cpsat.HasProto, tuning: cpsat.Parameters = PACKING, work: float = math.inf
    ) -> cpsat.Outcome:
        """Solve a model, for at most `work` deterministic seconds."""
        return cpsat.run(cp, self.budget, self.parameters(tuning), work)

    def used_up(self, work: float, outcome: cpsat.Outcome) -> bool:
        """Whether a run ended for want of work. A limit of the user's would end it much sooner."""
        is_unproved = outcome.status in ("feasible", "unknown")
        return is_unproved and (self.users_parameters is None or outcome.work > work / 2)

    def stopped(self) -> GaveUpError:
        """Why a run ended with no proof. With our own parameters, only the clock can end one."""
        is_time = self.users_parameters is None or self.budget.expired
        return GaveUpError(OUT_OF_TIME if is_time else cpsat.STOPPED)
