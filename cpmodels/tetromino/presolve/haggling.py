"""Looking for cell prices with a low ceiling. This is guesswork: `prices.py` does the proving.

Each quota is shared out among its placements, the more profitable getting exponentially more. A
cell in demand more than once gets dearer, and any other gets cheaper. As the sharing cools, the
prices approach the dual solution of the model's linear relaxation.
"""

import numpy as np

from cpmodels.budget import Budget
from cpmodels.tetromino.candidates import NO_CELL
from cpmodels.tetromino.presolve.prices import Floats, Market

MAX_STEPS = 600
MAX_WORK = 100_000_000  # steps times placements: a few seconds
STEPS_PER_LOOK = 10  # working out the ceiling costs as much as a step
COOLING = 1e-3  # the last temperature over the first
MOMENTUM = 0.9  # carries a change of price across many cells in few steps
LEAST_DEMAND = 1e-3  # limits how fast an unwanted cell gets cheaper
EXTREME_ODDS = 50.0  # an exponent past which a share is all or nothing; exp is slow out there


def haggle(market: Market, prices: Floats, known_gain: float, budget: Budget) -> Floats:
    """Prices no worse than these. A ceiling can come down no further than `known_gain`."""
    best, lowest = prices, market.rough_ceiling(prices)
    gap = lowest - known_gain if known_gain > -np.inf else float(np.ptp(market.gain))
    hottest = max(gap, 1) / market.puzzle._most_pieces
    steps = min(MAX_STEPS, MAX_WORK // len(market.gain))
    move = np.zeros_like(prices)
    for step, temperature in enumerate(np.geomspace(hottest, hottest * COOLING, steps), 1):
        budget.check()
        if lowest < known_gain + 0.5:
            break
        shares = _shares(market, market.rough_profit(prices + MOMENTUM * move) / temperature)
        demand = sum(np.bincount(cells, shares, len(prices)) for cells in market.cells)
        rise = temperature * np.log(demand + LEAST_DEMAND) / len(market.cells)
        move = np.maximum(MOMENTUM * move + rise, -prices)
        move[NO_CELL] = 0
        prices = prices + move
        if step % STEPS_PER_LOOK == 0 and (ceiling := market.rough_ceiling(prices)) < lowest:
            best, lowest = prices, ceiling
    return best


def _shares(market: Market, odds: Floats) -> Floats:
    """How much of each placement is wanted: exp(odds), scaled to fit each quota."""
    shares = np.zeros_like(odds)
    for members, most, is_exact in market.stocks:
        if len(members):
            own = odds[members]
            peak = own.max()
            weights = np.exp(np.maximum(own - peak, -EXTREME_ODDS))
            scale = most / weights.sum()
            if not is_exact:
                scale = min(scale, np.exp(min(peak, EXTREME_ODDS)))
            shares[members] = scale * weights
    return shares
