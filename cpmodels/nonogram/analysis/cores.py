"""From assumptions that cannot all hold to a set of them with none to spare."""

from collections.abc import Iterable, Sequence

from ortools.sat.python import cp_model

from cpmodels import cpsat
from cpmodels.budget import Budget
from cpmodels.nonogram.models.formula import Literal


def run_assuming(
    cp: cp_model.CpModel,
    assumptions: Iterable[Literal],
    budget: Budget,
    parameters: cpsat.Parameters = cpsat.LEAN,
) -> cpsat.Outcome:
    """Solve with these literals true. Presolve stays off: it can put strangers in the core."""
    assumed = cp.clone()
    assumed.proto.assumptions.extend(list(assumptions))
    return cpsat.run(assumed, budget.part(workers=1), parameters)


def shrink(
    cp: cp_model.CpModel, clashing: Sequence[Literal], budget: Budget
) -> tuple[list[Literal], bool]:
    """Those of the `clashing` assumptions that are needed, and whether each is proved to be."""
    kept, minimal = list(clashing), True
    for literal in clashing:
        if literal not in kept:
            continue
        outcome = run_assuming(cp, [other for other in kept if other != literal], budget)
        if outcome.status == "infeasible":
            core = set(outcome.core)
            kept = [other for other in kept if other in core]
        elif not outcome.found:
            return kept, False  # a time-out proves nothing, so the assumption stays
    return kept, minimal
