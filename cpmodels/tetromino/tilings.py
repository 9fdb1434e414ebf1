"""The search for tilings. All have the same total, so any will do, and one run can list them."""

import math
from collections.abc import Sequence

import numpy as np

from cpmodels import cpsat
from cpmodels.tetromino.candidates import NO_CELL, Candidates, Indices
from cpmodels.tetromino.presolve.greedy import first_fit
from cpmodels.tetromino.solver import TILING, Solver
from cpmodels.tetromino.verdict import BestAnswers

SWEEP_WORK = 1.0  # before CP-SAT may branch in its own way
SWEEP_WORK_PER_PLACEMENT = 2e-5  # a sweep that goes well takes time in proportion to the grid


def find_tilings(candidates: Candidates, best: BestAnswers, solver: Solver) -> None:
    """Record the tilings that are wanted. If a greedy one is enough, CP-SAT only confirms it."""
    with solver.budget.stage("presolve"):
        greedy = first_fit(candidates, _sweep_order(candidates), solver.budget)
    if greedy is not None:
        best.record(0, candidates[greedy].placements())
    kept = candidates if greedy is None or best.top > 1 else candidates[greedy]
    list_tilings(solver.build(kept), kept, best, solver)


def list_tilings(
    cp: cpsat.HasProto, candidates: Candidates, best: BestAnswers, solver: Solver
) -> None:
    """Enumerate by a sweep of the grid. If that finds none soon, CP-SAT branches in its own way."""
    seen = {frozenset(answer.placements) for answer in best.answers}

    def collect(values: Sequence[int]) -> bool:
        placements = frozenset(candidates[np.flatnonzero(values)].placements())
        if placements not in seen:
            seen.add(placements)
            best.record(len(best.answers), placements, values)
        return len(seen) < best.top

    def finishes(model: cpsat.HasProto, search: cpsat.Parameters, work: float = math.inf) -> bool:
        listed_all = cpsat.enumerate_solutions(model, solver.budget, collect, search, work)
        return listed_all or len(seen) == best.top

    free = solver.parameters(TILING)
    in_order = cpsat.branching_in_order(cp, _sweep_order(candidates).tolist())
    sweep = in_order, {"search_branching": "FIXED_SEARCH", **free}
    if finishes(*sweep, SWEEP_WORK + SWEEP_WORK_PER_PLACEMENT * len(candidates)):
        return
    if not (finishes(*sweep) if seen else finishes(cp, free)):
        raise solver.stopped()


def _sweep_order(candidates: Candidates) -> Indices:
    """Line by line along the grid's longer side, so that a hole left behind is soon noticed."""
    height, width, cells = candidates.puzzle.height, candidates.puzzle.width, candidates.cells
    places = cells if width <= height else cells % width * height + cells // width
    firsts = places.min(axis=1, where=cells != NO_CELL, initial=height * width)
    return np.argsort(firsts, kind="stable")
