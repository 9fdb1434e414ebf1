"""Large neighbourhood search: improve the incumbent by solving the model on one window at a time.

A step lifts the pieces that touch a window, and CP-SAT fills the room again with the others fixed.

- Where. An answer falls short of the dual bound by the penalties of its placements and the
  multipliers of its bare cells (see `presolve/lagrangian.py`). Windows are drawn in proportion to
  this *loss*. If pieces are counted, a step opens two windows, so that a piece can change sides.
- How large. The next window is larger if this one held nothing better, and otherwise smaller.
- Ties. Among equal values few steps can gain anything. A slight preference for outer cells herds
  the holes towards the middle of the grid, where they meet and make room for a piece.

The search only offers answers, and proves nothing. It counts work, not time, so it is repeatable.
"""

from dataclasses import replace

import numpy as np

from cpmodels import cpsat
from cpmodels.tetromino.candidates import MAX_OBJECTIVE, NO_CELL, Candidates, Indices, Integers
from cpmodels.tetromino.presolve.bounding import OptimalityGap
from cpmodels.tetromino.presolve.greedy import first_fit
from cpmodels.tetromino.presolve.lagrangian import DualBounds, Floats
from cpmodels.tetromino.puzzle import with_inventory
from cpmodels.tetromino.shapes import Cell
from cpmodels.tetromino.solver import Solver

BARE = -1  # the owner of a cell with no piece on it
LEAST_SIDE = 3  # of a window
WIDER, NARROWER = 1.1, 0.7  # many small steps beat a few large ones, so windows grow slowly
WINDOW_WORK = 0.02  # ten times what most windows need
LEAST_LOSS = 1e-3  # gives every piece a chance to be lifted
HEADWAY = 0.1  # of the gap; for less, the work is better spent on the bound
MANY_PIECES = 400  # with more, headway takes more steps, and patience grows to match
GAIN_WEIGHT = 256  # the least gain outweighs this much distance from the middle


def improve(gap: OptimalityGap, dual: DualBounds, solver: Solver, patience: float) -> None:
    """Offer the gap the best answer that steps reach. `patience` is as in `Packing.climb`."""
    solver = replace(solver, budget=solver.budget.part(workers=1))  # more only slow a small model
    start = gap.incumbent
    if start is None:
        start = _first_answer(gap.candidates, solver, patience)
    if start is None or not len(start):
        return
    penalty = (dual.overall - dual.with_placement).astype(float)
    packing = Packing(gap.candidates, start, penalty, dual.multipliers, solver)
    try:
        packing.climb(gap.bound, patience)
    finally:  # the reference's check takes as long as many steps, so it is made once
        gap.offer(packing.chosen)


def _first_answer(candidates: Candidates, solver: Solver, patience: float) -> Indices | None:
    """Room for all the pieces that must be placed, where there is too little for greedy placing.

    They are made optional, and each gains its area. Every bare cell is then a loss.
    """
    inventory, puzzle = candidates.inventory, candidates.puzzle
    areas = np.array([quota.size * inventory.is_exact(quota) for quota in inventory.quotas])
    wanted = sum(quota.size * inventory.least(quota) for quota in inventory.quotas)
    optional = with_inventory(puzzle, replace(inventory, at_most=True))
    by_area = replace(candidates, puzzle=optional, gain=areas[candidates.quota])
    start = first_fit(by_area, np.argsort(by_area.cells[:, 0], kind="stable"), solver.budget)
    assert start is not None  # no piece is required
    reached = np.isin(np.arange(puzzle.height * puzzle.width), by_area.cells).astype(float)
    packing = Packing(by_area, start, np.zeros(len(by_area)), reached, solver)
    packing.climb(wanted, patience)
    return packing.chosen if packing.gain == wanted else None


