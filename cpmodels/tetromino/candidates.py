"""Placements by the hundred thousand, as arrays: the columns of the model."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError, InputError
from cpmodels.limits import MAX_MODEL_SIZE
from cpmodels.tetromino.puzzle import Puzzle
from cpmodels.tetromino.result import Placement
from cpmodels.tetromino.shapes import Piece

Indices = NDArray[np.intp]
Integers = NDArray[Any]
"""Exact integers: machine words where they fit, and Python's own where they do not."""

MAX_OBJECTIVE = 2**62  # CP-SAT refuses an objective whose coefficients add up to this
NO_CELL = -1
ROWS_PER_STEP = 256  # keeps a step short enough for Ctrl-C, and its arrays in the cache


@dataclass(frozen=True, eq=False)
class Candidates:
    """Placements of one puzzle. Each array has an entry for each placement."""

    puzzle: Puzzle
    shape: Indices
    """An index into `shapes_of(puzzle)`."""
    quota: Indices
    cells: NDArray[np.int32]
    """Cells numbered in reading order. A smaller piece is padded with `NO_CELL`."""
    gain: Integers
    """The covered sum, negated when minimising, or its rank if there are `levels`; 0 in tilings."""
    levels: dict[int, int] | None = None
    """The covered sum that each rank stands for."""

    def __len__(self) -> int:
        return len(self.gain)

    def __getitem__(self, kept: Indices) -> Candidates:
        shape, quota, cells = self.shape[kept], self.quota[kept], self.cells[kept]
        return replace(self, shape=shape, quota=quota, cells=cells, gain=self.gain[kept])

    def placements(self) -> Iterator[Placement]:
        """The same placements, as users see them."""
        names, width = [shape.name for _, shape in shapes_of(self.puzzle)], self.puzzle.width
        for shape, cells in zip(self.shape, self.cells, strict=True):
            spots = [divmod(cell, width) for cell in cells.tolist() if cell != NO_CELL]
            yield Placement(names[shape], tuple(spots))

    def total_for(self, gain: int) -> int:
        """A bound on the gain of an answer, as a bound on its total."""
        if self.levels is not None:
            gain = self.levels.get(gain, max(self.levels.values()))
        return self.puzzle._sign * gain


def shapes_of(puzzle: Puzzle) -> list[tuple[int, Piece]]:
    """Every oriented shape that may be placed, after the number of its quota."""
    quotas = enumerate(puzzle._quotas)
    return [(number, shape) for number, quota in quotas for shape in quota.shapes]


def exact_type(largest: int) -> type:
    """The cheapest array type that holds integers of this magnitude."""
    return np.int32 if largest < 2**31 else np.int64 if largest < 2**63 else object


def cell_gains(puzzle: Puzzle, budget: Budget) -> tuple[Integers, NDArray[np.bool_]]:
    """The gain from covering each cell, in a type that holds a piece's sum; and the free cells."""
    free = np.ones((puzzle.height, puzzle.width), bool)
    size = max(quota.size for quota in puzzle._quotas)
    rows: list[Integers] = []
    for number, row in enumerate(puzzle.grid):
        budget.check()
        values: Any = row
        if None in row:
            free[number] = [value is not None for value in row]
            values = [value or 0 for value in row]
        rows.append(np.array(values, exact_type(size * max(max(values), -min(values)))))
    return puzzle._sign * np.stack(rows), free


def find_candidates(puzzle: Puzzle, budget: Budget, per_shape: int | None = None) -> Candidates:
    """Every placement on free cells, or only the best `per_shape` positions of each shape."""
    gains, free = cell_gains(puzzle, budget)
    if puzzle.cover:
        gains = np.zeros(gains.shape, np.int32)  # all tilings tie, whatever the values
    widest = max(quota.size for quota in puzzle._quotas)
    _check_size(puzzle, free, per_shape, widest, budget)
    parts = []
    for number, (quota, shape) in enumerate(shapes_of(puzzle)):
        corners, sums = _positions(shape, gains, free, per_shape, budget)
        cells = np.full((len(sums), widest), NO_CELL, np.int32)
        offsets = [row * puzzle.width + column for row, column in shape.cells]
        cells[:, : len(offsets)] = corners[:, None] + offsets
        parts.append((np.full(len(sums), number), np.full(len(sums), quota), cells, sums))
    shapes, quotas, cells, sums = (np.concatenate(column) for column in zip(*parts, strict=True))
    return _within_range(Candidates(puzzle, shapes, quotas, cells, sums))


