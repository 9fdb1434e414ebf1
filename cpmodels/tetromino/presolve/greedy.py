"""A first answer, found by taking placements in a given order whenever they fit."""

import numpy as np

from cpmodels.budget import Budget
from cpmodels.tetromino.candidates import NO_CELL, Candidates, Indices

BATCH = 2048  # placements that numpy screens at once, so that Python sees few that do not fit


def first_fit(candidates: Candidates, order: Indices, budget: Budget) -> Indices | None:
    """The placements taken, or None if they do not make an answer."""
    puzzle, inventory = candidates.puzzle, candidates.inventory
    optional = np.array([not inventory.is_exact(quota) for quota in inventory.quotas])
    left = np.array([inventory.most(quota) for quota in inventory.quotas])
    if not puzzle.cover:
        order = order[candidates.is_worthwhile[order]]
    covered, taken = np.zeros(puzzle.height * puzzle.width + 1, bool), []
    for first in range(0, len(order), BATCH):
        budget.check()
        batch = order[first : first + BATCH]
        while left.any():
            is_clear = ~covered[candidates.cells[batch]].any(axis=1)
            batch = batch[is_clear & (left[candidates.quota[batch]] > 0)]
            if not len(batch):
                break
            taken.append(batch[0])
            left[candidates.quota[batch[0]]] -= 1
            covered[candidates.cells[batch[0]]] = True
            covered[NO_CELL] = False
    if left[~optional].any() or (puzzle.cover and covered.sum() < inventory.free_cells):
        return None
    return np.array(taken, np.intp)
