"""The search under `cover`. Every tiling has the same total, so any will do, and none is pruned."""

from collections.abc import Sequence

import numpy as np
from ortools.sat.python import cp_model

from cpmodels import cpsat
from cpmodels.budget import OUT_OF_TIME, Budget
from cpmodels.errors import GaveUpError
from cpmodels.tetromino.candidates import Candidates
from cpmodels.tetromino.encoding import Encoding
from cpmodels.tetromino.presolve.greedy import first_fit
from cpmodels.tetromino.verdict import Findings

SWEEP_EFFORT = 1.0
SWEEP_EFFORT_PER_PLACEMENT = 2e-5  # a sweep that goes well takes time in step with the grid


def find_tilings(candidates: Candidates, findings: Findings, top: int, budget: Budget) -> None:
    """Record `top` tilings, or all there are."""
    order = np.argsort(candidates.cells[:, 0], kind="stable")
    by_luck = first_fit(candidates, order, budget)
    if by_luck is not None:
        findings.record(0, candidates[by_luck].placements())
    encoding = Encoding(candidates[order if by_luck is None or top > 1 else by_luck], budget)
    seen = {frozenset(answer.placements) for answer in findings.answers}

    def collect(values: Sequence[int]) -> bool:
        placements = frozenset(encoding.candidates[encoding.chosen(values)].placements())
        if placements not in seen:
            seen.add(placements)
            findings.record(len(findings.answers), placements)
        return len(seen) < top

    # Sweeping the grid in reading order tiles large, easy grids. Where it gets stuck, CP-SAT's
    # own choice of what to try next is better.
    strategy = encoding.cp.proto.search_strategy.add()
    strategy.variables.extend(range(len(encoding.candidates)))
    strategy.domain_reduction_strategy = cp_model.SELECT_MAX_VALUE
    effort = SWEEP_EFFORT + SWEEP_EFFORT_PER_PLACEMENT * len(encoding.candidates)
    sweep = {"search_branching": cp_model.FIXED_SEARCH, "max_deterministic_time": effort}
    for parameters in ({**cpsat.LEAN, **sweep}, cpsat.LEAN):
        if cpsat.enumerate_solutions(encoding.cp, budget, collect, parameters) or len(seen) == top:
            return
        encoding.cp.proto.search_strategy.clear()
    raise GaveUpError(OUT_OF_TIME)
