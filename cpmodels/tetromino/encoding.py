"""The twin of `model.py` that `solve` uses: the same rules, in bulk, over any candidates.

Variable i is true when candidate i is placed, and `~i` is its negation. The rules are written
straight into the model's proto: a Python object for each of 748,833 variables would take seconds
to make and to free, in which no time limit could be kept.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from ortools.sat.python import cp_model

from cpmodels import cpsat
from cpmodels.budget import Budget
from cpmodels.tetromino.candidates import MAX_OBJECTIVE, NO_CELL, Candidates, Indices, Integers

ITEMS_PER_CHECK = 4096  # a few milliseconds between looks at the clock


class Encoding:
    """The `CpModel` of a puzzle, over the given candidates."""

    def __init__(self, candidates: Candidates, budget: Budget) -> None:
        self.candidates, self._puzzle, self._budget = candidates, candidates.puzzle, budget
        self._inventory = candidates.inventory
        self.cp = cp_model.CpModel()
        self._variables = np.arange(len(candidates))
        for batch in self._batches(self._variables):
            self.cp.proto.merge_text_format("variables { domain: [0, 1] }" * len(batch))
        self._meet_quotas()
        if self._puzzle.cover:
            self._cover_every_cell()
        else:
            self._forbid_overlaps()
            self._maximize_gain()

    def _meet_quotas(self) -> None:
        """Each quota has its number of pieces, or where that is optional, no more."""
        for number, quota in enumerate(self._inventory.quotas):
            used = self._constraint().linear
            members = np.flatnonzero(self.candidates.quota == number)
            self._add_terms(used, members, np.ones_like(members))
            used.domain.extend([self._inventory.least(quota), self._inventory.most(quota)])

    def _forbid_overlaps(self) -> None:
        """At most one piece lies on a cell."""
        if sum(map(self._inventory.most, self._inventory.quotas)) > 1:
            for cell in self._covering:
                self._constraint().at_most_one.literals.extend(self._on(cell))

    def _cover_every_cell(self) -> None:
        """Exactly one piece lies on each free cell. Every such tiling has the same gain."""
        for cell, value in enumerate(value for row in self._puzzle.grid for value in row):
            if value is not None:
                self._constraint().exactly_one.literals.extend(self._on(cell))

    def _maximize_gain(self) -> None:
        """The more gain the better. CP-SAT minimises, so it has the negation, scaled back."""
        objective = self.cp.proto.objective
        self._add_terms(objective, self._variables, -self.candidates.gain)
        objective.scaling_factor = -1

    def require_cover(self, cell: int) -> None:
        """Some piece lies on this cell."""
        self._constraint().bool_or.literals.extend(self._on(cell))

    def branch_in_order(self) -> None:
        """Under `FIXED_SEARCH`, place each candidate in turn if it fits."""
        strategy = self.cp.proto.search_strategy.add()
        strategy.variables.extend(range(len(self.candidates)))
        strategy.domain_reduction_strategy = cp_model.SELECT_MAX_VALUE

    def branch_freely(self) -> None:
        """Leave it to CP-SAT which candidate to try next."""
        self.cp.proto.search_strategy.clear()

    def limit_gain(self, least: float, most: float) -> None:
        """Look only at answers in this range, and stop at once on reaching the top of it."""
        least, most = max(least, -MAX_OBJECTIVE), min(most, MAX_OBJECTIVE)
        self.cp.proto.objective.domain.extend([-int(most), -int(least)])

    def start_from(self, chosen: Indices) -> None:
        """Hand CP-SAT an answer to improve on."""
        hint = self.cp.proto.solution_hint
        hint.vars.extend(self._variables.tolist())
        hint.values.extend(np.isin(self._variables, chosen).astype(int).tolist())

    def _on(self, cell: int) -> list[int]:
        """The variables of the placements on a cell."""
        return list(self._covering[cell].tolist()) if cell in self._covering else []

    def chosen(self, values: Sequence[int]) -> Indices:
        """The candidates that a solution places."""
        return np.flatnonzero(values[: len(self.candidates)])

    def bound(self, outcome: cpsat.Outcome) -> float:
        """The most that any of the model's answers can gain, as far as a run has proved."""
        if not outcome.found or outcome.bound is None:
            return -math.inf if outcome.status == "infeasible" else math.inf
        if outcome.status == "optimal":
            return int(self.candidates.gain[self.chosen(outcome.values)].sum())
        return rounded_up(outcome.bound)

    @cached_property
    def _covering(self) -> dict[int, Indices]:
        cells = self.candidates.cells
        order = np.argsort(cells, axis=None, kind="stable")
        self._budget.check()
        in_order = cells.ravel()[order]
        starts = np.flatnonzero(np.diff(in_order, prepend=NO_CELL))  # the padding starts no group
        groups = np.split(order // cells.shape[1], starts)[1:]
        return dict(zip(in_order[starts].tolist(), groups, strict=True))

    def _constraint(self) -> Any:
        self._budget.check()
        return self.cp.proto.constraints.add()

    def _add_terms(self, linear: Any, variables: Indices, weights: Integers) -> None:
        for batch in self._batches(variables):
            linear.vars.extend(batch)
        for batch in self._batches(weights):
            linear.coeffs.extend(batch)

    def _batches(self, items: Integers) -> Iterator[list[int]]:
        for first in range(0, len(items), ITEMS_PER_CHECK):
            self._budget.check()
            yield items[first : first + ITEMS_PER_CHECK].tolist()


def forbid(cp: cp_model.CpModel, chosen: Indices, count: int, most_pieces: int) -> None:
    """Allow only answers that lack one of these placements, or have another of the `count`."""
    others = [] if len(chosen) == most_pieces else np.delete(np.arange(count), chosen).tolist()
    cp.proto.constraints.add().bool_or.literals.extend((~chosen).tolist() + others)


def rounded_up(bound: float) -> int:
    """CP-SAT's bound comes as a float, which past 2**53 may have been rounded down."""
    return math.ceil(bound) + int(math.ulp(bound))
