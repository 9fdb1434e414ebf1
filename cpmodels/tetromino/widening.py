"""The pruned search: CP-SAT sees the most promising placements, and more only if it must.

Placements are ordered by their dual bounds, and CP-SAT solves the model on the first few. Any
answer that this leaves out has a later placement, so it gains no more than the bound of the first
one left out. Once the incumbent is that good it is optimal; until then the model is widened.
Nothing is dropped for good, so the same argument holds for the second best answer, and for proving
that there is none.

A run that uses up its work shows the puzzle to be hard. From then on, large neighbourhood search
raises the incumbent, in turn with ever longer runs that lower the bound.
"""

import math

import numpy as np

from cpmodels import cpsat
from cpmodels.tetromino import neighbourhoods
from cpmodels.tetromino.candidates import MAX_OBJECTIVE, Candidates, Indices
from cpmodels.tetromino.model import forbid_answer
from cpmodels.tetromino.presolve.bounding import OptimalityGap
from cpmodels.tetromino.presolve.lagrangian import DualBounds
from cpmodels.tetromino.search import learn_from
from cpmodels.tetromino.solver import TILING, Solver
from cpmodels.tetromino.stand_in import CpModel

LEAST_WIDTH = 19  # for one piece, the best position of each shape
WIDTH_PER_PIECE = 8  # enough on random grids, and solved in a moment
GROWTH = 3  # so the narrower models together cost less than the last
FIRST_WORK = 0.2  # about a second, so a puzzle that is proved quickly never meets a window
HARD_GROWTH = 10  # of the work and the width; each run starts afresh, so they should be few


class Widening:
    """Closes a gap with ever wider models. A model's width is its number of placements."""

    def __init__(self, gap: OptimalityGap, dual: DualBounds, solver: Solver) -> None:
        self._gap, self._dual, self._solver = gap, dual, solver
        self._most_pieces = gap.candidates.inventory.most_pieces
        self._order = np.lexsort((-gap.candidates.gain, -dual.with_placement))
        if gap.best.top == 1:  # a later answer may have a piece that the best can do without
            self._order = self._order[gap.candidates.is_worthwhile[self._order]]
        self._width = LEAST_WIDTH + WIDTH_PER_PIECE * self._most_pieces

    def close_gap(self) -> None:
        """Widen until the gap is closed, or CP-SAT has seen every placement that could help."""
        gap = self._gap
        if self._most_pieces == 1 and gap.proved:  # its placement can be in no other answer
            self._order = self._order[~np.isin(self._order, gap.proved[-1])]
        if self._most_pieces > 1 and gap.gain < gap.bound == self._dual.overall:
            self._aim_for_the_bound()
        work = FIRST_WORK
        while True:
            useful = int(np.count_nonzero(self._dual.with_placement[self._order] > gap.gain))
            width = 0 if gap.is_closed else min(self._width, useful)
            outcome = self._solve_on_the_first(max(LEAST_WIDTH, width), work)
            is_hard = self._solver.used_up(work, outcome)
            if gap.is_closed or (width == useful and not is_hard):
                return
            if is_hard and not gap.proved:  # it could wander back to an answer that is proved
                neighbourhoods.improve(gap, self._dual, self._solver, patience=work)
            self._width *= HARD_GROWTH if is_hard else GROWTH
            work *= HARD_GROWTH if is_hard else 1

    def _aim_for_the_bound(self) -> None:
        """Try to reach the dual bound by tiling the best cells, as is quickest on a hill."""
        gap, bound = self._gap, self._dual.overall
        kept = self._with_incumbent(np.flatnonzero(self._dual.with_placement >= bound))
        cp, candidates = self._build(kept, bound, bound)
        for cell in self._dual.essential:
            cp.add_bool_or(candidates.on(cell))
        if learn_from(self._solver.run(cp, TILING, FIRST_WORK), kept, gap) == -math.inf:
            gap.tighten(bound - 1)

    def _solve_on_the_first(self, width: int, work: float) -> cpsat.Outcome:
        gap, order = self._gap, self._order
        kept = self._with_incumbent(order[:width])
        cp, _ = self._build(kept, gap.gain, gap.bound)
        if gap.incumbent is not None:
            used = np.arange(len(kept))
            cpsat.suggest(cp, np.where(np.isin(kept, gap.incumbent), used, ~used).tolist())
        outcome = self._solver.run(cp, work=work)
        among_kept = learn_from(outcome, kept, gap)
        left_out = int(self._dual.with_placement[order[width]]) if width < len(order) else -math.inf
        gap.tighten(max(among_kept, left_out))
        return outcome

    def _with_incumbent(self, wanted: Indices) -> Indices:
        incumbent = self._gap.incumbent
        return np.sort(wanted) if incumbent is None else np.union1d(wanted, incumbent)

    def _build(self, kept: Indices, least: float, most: float) -> tuple[CpModel, Candidates]:
        """The model on the `kept` candidates, for answers in this range of gain not yet proved."""
        candidates, present = self._gap.candidates[kept], set(kept.tolist())
        cp = self._solver.build(candidates)
        for answer in self._gap.proved:
            if present.issuperset(answer.tolist()):
                renumbered = set(np.searchsorted(kept, answer).tolist())
                forbid_answer(cp, range(len(kept)), renumbered, candidates.puzzle)
        cpsat.limit_maximum(cp, int(max(least, -MAX_OBJECTIVE)), int(min(most, MAX_OBJECTIVE)))
        return cp, candidates
