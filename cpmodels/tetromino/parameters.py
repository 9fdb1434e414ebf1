"""CP-SAT's parameters, as tuned for placing pieces."""

from cpmodels import cpsat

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