class Packing:
    """An answer that changes one window at a time, and never for the worse."""

    def __init__(
        self,
        candidates: Candidates,
        start: Indices,
        penalty: Floats,
        multipliers: Floats,
        solver: Solver,
    ) -> None:
        self._candidates, self._solver = candidates, solver
        self._penalty, self._multipliers = penalty, multipliers
        self._priced_cells = np.flatnonzero(multipliers)
        self._height, self._width = candidates.puzzle.height, candidates.puzzle.width
        self._by_first_cell = np.argsort(candidates.cells[:, 0], kind="stable")
        self._first_cells = candidates.cells[self._by_first_cell, 0]
        self._rng = np.random.default_rng(solver.budget.seed)
        self._side: float = LEAST_SIDE
        self._owner = np.full(len(multipliers) + 1, BARE)
        """The placement on each cell. The last entry takes what is written to `NO_CELL`."""
        self.chosen, self.gain = start[:0], 0
        self._exchange(self.chosen, start)

    def climb(self, bound: float, patience: float) -> None:
        """Step until the gain reaches `bound`, or makes no more headway.

        It waits for headway for `patience` work, or for half the work so far if that is more.
        """
        budget = self._solver.budget
        patience *= max(1, len(self.chosen) / MANY_PIECES)
        begun, deadline, gap = budget.spent, budget.spent + patience, bound - self.gain
        while self.gain < bound and budget.spent < deadline:
            budget.check()
            self._step()
            if bound - self.gain <= (1 - HEADWAY) * gap:
                gap = bound - self.gain
                deadline = budget.spent + max(patience, (budget.spent - begun) / 2)

    def _step(self) -> None:
        is_counted = any(quota.count is not None for quota in self._candidates.inventory.quotas)
        corners = [self._draw_corner() for _ in range(2 if is_counted else 1)]
        lifted = np.setdiff1d(self._owner[self._window_cells(corners, margin=0)], BARE)
        kept = self._alternatives(corners, lifted)
        outcome = self._refill(kept, lifted)
        if outcome.found:
            placed, gain = kept[np.flatnonzero(outcome.values)], self._candidates.gain
            if gain[placed].sum() >= gain[lifted].sum():
                self._exchange(lifted, placed)
        side = self._side * (WIDER if outcome.status == "infeasible" else NARROWER)
        self._side = max(LEAST_SIDE, min(side, max(self._height, self._width)))

    def _draw_corner(self) -> Cell:
        """The top left corner of a window that holds a cell drawn by its loss."""
        bare = self._priced_cells[self._owner[self._priced_cells] == BARE]
        cells = np.concatenate([bare, self._candidates.cells[self.chosen, 0]])
        loss = np.concatenate([self._multipliers[bare], self._penalty[self.chosen] + LEAST_LOSS])
        row, column = divmod(self._rng.choice(cells, p=loss / loss.sum()), self._width)
        up, left = self._rng.integers(round(self._side), size=2)
        return row - up, column - left

    def _window_cells(self, corners: list[Cell], margin: int) -> Indices:
        """The cells of the windows, and of a margin around each."""
        steps, windows = np.arange(-margin, round(self._side) + margin), []
        for top, left in corners:
            rows = (top + steps).clip(0, self._height - 1)
            columns = (left + steps).clip(0, self._width - 1)
            windows.append(rows[:, None] * self._width + columns)
        return np.unique(windows)

    def _alternatives(self, corners: list[Cell], lifted: Indices) -> Indices:
        """The lifted placements, and those that fit in the room and could lessen its loss."""
        near = self._window_cells(corners, margin=self._candidates.inventory.largest_piece - 1)
        room = near[np.isin(self._owner[near], [BARE, *lifted])]
        spans = self._first_cells.searchsorted([room, room + 1]).T
        starting = np.concatenate([self._by_first_cell[first:end] for first, end in spans])
        fits = np.isin(self._candidates.cells[starting], [NO_CELL, *room]).all(axis=1)
        bare = room[self._owner[room] == BARE]
        loss = self._penalty[lifted].sum() + self._multipliers[bare].sum()
        return np.union1d(lifted, starting[fits & (self._penalty[starting] <= loss)])

    def _refill(self, kept: Indices, lifted: Indices) -> cpsat.Outcome:
        """Solve the model on the `kept` placements, for something better than the `lifted` ones."""
        candidates, inventory = self._candidates, self._candidates.inventory
        fixed = np.setdiff1d(self.chosen, lifted, assume_unique=True)
        counts = np.bincount(candidates.quota[fixed], minlength=len(inventory.quotas))
        rest = with_inventory(candidates.puzzle, inventory.without(counts.tolist()))
        weights = self._weights(kept)
        cp = self._solver.build(replace(candidates[kept], puzzle=rest, gain=weights))
        cpsat.limit_maximum(cp, int(weights[np.isin(kept, lifted)].sum()) + 1, MAX_OBJECTIVE)
        return self._solver.run(cp, work=WINDOW_WORK)

    def _weights(self, kept: Indices) -> Integers:
        """The gains, with ties broken by distance from the middle, and a little by chance."""
        gains: Integers = self._candidates.gain[kept] // self._candidates.unit
        if not 0 < 2 * GAIN_WEIGHT * int(np.abs(gains).sum()) < MAX_OBJECTIVE:
            return gains  # nothing can gain, or the weights would overflow
        cells, under = np.unique(self._candidates.cells[kept], return_inverse=True)
        rows, columns = np.divmod(cells, self._width)
        distance = np.hypot(rows - self._height / 2, columns - self._width / 2)
        is_real = cells != NO_CELL
        pull = distance - distance[is_real].mean() + self._rng.uniform(-1, 1, len(cells))
        ties = (is_real * pull.round().astype(np.int64))[under].sum(axis=1)
        weights: Integers = GAIN_WEIGHT * gains + ties
        return weights

    def _exchange(self, lifted: Indices, placed: Indices) -> None:
        cells, gain = self._candidates.cells, self._candidates.gain
        self._owner[cells[lifted]] = BARE
        self._owner[cells[placed]] = placed[:, None]
        self.chosen = np.union1d(np.setdiff1d(self.chosen, lifted, assume_unique=True), placed)
        self.gain += int(gain[placed].sum()) - int(gain[lifted].sum())
