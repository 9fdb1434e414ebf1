"""From assumptions that cannot all hold to a set of them with none to spare."""

import math
from collections.abc import Sequence

from cpmodels import cpsat
from cpmodels.budget import Budget
from cpmodels.nonogram.models.clauses import Literal


def shrink(
    cp: cpsat.HasProto,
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
    cp: cpsat.HasProto, assumed: list[Literal], held: list[Literal], budget: Budget, work: float
) -> cpsat.Outcome:
    trial = cpsat.BareModel(cp)
    cpsat.assume(trial, assumed)
    cpsat.require_all(trial, held)
    # Presolve must stay off: it can put a literal in the core that was never assumed.
    return cpsat.run(trial, budget.part(workers=1), cpsat.LEAN, work)
