"""The price rule: a bound on every answer, and how far each placement falls short of it.

Put any price of zero or more on each cell, and call a placement's gain less the prices of its
cells its *profit*. No cell is covered twice, so

    gain of an answer  <=  all the prices  +  the profits of its placements.

Now forget about overlaps. For a quota of n pieces, let its *bar* be the n-th best profit among
its placements, or zero if that is more and fewer pieces will do. Then the answer's pieces of that
quota have profits that add up to at most n·bar + Σ (profit - bar). Each term of the sum is at
most its positive part, and taking these over all placements gives the *ceiling*. A placement
whose profit is under its bar has a *loss*, bar - profit, which the ceiling ignores. So

    gain of an answer  <=  ceiling  -  the loss of any one of its placements.

Likewise, an answer that leaves a cell bare gains no more than the ceiling less that cell's price.

This holds for all prices, and is worked out in integers. Floating point is used only to look for
prices that make the ceiling low, so rounding can cost time but never an answer.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cpmodels.budget import Budget
from cpmodels.tetromino.candidates import (
    NO_CELL,
    Candidates,
    Indices,
    Integers,
    cell_gains,
    exact_type,
)

Floats = NDArray[np.float64]

SCALE = 1024  # prices are rounded to multiples of 1/SCALE, which is fine enough to lose little


@dataclass(frozen=True)
class Appraisal:
    """What one set of prices proves."""

    ceiling: int
    """No answer gains more."""
    ceiling_with: Integers
    """For each placement: no answer that includes it gains more."""
    essential: list[int]
    """The cells that an answer must cover to reach the ceiling."""
    profit: Integers


class Stock(NamedTuple):
    """A quota, among the candidates."""

    members: Indices
    most: int
    is_exact: bool


class Market:
    """The cells that candidates cover, for sale. The last price is `NO_CELL`'s, and is zero."""

    def __init__(self, candidates: Candidates) -> None:
        puzzle = self.puzzle = candidates.puzzle
        self.gain = candidates.gain
        covered = np.zeros(puzzle.height * puzzle.width + 1, bool)
        covered[candidates.cells] = covered[NO_CELL] = True
        self._for_sale = np.flatnonzero(covered[:-1])
        self._extreme = int(np.abs(self.gain).max(initial=0))
        self.cells = np.ascontiguousarray((np.cumsum(covered) - 1)[candidates.cells].T)
        """`cells[i][p]` is where to find the price of placement p's i-th cell."""
        self.stocks = [
            Stock(np.flatnonzero(candidates.quota == n), puzzle._most(q), puzzle._is_exact(q))
            for n, q in enumerate(puzzle._quotas)
        ]

    def appraise(self, rough_prices: Floats) -> Appraisal:
        """The bounds that these prices prove, in exact arithmetic."""
        scaled = [int(price * SCALE) for price in rough_prices.tolist()]
        extreme = SCALE * self._extreme + len(self.cells) * max(scaled)
        pieces = sum(min(stock.most, len(stock.members)) for stock in self.stocks)
        kind = exact_type(sum(scaled) + (pieces + 2) * extreme + SCALE)
        prices: Integers = np.array(scaled, kind)
        profit = SCALE * self.gain.astype(kind) - prices[self.cells].sum(axis=0)
        ceiling, loss = sum(scaled), np.zeros_like(profit)
        for stock, (best, bar) in zip(self.stocks, self._best(profit), strict=True):
            ceiling += int(best.sum())
            loss[stock.members] = np.maximum(bar - profit[stock.members], 0)
        essential = self._for_sale[prices[:-1] > ceiling % SCALE].tolist()
        return Appraisal(ceiling // SCALE, (ceiling - loss) // SCALE, essential, profit)

    def opening_prices(self, budget: Budget) -> Floats:
        """No prices, or if it proves more, those whose ceiling is the sum of the best cells."""
        free_of_charge = np.zeros(len(self._for_sale) + 1)
        if self.puzzle._most_pieces <= 1:
            return free_of_charge
        gains = cell_gains(self.puzzle, budget)[0].ravel()[self._for_sale]
        if gains.dtype == object:  # huge cells may cancel out within a piece
            gains = np.clip(gains, -self._extreme, self._extreme)
        values = gains.astype(float)
        area = sum(self.puzzle._most(quota) * quota.size for quota in self.puzzle._quotas)
        level = np.sort(values)[-area:].min(initial=np.inf)
        if not all(stock.is_exact for stock in self.stocks):
            level = max(level, 0)
        above_level = np.append(np.maximum(values - level, 0), 0)
        return min(free_of_charge, above_level, key=self.rough_ceiling)

    def rough_profit(self, prices: Floats) -> Floats:
        """Each placement's profit, in floating point."""
        profit = self.gain.astype(float)
        for cells in self.cells:
            profit -= prices.take(cells)
        return profit

    def rough_ceiling(self, prices: Floats) -> float:
        """The ceiling in floating point: good for comparing prices, and no proof."""
        fillings = self._best(self.rough_profit(prices))
        return float(prices.sum() + sum(best.sum() for best, _ in fillings))

    def _best(self, profit: NDArray[Any]) -> Iterator[tuple[NDArray[Any], Any]]:
        """For each quota, the best profits that fill it, overlaps allowed, and its bar."""
        for members, most, is_exact in self.stocks:
            best = profit[members]
            if not is_exact:
                best = best[best > 0]
            if 0 < most <= len(best):
                best = np.partition(best, -most)[-most:]
                yield best, best.min()
            else:
                yield best[:most], 0
