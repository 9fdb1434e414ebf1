"""The gap that a search must close: the incumbent answer below, and the dual bound above."""

import math
from collections.abc import Sequence

import numpy as np

from cpmodels.budget import Budget
from cpmodels.tetromino.candidates import Candidates, Indices
from cpmodels.tetromino.presolve.greedy import first_fit
from cpmodels.tetromino.presolve.lagrangian import DualBounds, LagrangianDual
from cpmodels.tetromino.verdict import BestAnswers


class OptimalityGap:
    """The incumbent and the bound. Both are passed on to `best`, so a search may stop at will."""

    def __init__(self, candidates: Candidates, best: BestAnswers) -> None:
        self.candidates, self.best = candidates, best
        self.proved: list[Indices] = []
        """The answers proved best so far, in order. The fields below are about the next one."""
        self.incumbent: Indices | None = None
        self.gain: float = -math.inf
        """The incumbent's gain. Like the bound, it is an exact integer unless it is infinite."""
        self.bound: float = math.inf

    @property
    def is_closed(self) -> bool:
        """Whether the incumbent cannot be beaten; with none, whether no answer is left."""
        return self.gain >= self.bound

    def offer(self, chosen: Indices | None, values: Sequence[int] = ()) -> None:
        """Make an answer the incumbent if it is better."""
        if chosen is not None and (gain := int(self.candidates.gain[chosen].sum())) > self.gain:
            self.best.record(len(self.proved), self.candidates[chosen].placements(), values)
            self.incumbent, self.gain = chosen, gain

    def tighten(self, bound: float) -> None:
        """Take note that no answer gains more than `bound`, apart from the proved ones."""
        if isinstance(bound, int):  # pentominoes on a plateau cover at most 1,020 of 1,024 cells
            bound -= bound % self.candidates.unit
        self.bound = min(self.bound, bound)
        # Tilings all have a gain of 0, which says nothing of their total.
        if not self.proved and isinstance(self.bound, int) and not self.best.puzzle.cover:
            self.best.tighten(self.candidates.total_for(self.bound))

    def accept_incumbent(self) -> None:
        """Count the incumbent as proved, and turn to the next best answer."""
        assert self.incumbent is not None
        self.proved.append(self.incumbent)
        self.incumbent, self.gain, self.bound = None, -math.inf, self.gain


def relax(gap: OptimalityGap, budget: Budget) -> DualBounds:
    """Narrow the gap before CP-SAT starts, with a dual bound and a greedy incumbent."""
    dual = LagrangianDual(gap.candidates)
    multipliers = dual.first_multipliers(budget)
    bounds = dual.bounds(multipliers)
    _apply(bounds, gap, budget)
    if not gap.is_closed and gap.candidates.inventory.most_pieces > 1 and len(gap.candidates):
        bounds = dual.bounds(dual.descend(multipliers, gap.gain, budget))
        _apply(bounds, gap, budget)
    return bounds


def _apply(bounds: DualBounds, gap: OptimalityGap, budget: Budget) -> None:
    """Take the bound, and place pieces greedily by their reduced gains."""
    candidates = gap.candidates
    gap.tighten(bounds.overall)
    # Breaking ties by reading order packs tightly. Breaking them by gain takes the peaks first.
    for ties in (candidates.cells[:, 0], -candidates.gain):
        if not gap.is_closed:
            budget.check()
            gap.offer(first_fit(candidates, np.lexsort((ties, -bounds.reduced_gain)), budget))
