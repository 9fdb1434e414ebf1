"""Before CP-SAT starts: an answer from greed, and a ceiling from prices. Each helps the other."""

import numpy as np

from cpmodels.budget import Budget
from cpmodels.tetromino.presolve.greedy import first_fit
from cpmodels.tetromino.presolve.haggling import haggle
from cpmodels.tetromino.presolve.prices import Appraisal, Market
from cpmodels.tetromino.standings import Standings


def appraise(standings: Standings, budget: Budget) -> Appraisal:
    """Give the standings a ceiling and, with luck, a leader. Return the best prices' verdict."""
    market = Market(standings.candidates)
    prices = market.opening_prices(budget)
    appraisal = _follow(market.appraise(prices), standings, budget)
    if standings.is_settled or market.puzzle._most_pieces <= 1 or not len(market.gain):
        return appraisal
    return _follow(
        market.appraise(haggle(market, prices, standings.gain, budget)), standings, budget
    )


def _follow(appraisal: Appraisal, standings: Standings, budget: Budget) -> Appraisal:
    """Take placements by profit. Ties in reading order pack tightly; by gain, they seize peaks."""
    candidates = standings.candidates
    standings.lower_ceiling(appraisal.ceiling)
    for ties in (candidates.cells[:, 0], -candidates.gain):
        if not standings.is_settled:
            budget.check()
            standings.offer(first_fit(candidates, np.lexsort((ties, -appraisal.profit)), budget))
    return appraisal
