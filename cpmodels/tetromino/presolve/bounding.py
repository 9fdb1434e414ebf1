"""The gap that a search must close: the incumbent answer below, and the dual bound above."""

import math

import numpy as np

from cpmodels.budget import Budget
from cpmodels.tetromino.candidates import Candidates, Indices
from cpmodels.tetromino.presolve.greedy import first_fit
from cpmodels.tetromino.presolve.lagrangian import DualBounds, LagrangianDual
from cpmodels.tetromino.verdict import BestAnswers


class OptimalityGap:
    """Keeps `best` up to date, so that the search may stop at any moment."""

    def __init__(self, candidates: Candidates, best: BestAnswers) -> None:
        self.candidates, self._best = candidates, best
        self.proved: list[Indices] = []
        """The best answers, in order. The rest of the fields are about all the others."""
        self.incumbent: Indices | None = None
        self.gain: float = -math.inf
        """The incumbent's gain. Like the bound, it is an exact integer unless it is infinite."""
        self.bound: float = math.inf

    @property
    def is_closed(self) -> bool:
        """Whether the incumbent cannot be beaten; with none, whether no answer is left."""
        return self.gain >= self.bound

    def offer(self, chosen: Indices | None) -> None:
        """Make an answer the incumbent if it is better."""
        if chosen is not None and (gain := int(self.candidates.gain[chosen].sum())) > self.gain:
            self._best.record(len(self.proved), self.candidates[chosen].placements())
            self.incumbent, self.gain = chosen, gain

    def tighten(self, bound: float) -> None:
        """Take note of a proof that no answer, the proved ones apart, gains more."""
        self.bound = min(self.bound, bound)
        if not self.proved and isinstance(self.bound, int):
            self._best.tighten(self.candidates.scale.total_for(self.bound))

    def reopen(self) -> None:
        """Count the incumbent as proved, and turn to the next best answer."""
        assert self.incumbent is not None
        self.proved.append(self.incumbent)
        self.incumbent, self.gain, self.bound = None, -math.inf, self.gain


def narrow(gap: OptimalityGap, budget: Budget) -> DualBounds:
    """Before CP-SAT starts, find a bound and, with luck, an incumbent. Each helps the other."""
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
    # Ties in reading order pack tightly; by gain, they seize peaks.
    for ties in (candidates.cells[:, 0], -candidates.gain):
        if not gap.is_closed:
            budget.check()
            gap.offer(first_fit(candidates, np.lexsort((ties, -bounds.reduced_gain)), budget))
