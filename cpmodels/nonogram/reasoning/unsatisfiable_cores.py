"""From assumptions that cannot all hold to a set of them with none to spare."""

import math
from collections.abc import Sequence

from ortools.sat.python import cp_model

from cpmodels import cpsat
from cpmodels.budget import Budget
from cpmodels.nonogram.models.clauses import Literal


def shrink(
    cp: cp_model.CpModel,
    clashing: Sequence[Literal],
    budget: Budget,
    held: Sequence[Literal] = (),
    work: float = math.inf,
) -> tuple[list[Literal], bool]:
    """Those of the `clashing` assumptions that are needed, and whether each is proved to be.

    The `held` literals are true throughout. A run gives up after `work` deterministic seconds.
    """
    kept = list(clashing)
    needed: list[Literal] = []
    while kept:
        dropped, *others = kept
        outcome = _run_assuming(cp, others, [*held, *needed], budget, work)
        if outcome.status == "infeasible":
            core = set(outcome.core)
            kept = [literal for literal in others if literal in core]
        elif outcome.found:
            needed.append(dropped)
            kept = others
        else:
            return needed + kept, False  # a time-out proves nothing, so the rest stay
    return needed, True


def _run_assuming(
    cp: cp_model.CpModel, assumed: list[Literal], held: list[Literal], budget: Budget, work: float
) -> cpsat.Outcome:
    trial = cp.clone()
    trial.proto.assumptions.extend(assumed)
    trial.proto.constraints.add().bool_and.literals.extend(held)
    # Presolve must stay off: it can put a literal in the core that was never assumed.
    return cpsat.run(trial, budget.part(workers=1), {**cpsat.LEAN, "max_deterministic_time": work})
