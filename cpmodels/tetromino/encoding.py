"""The twin of `model.py` for large grids: the same rules, in bulk, over any candidates.

Variable i is true when candidate i is placed, and `~i` is its negation. The rules are written in
these numbers: a Python object for each of 748,833 variables would take many seconds to make and to
free, in which no time limit could be kept.
"""

import math
from collections.abc import Sequence

import numpy as np

from cpmodels import cpsat
from cpmodels.budget import Budget
from cpmodels.tetromino.candidates import MAX_OBJECTIVE, Candidates, Indices


class Encoding:
    """The model of a puzzle over the given candidates, written into `cp` or into a bare model."""

    def __init__(
        self, candidates: Candidates, budget: Budget, cp: cpsat.HasProto | None = None
    ) -> None:
        self.candidates, self._budget = candidates, budget
        self.cp = cp or cpsat.BareModel()
        with budget.stage("building"):
            cpsat.add_booleans(self.cp, len(candidates), budget)
            self._meet_quotas()
            if candidates.puzzle.cover:
                self._cover_every_cell()
            else:
                self._forbid_overlaps()
                self._maximize_gain()

    def _meet_quotas(self) -> None:
        """Each quota has its number of pieces, or where that is optional, no more."""
        inventory = self.candidates.inventory
        for number, quota in enumerate(inventory.quotas):
            self._budget.check()
            members = np.flatnonzero(self.candidates.quota == number).tolist()
            cpsat.require_sum(
                self.cp, dict.fromkeys(members, 1), inventory.least(quota), inventory.most(quota)
            )

    def _forbid_overlaps(self) -> None:
        """At most one piece lies on a cell."""
        inventory = self.candidates.inventory
        if sum(map(inventory.most, inventory.quotas)) > 1:
            for cell in self.candidates.by_cell:
                self._budget.check()
                cpsat.require_at_most_one(self.cp, self.candidates.on(cell))

    def _cover_every_cell(self) -> None:
        """Exactly one piece lies on each free cell. Every such tiling has the same gain."""
        for cell, value in enumerate(value for row in self.candidates.puzzle.grid for value in row):
            if value is not None:
                self._budget.check()
                cpsat.require_exactly_one(self.cp, self.candidates.on(cell))

    def _maximize_gain(self) -> None:
        """The more gain the better."""
        self._budget.check()
        cpsat.maximise(self.cp, self.candidates.gain.tolist())

    def require_cover(self, cell: int) -> None:
        """Some piece lies on this cell."""
        self._budget.check()
        cpsat.require_any(self.cp, self.candidates.on(cell))

    def limit_gain(self, least: float, most: float) -> None:
        """Look only at answers in this range, and stop at once on reaching the top of it."""
        cpsat.limit_maximum(self.cp, int(max(least, -MAX_OBJECTIVE)), int(min(most, MAX_OBJECTIVE)))

    def start_from(self, chosen: Indices) -> None:
        """Hand CP-SAT an answer to improve on."""
        literals = ~np.arange(len(self.candidates))
        literals[chosen] = chosen
        cpsat.suggest(self.cp, literals.tolist())

    def bound(self, outcome: cpsat.Outcome) -> float:
        """The most that any of the model's answers can gain, as far as a run has proved."""
        if not outcome.found or outcome.bound is None:
            return -math.inf if outcome.status == "infeasible" else math.inf
        if outcome.status == "optimal":
            return int(self.candidates.gain[chosen_in(outcome.values, self.candidates)].sum())
        return rounded_up(outcome.bound)


def chosen_in(values: Sequence[int], candidates: Candidates) -> Indices:
    """The candidates that a solution places. Any further variables are the user's own."""
    return np.flatnonzero(values[: len(candidates)])


def forbid(cp: cpsat.HasProto, chosen: Indices, candidates: Candidates) -> None:
    """Allow only answers that lack one of these placements, or have another."""
    is_full = len(chosen) == candidates.inventory.most_pieces
    others = [] if is_full else np.delete(np.arange(len(candidates)), chosen).tolist()
    cpsat.require_any(cp, (~chosen).tolist() + others)


def rounded_up(bound: float) -> int:
    """CP-SAT's bound comes as a float, which past 2**53 may have been rounded down."""
    return math.ceil(bound) + int(math.ulp(bound))