def _under(shape: Piece, grid: NDArray[Any]) -> list[NDArray[Any]]:
    """For each cell of the shape, what lies under it at every position of the top left corner."""
    rows = max(0, grid.shape[0] - shape._height + 1)
    columns = max(0, grid.shape[1] - shape._width + 1)
    return [grid[top : top + rows, left : left + columns] for top, left in shape.cells]


def _fits(shape: Piece, free: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return reduce(np.logical_and, _under(shape, free))


def _positions(
    shape: Piece, gains: Integers, free: NDArray[np.bool_], most: int | None, budget: Budget
) -> tuple[Indices, Integers]:
    """Where the shape's corner can go, in reading order, and the gain there."""
    corners, sums = np.empty(0, np.intp), np.empty(0, gains.dtype)
    for top in range(0, len(gains), ROWS_PER_STEP):
        budget.check()
        band = slice(top, top + ROWS_PER_STEP + shape._height - 1)
        covered, worthwhile = reduce(np.add, _under(shape, gains[band])), _fits(shape, free[band])
        if len(sums) == most:
            worthwhile = worthwhile & (covered > sums.min())
        rows, columns = np.divmod(np.flatnonzero(worthwhile), worthwhile.shape[1])
        corners = np.concatenate([corners, (top + rows) * gains.shape[1] + columns])
        sums = np.concatenate([sums, covered[worthwhile]])
        if most is not None and len(sums) > most:
            kept = largest(sums, most)
            corners, sums = corners[kept], sums[kept]
    return corners, sums


def largest(values: NDArray[Any], count: int) -> Indices:
    """Where the `count` largest values are, in order of place. Ties go to the earliest."""
    least = np.partition(values, -count)[-count]
    kept = values > least
    kept[np.flatnonzero(values == least)[: count - np.count_nonzero(kept)]] = True
    return np.flatnonzero(kept)


def _check_size(
    puzzle: Puzzle, free: NDArray[np.bool_], per_shape: int | None, widest: int, budget: Budget
) -> None:
    count, limit = 0, MAX_MODEL_SIZE // widest
    for _, shape in shapes_of(puzzle):
        budget.check()
        count += min(int(np.count_nonzero(_fits(shape, free))), per_shape or free.size)
    if count > limit:
        raise GaveUpError(f"the model is too large: {count:,} placements, over {limit:,}")


def _within_range(candidates: Candidates) -> Candidates:
    """The candidates with gains that CP-SAT can add up."""
    gain = candidates.gain
    extreme = max(int(gain.max(initial=0)), -int(gain.min(initial=0)))
    if extreme * len(gain) < MAX_OBJECTIVE:
        return replace(candidates, gain=gain.astype(np.int64))
    if candidates.puzzle._most_pieces > 1:
        raise InputError(
            "the values are too large for CP-SAT with several pieces: here each piece's sum must "
            f"be within {MAX_OBJECTIVE // len(gain) - 1:,} of zero. One piece takes any integers"
        )
    # With one piece nothing is added, so only the order of the gains matters, and their ranks
    # have the same order. Zero keeps rank zero, since it is the gain of placing nothing.
    levels = sorted({0, *gain.tolist()})
    ranks = {level: rank for rank, level in enumerate(levels, -levels.index(0))}
    ranked = np.array([ranks[level] for level in gain.tolist()], np.int64)
    return replace(candidates, gain=ranked, levels={rank: x for x, rank in ranks.items()})
