"""The CP-SAT model: a Boolean for each placement, and one method for each rule."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

import numpy as np
from ortools.sat.python import cp_model

from cpmodels import cpsat
from cpmodels.budget import Budget
from cpmodels.tetromino.candidates import MAX_OBJECTIVE, NO_CELL, Candidates, Indices

Item = TypeVar("Item")
ITEMS_PER_CHECK = 1024

PACKING: Mapping[str, object] = {**cpsat.LEAN, "linearization_level": 2}
"""Only at level 2 do the overlap rules enter the linear relaxation, which does all the proving."""


class Encoding:
    """`placed[i]` is true when candidate i is part of the answer."""

    def __init__(self, candidates: Candidates, budget: Budget) -> None:
        self.candidates, self._puzzle, self._budget = candidates, candidates.puzzle, budget
        self.cp = cp_model.CpModel()
        self.placed = [self.cp.new_bool_var("") for _ in self._paced(range(len(candidates)))]
        self.covering: defaultdict[int, list[cp_model.IntVar]] = defaultdict(list)
        for placed, cells in zip(self._paced(self.placed), candidates.cells, strict=True):
            for cell in cells.tolist():
                self.covering[cell].append(placed)
        self._meet_quotas()
        if self._puzzle.cover:
            self._cover_every_cell()
        else:
            self._forbid_overlaps()
            self._maximize_gain()

    def _meet_quotas(self) -> None:
        """Each quota has its number of pieces, or where that is optional, no more."""
        for number, quota in enumerate(self._puzzle._quotas):
            members = np.flatnonzero(self.candidates.quota == number).tolist()
            used = cp_model.LinearExpr.sum([self.placed[member] for member in self._paced(members)])
            most = self._puzzle._most(quota)
            self.cp.add(used == most if self._puzzle._is_exact(quota) else used <= most)

    def _forbid_overlaps(self) -> None:
        """At most one piece lies on a cell."""
        if self._puzzle._most_pieces == 1:
            self.cp.add_at_most_one(self.placed)  # says as much, in a fraction of the memory
            return
        for cell in self._paced(sorted(self.covering.keys() - {NO_CELL})):
            self.cp.add_at_most_one(self.covering[cell])

    def _cover_every_cell(self) -> None:
        """Exactly one piece lies on each free cell. Every such tiling has the same gain."""
        values = [value for row in self._puzzle.grid for value in row]
        for cell, value in enumerate(self._paced(values)):
            if value is not None:
                self.cp.add_exactly_one(self.covering[cell])

    def _maximize_gain(self) -> None:
        """The more gain the better."""
        self._budget.check()
        gains = self.candidates.gain.tolist()
        self.cp.maximize(cp_model.LinearExpr.weighted_sum(self.placed, gains))

    def _paced(self, items: Sequence[Item]) -> Iterator[Item]:
        """The items, with a look at the clock now and then."""
        for first in range(0, len(items), ITEMS_PER_CHECK):
            self._budget.check()
            yield from items[first : first + ITEMS_PER_CHECK]

    def limit_gain(self, least: float, most: float) -> None:
        """Look only at answers in this range, and stop at once on reaching the top of it."""
        least, most = max(least, -MAX_OBJECTIVE), min(most, MAX_OBJECTIVE)
        self.cp.proto.objective.domain.extend([-int(most), -int(least)])  # CP-SAT minimises

    def start_from(self, chosen: Indices) -> None:
        """Hand CP-SAT an answer to improve on."""
        values = np.zeros(len(self.placed), int)
        values[chosen] = 1
        self.cp.proto.solution_hint.vars.extend(range(len(values)))
        self.cp.proto.solution_hint.values.extend(values.tolist())

    def other_than(self, chosen: Indices) -> list[cp_model.LiteralT]:
        """A clause for the other answers: they lack one of these placements, or have one more."""
        lacking: list[cp_model.LiteralT] = [~self.placed[index] for index in chosen]
        if len(chosen) == self._puzzle._most_pieces:
            return lacking
        return lacking + [self.placed[i] for i in np.setdiff1d(range(len(self.placed)), chosen)]

    def chosen(self, values: Sequence[int]) -> Indices:
        """The candidates that a solution places."""
        return np.flatnonzero(values[: len(self.placed)])

    def ceiling(self, outcome: cpsat.Outcome) -> float:
        """The most that any of the model's answers can gain, as far as a run has proved."""
        if not outcome.found or outcome.bound is None:
            return -math.inf if outcome.status == "infeasible" else math.inf
        if outcome.status == "optimal":
            return int(self.candidates.gain[self.chosen(outcome.values)].sum())
        # The bound comes as a float, which past 2**53 may have been rounded down.
        return math.ceil(outcome.bound) + int(math.ulp(outcome.bound))
