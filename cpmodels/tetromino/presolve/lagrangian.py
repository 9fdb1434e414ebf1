"""Lagrangian relaxation: a bound on every answer, and how far each placement falls short of it.

Replace the rule that no cell is covered twice by a *multiplier* of zero or more on each cell. A
placement's *reduced gain* is its gain less the multipliers of its cells. Then

    gain of an answer  <=  all the multipliers  +  the reduced gains of its placements.

For a quota of n pieces, let its *cutoff* be the n-th best reduced gain among its placements, or
zero if that is more and fewer pieces will do. The answer's pieces of that quota have reduced gains
that add up to at most n·cutoff + Σ (reduced gain - cutoff). Each term of the sum is at most its
positive part, and taking these over all placements gives the *dual bound*. A placement under its
cutoff has a *penalty*, cutoff - reduced gain, which that bound ignores. So

    gain of an answer  <=  dual bound  -  the penalty of any one of its placements.

Likewise, an answer that leaves a cell bare gains at most the bound less that cell's multiplier.

This holds for all multipliers, and is worked out in integers. Floating point is used only to look
for multipliers that make the bound low, so rounding can cost time but never an answer.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cpmodels.budget import Budget
from cpmodels.tetromino.candidates import NO_CELL, Candidates, Integers, cell_gains, exact_type

Floats = NDArray[np.float64]

SCALE = 1024  # multipliers are rounded to multiples of 1/SCALE, which loses little
MAX_STEPS = 600
MAX_PLACEMENT_STEPS = 100_000_000  # steps times placements: a few seconds
STEPS_PER_BOUND = 10  # working out the bound costs as much as a step
COOLING = 1e-3  # the last temperature over the first
MOMENTUM = 0.9  # carries a change across many cells in few steps
LEAST_COVERAGE = 1e-3  # limits how fast the multiplier of a bare cell falls
MAX_EXPONENT = 50.0  # past this a share is all or nothing, and exp is slow


@dataclass(frozen=True)
class DualBounds:
    """What one set of multipliers proves."""

    overall: int
    """No answer gains more."""
    with_placement: Integers
    """For each placement: no answer that includes it gains more."""
    essential: list[int]
    """The cells that an answer must cover to reach the overall bound."""
    reduced_gain: Integers
    multipliers: Floats
    """Of each cell of the grid, in reading order."""


class LagrangianDual:
    """The dual. Each cell under a candidate has a multiplier, and `NO_CELL` a final zero."""

    def __init__(self, candidates: Candidates) -> None:
        puzzle = self._puzzle = candidates.puzzle
        inventory = self._inventory = candidates.inventory
        self._gain = candidates.gain
        self._extreme = int(np.abs(self._gain).max(initial=0))
        covered = np.zeros(puzzle.height * puzzle.width + 1, bool)
        covered[candidates.cells] = covered[NO_CELL] = True
        self._relaxed_cells = np.flatnonzero(covered[:-1])
        self._cells = np.ascontiguousarray((np.cumsum(covered) - 1)[candidates.cells].T)
        """`_cells[i][p]` is where to find the multiplier of placement p's i-th cell."""
        self._quotas = [
            (np.flatnonzero(candidates.quota == n), inventory.most(q), inventory.is_exact(q))
            for n, q in enumerate(inventory.quotas)
        ]

    def bounds(self, multipliers: Floats) -> DualBounds:
        """What these multipliers prove, in exact arithmetic."""
        scaled = [int(multiplier * SCALE) for multiplier in multipliers.tolist()]
        extreme = SCALE * self._extreme + len(self._cells) * max(scaled)
        pieces = sum(min(most, len(members)) for members, most, _ in self._quotas)
        kind = exact_type(sum(scaled) + (pieces + 2) * extreme + SCALE)
        exact: Integers = np.array(scaled, kind)
        reduced = SCALE * self._gain.astype(kind) - exact[self._cells].sum(axis=0)
        bound, penalty = sum(scaled), np.zeros_like(reduced)
        for (members, _, _), (best, cutoff) in zip(self._quotas, self._best(reduced), strict=True):
            bound += int(best.sum())
            penalty[members] = np.maximum(cutoff - reduced[members], 0)
        essential = self._relaxed_cells[exact[:-1] > bound % SCALE].tolist()
        by_cell = np.zeros(self._puzzle.height * self._puzzle.width)
        by_cell[self._relaxed_cells] = multipliers[:-1]
        return DualBounds(bound // SCALE, (bound - penalty) // SCALE, essential, reduced, by_cell)

    def first_multipliers(self, budget: Budget) -> Floats:
        """The better of two starts: zeros, or multipliers whose bound is the best cells' sum."""
        zeros = np.zeros(len(self._relaxed_cells) + 1)
        if self._inventory.most_pieces <= 1:
            return zeros
        gains = cell_gains(self._puzzle, budget)[0].ravel()[self._relaxed_cells]
        if gains.dtype == object:  # huge cells may cancel out within a piece
            gains = np.clip(gains, -self._extreme, self._extreme)
        values = gains.astype(float)
        level = np.sort(values)[-self._inventory.most_cells :].min(initial=np.inf)
        if not all(is_exact for _, _, is_exact in self._quotas):
            level = max(level, 0) if self._inventory.most_cells < len(values) else 0
        above_level = np.append(np.maximum(values - level, 0), 0)
        return min(zeros, above_level, key=self._rough_bound)

    def descend(self, multipliers: Floats, known_gain: float, budget: Budget) -> Floats:
        """Multipliers no worse than these, by a smoothed subgradient method with momentum.

        Each quota is shared among its placements by a softmax of their reduced gains. A cell that
        is then covered more than once has its multiplier raised, and any other has it lowered. As
        the softmax cools, this approaches the dual solution of the model's linear relaxation.
        """
        best, lowest = multipliers, self._rough_bound(multipliers)
        gap = lowest - known_gain if known_gain > -np.inf else float(np.ptp(self._gain))
        hottest = max(gap, 1) / self._inventory.most_pieces
        steps = min(MAX_STEPS, MAX_PLACEMENT_STEPS // len(self._gain))
        move = np.zeros_like(multipliers)
        for step, temperature in enumerate(np.geomspace(hottest, hottest * COOLING, steps), 1):
            budget.check()
            if lowest < known_gain + 0.5:  # no bound is below a known answer
                break
            shares = self._softmax(self._rough_reduced(multipliers + MOMENTUM * move) / temperature)
            coverage = sum(np.bincount(cells, shares, len(multipliers)) for cells in self._cells)
            rise = temperature * np.log(coverage + LEAST_COVERAGE) / len(self._cells)
            move = np.maximum(MOMENTUM * move + rise, -multipliers)
            move[NO_CELL] = 0
            multipliers = multipliers + move
            if step % STEPS_PER_BOUND == 0 and (bound := self._rough_bound(multipliers)) < lowest:
                best, lowest = multipliers, bound
        return best

    def _softmax(self, scores: Floats) -> Floats:
        """Each placement's share: exp(scores), scaled to fit its quota."""
        shares = np.zeros_like(scores)
        for members, most, is_exact in self._quotas:
            if len(members):
                own = scores[members]
                peak = own.max()
                weights = np.exp(np.maximum(own - peak, -MAX_EXPONENT))
                scale = most / weights.sum()
                if not is_exact:
                    scale = min(scale, np.exp(min(peak, MAX_EXPONENT)))
                shares[members] = scale * weights
        return shares

    def _rough_reduced(self, multipliers: Floats) -> Floats:
        """Each placement's reduced gain, in floating point."""
        reduced = self._gain.astype(float)
        for cells in self._cells:
            reduced -= multipliers.take(cells)
        return reduced

    def _rough_bound(self, multipliers: Floats) -> float:
        """The dual bound in floating point: good for comparing multipliers, and no proof."""
        by_quota = self._best(self._rough_reduced(multipliers))
        return float(multipliers.sum() + sum(best.sum() for best, _ in by_quota))

    def _best(self, reduced: NDArray[Any]) -> Iterator[tuple[NDArray[Any], Any]]:
        """For each quota, the best reduced gains that fill it, overlaps allowed, and its cutoff."""
        for members, most, is_exact in self._quotas:
            best = reduced[members]
            if not is_exact:
                best = best[best > 0]
            if 0 < most <= len(best):
                best = np.partition(best, -most)[-most:]
                yield best, best.min()
            else:
                yield best[:most], 0
