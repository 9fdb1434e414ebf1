"""CP-SAT's parameters, as tuned for placing pieces."""

from cpmodels import cpsat
from cpmodels.budget import OUT_OF_TIME, Budget
from cpmodels.errors import GaveUpError

PACKING: cpsat.Parameters = {**cpsat.LEAN, "linearization_level": 2}
"""Only at level 2 do the overlap rules enter the linear relaxation, which does all the proving."""

PARAMETERS = dict(PACKING)
"""The tuned parameters, for users to build on: `PARAMETERS | {"log_search_progress": True}`."""

TILING: cpsat.Parameters = {"linearization_level": 0}
"""With no objective to bound, the linear relaxation only costs time."""
LONE_PIECE: cpsat.Parameters = {"cp_model_presolve": True}
"""Given every placement of one piece, CP-SAT's presolve finds the best."""


def adapted(parameters: cpsat.Parameters | None, changes: cpsat.Parameters) -> cpsat.Parameters:
    """The user's parameters or ours, with changes to those that still have their tuned value."""
    given = PACKING if parameters is None else parameters
    return {
        **given,
        **{name: changes[name] for name in changes if given.get(name) == PACKING[name]},
    }


def stopped(budget: Budget, parameters: cpsat.Parameters | None) -> GaveUpError:
    """Why a run ended with no proof. With our own parameters, only the clock can end one."""
    return GaveUpError(OUT_OF_TIME if parameters is None or budget.expired else cpsat.STOPPED)
