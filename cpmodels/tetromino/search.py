"""The pruned search: CP-SAT sees the most promising placements, and more only if it must.

Placements are ordered by the most that an answer with them could gain (the price rule), and
CP-SAT solves the model on the first few. Any answer that this leaves out has a later placement,
so it gains no more than the first placement left out allows. Once the leader is that good it is
optimal; until then the model is widened. Nothing is dropped for good, so the same argument holds
for the second best answer, and for proving that there is none.
"""

import math

import numpy as np

from cpmodels import cpsat
from cpmodels.budget import OUT_OF_TIME, Budget
from cpmodels.errors import GaveUpError
from cpmodels.tetromino.candidates import Indices
from cpmodels.tetromino.encoding import PACKING, Encoding
from cpmodels.tetromino.presolve.prices import Appraisal
from cpmodels.tetromino.standings import Standings

LEAST_WIDTH = 19  # for one piece, the best position of each shape
WIDTH_PER_PIECE = 8  # enough on random grids, and solved in a moment
GROWTH = 3  # so the narrower models together cost less than the last
EFFORT = {"max_deterministic_time": 1.0}
"""For a run that can only be a step on the way. It counts work, so the answer is repeatable."""


class Search:
    """Settles the standings, one place at a time."""

    def __init__(self, standings: Standings, appraisal: Appraisal, budget: Budget) -> None:
        self._standings, self._appraisal, self._budget = standings, appraisal, budget
        self._most_pieces = standings.candidates.puzzle._most_pieces
        self._order = np.lexsort((-standings.candidates.gain, -appraisal.ceiling_with))
        self._width = LEAST_WIDTH + WIDTH_PER_PIECE * self._most_pieces

    def find_best(self, top: int) -> None:
        """Prove the `top` best answers, or all there are."""
        standings = self._standings
        for _ in range(top):
            if (
                self._most_pieces > 1
                and standings.gain < standings.ceiling == self._appraisal.ceiling
            ):
                self._aim_for_the_ceiling()
            self._solve_on_the_most_promising()
            while not standings.is_settled:
                self._width *= GROWTH
                self._solve_on_the_most_promising()
            if standings.leader is None:
                return
            if self._most_pieces == 1:  # its placement can be in no other answer
                self._order = self._order[~np.isin(self._order, standings.leader)]
            standings.retire_leader()

    def _aim_for_the_ceiling(self) -> None:
        """On plateaus and hills the best cells can often be tiled, which plain SAT does fastest."""
        ceiling = self._appraisal.ceiling
        encoding, kept = self._encode(np.flatnonzero(self._appraisal.ceiling_with >= ceiling))
        encoding.limit_gain(ceiling, ceiling)
        for cell in self._appraisal.essential:
            encoding.require_cover(cell)
        outcome = cpsat.run(encoding.cp, self._budget, {**cpsat.LEAN, **EFFORT})
        if outcome.found:
            self._standings.offer(kept[encoding.chosen(outcome.values)])
        elif outcome.status == "infeasible":
            self._standings.lower_ceiling(ceiling - 1)

    def _solve_on_the_most_promising(self) -> None:
        standings, ceilings = self._standings, self._appraisal.ceiling_with
        useful = 0 if standings.is_settled else np.count_nonzero(ceilings > standings.gain)
        is_last = self._width >= useful
        width = max(LEAST_WIDTH, min(self._width, int(useful)))
        encoding, kept = self._encode(self._order[:width])
        encoding.limit_gain(standings.gain, standings.ceiling)
        if standings.leader is not None:
            encoding.start_from(np.searchsorted(kept, standings.leader))
        outcome = cpsat.run(
            encoding.cp, self._budget, PACKING if is_last else {**PACKING, **EFFORT}
        )
        if outcome.found:
            standings.offer(kept[encoding.chosen(outcome.values)])
        left_out = int(ceilings[self._order[width]]) if width < len(self._order) else -math.inf
        standings.lower_ceiling(max(encoding.ceiling(outcome), left_out))
        if is_last and not standings.is_settled:
            raise GaveUpError(OUT_OF_TIME)

    def _encode(self, wanted: Indices) -> tuple[Encoding, Indices]:
        """The model on these candidates and the leader's, without the answers already proved."""
        self._budget.check()
        leader = self._standings.leader
        kept = np.sort(wanted) if leader is None else np.union1d(wanted, leader)
        encoding, present = (
            Encoding(self._standings.candidates[kept], self._budget),
            set(kept.tolist()),
        )
        for answer in self._standings.proved:
            if present.issuperset(answer.tolist()):
                encoding.forbid(np.searchsorted(kept, answer), encoding.cp)
        return encoding, kept
