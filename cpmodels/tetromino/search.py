"""The search for the best answers: prove the best, forbid it, and go on to the next."""

import math
from collections.abc import Callable

import numpy as np

from cpmodels import cpsat
from cpmodels.tetromino.candidates import Candidates, Indices
from cpmodels.tetromino.model import forbid_answer
from cpmodels.tetromino.presolve.bounding import OptimalityGap
from cpmodels.tetromino.solver import LONE_PIECE, PACKING, TILING, Solver
from cpmodels.tetromino.stand_in import CpModel
from cpmodels.tetromino.tilings import list_tilings
from cpmodels.tetromino.verdict import BestAnswers


def find_best(gap: OptimalityGap, close_gap: Callable[[], None], solver: Solver) -> None:
    """Prove the best answers in order. `close_gap` seeks the best one that is not yet proved."""
    for _ in range(gap.best.top):
        close_gap()
        if not gap.is_closed:
            raise solver.stopped()
        if gap.incumbent is None:
            return
        gap.accept_incumbent()


def solve_whole(cp: CpModel, candidates: Candidates, best: BestAnswers, solver: Solver) -> None:
    """Record the best answers of a model of all the candidates. A user may have added to it."""
    puzzle, gap, count = best.puzzle, OptimalityGap(candidates, best), len(candidates)
    is_lone = candidates.inventory.most_pieces == 1
    tuning = TILING if puzzle.cover else LONE_PIECE if is_lone else PACKING

    def close_gap() -> None:
        if gap.proved:
            forbid_answer(cp, range(count), set(gap.proved[-1].tolist()), puzzle)
        gap.tighten(learn_from(solver.run(cp, tuning), np.arange(count), gap))

    variables, _ = cpsat.size(cp)
    # With variables of the user's own, an enumeration could give one tiling any number of times.
    if puzzle.cover and best.top > 1 and variables == count:
        list_tilings(cp, candidates, best, solver)
    else:
        find_best(gap, close_gap, solver)


def learn_from(outcome: cpsat.Outcome, kept: Indices, gap: OptimalityGap) -> float:
    """Offer a run's answer to the gap. Returns its bound on answers of the `kept` candidates."""
    if not outcome.found:
        return -math.inf if outcome.status == "infeasible" else math.inf
    chosen = kept[np.flatnonzero(outcome.values[: len(kept)])]  # any others are the user's
    gap.offer(chosen, outcome.values)
    if outcome.status == "optimal":
        return int(gap.candidates.gain[chosen].sum())
    if outcome.bound is None:
        return math.inf
    # CP-SAT's bound is a float, which past 2**53 may have been rounded down.
    return math.ceil(outcome.bound) + int(math.ulp(outcome.bound))
