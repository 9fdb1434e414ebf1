"""The placements of a puzzle, as arrays. A 200×200 grid has 748,833 of them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError, InputError
from cpmodels.limits import MAX_MODEL_SIZE
from cpmodels.tetromino.inventory import Inventory
from cpmodels.tetromino.puzzle import Puzzle, inventory_of, sign_of
from cpmodels.tetromino.shapes import Piece, Placement, extent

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
    """The covered sum, negated when minimising, or its rank (see `_as_weights`); 0 in tilings."""
    gain_of_rank: dict[int, int] | None
    """Set only if `gain` holds ranks."""

    @property
    def inventory(self) -> Inventory:
        """The pieces to place."""
        return inventory_of(self.puzzle)

    @cached_property
    def unit(self) -> int:
        """Every answer's gain is a multiple of this."""
        return int(np.gcd.reduce(self.gain)) or 1

    @property
    def is_worthwhile(self) -> NDArray[np.bool_]:
        """False for each placement of an optional piece that gains nothing."""
        is_exact = np.array([self.inventory.is_exact(quota) for quota in self.inventory.quotas])
        worthwhile: NDArray[np.bool_] = (self.gain > 0) | is_exact[self.quota]
        return worthwhile

    def __len__(self) -> int:
        return len(self.gain)

    def __getitem__(self, kept: Indices) -> Candidates:
        shape, quota, cells = self.shape[kept], self.quota[kept], self.cells[kept]
        return replace(self, shape=shape, quota=quota, cells=cells, gain=self.gain[kept])

    def total_for(self, bound: int) -> int:
        """A bound on `gain`, as a bound on an answer's total."""
        if self.gain_of_rank is not None:
            bound = self.gain_of_rank.get(bound, max(self.gain_of_rank.values()))
        return sign_of(self.puzzle) * bound

    def placements(self) -> Iterator[Placement]:
        """The same placements, as users see them."""
        names, width = [shape.name for _, shape in shapes_of(self.puzzle)], self.puzzle.width
        for shape, cells in zip(self.shape, self.cells, strict=True):
            spots = [divmod(cell, width) for cell in cells.tolist() if cell != NO_CELL]
            yield Placement(names[shape], tuple(spots))

    def gains(self) -> list[int]:
        """The gain of each placement."""
        return list(self.gain.tolist())

    def of_quota(self, number: int) -> list[int]:
        """The placements that count towards a quota."""
        return list(np.flatnonzero(self.quota == number).tolist())

    def on(self, cell: int) -> list[int]:
        """The placements that lie on a cell."""
        return list(self._by_cell[cell].tolist()) if cell in self._by_cell else []

    def reached_cells(self) -> Iterable[int]:
        """The cells that some placement lies on, in reading order."""
        return self._by_cell.keys()

    @cached_property
    def _by_cell(self) -> dict[int, Indices]:
        order = np.argsort(self.cells, axis=None, kind="stable")
        in_order = self.cells.ravel()[order]
        starts = np.flatnonzero(np.diff(in_order, prepend=NO_CELL))  # the padding starts no group
        groups = np.split(order // self.cells.shape[1], starts)[1:]
        return dict(zip(in_order[starts].tolist(), groups, strict=True))


def shapes_of(puzzle: Puzzle) -> list[tuple[int, Piece]]:
    """Every shape that may be placed, paired with the number of its quota."""
    quotas = enumerate(inventory_of(puzzle).quotas)
    return [(number, shape) for number, quota in quotas for shape in quota.shapes]


def exact_type(largest: int) -> type:
    """The cheapest array type that holds integers of this magnitude."""
    return np.int32 if largest < 2**31 else np.int64 if largest < 2**63 else object


def cell_gains(puzzle: Puzzle, budget: Budget) -> tuple[Integers, NDArray[np.bool_]]:
    """The gain from covering each cell, in a type that holds a piece's sum; and the free cells."""
    free = np.ones((puzzle.height, puzzle.width), bool)
    size = inventory_of(puzzle).largest_piece
    rows: list[Integers] = []
    for number, row in enumerate(puzzle.grid):
        budget.check()
        values: Any = row
        if None in row:
            free[number] = [value is not None for value in row]
            values = [value or 0 for value in row]
        rows.append(np.array(values, exact_type(size * max(max(values), -min(values)))))
    return sign_of(puzzle) * np.stack(rows), free


def find_candidates(puzzle: Puzzle, budget: Budget, per_shape: int | None = None) -> Candidates:
    """Every placement on free cells, or only the best `per_shape` positions of each shape."""
    gains, free = cell_gains(puzzle, budget)
    if puzzle.cover:
        gains = np.zeros(gains.shape, np.int32)  # all tilings tie, whatever the values
    widest = inventory_of(puzzle).largest_piece
    _check_size(puzzle, free, per_shape, budget)
    parts = []
    for number, (quota, shape) in enumerate(shapes_of(puzzle)):
        corners, sums = _positions(shape, gains, free, per_shape, budget)
        cells = np.full((len(sums), widest), NO_CELL, np.int32)
        offsets = [row * puzzle.width + column for row, column in shape.cells]
        cells[:, : len(offsets)] = corners[:, None] + offsets
        parts.append((np.full(len(sums), number), np.full(len(sums), quota), cells, sums))
    shapes, quotas, cells, sums = (np.concatenate(column) for column in zip(*parts, strict=True))
    return Candidates(puzzle, shapes, quotas, cells, *_as_weights(puzzle, sums))


def _under(shape: Piece, grid: NDArray[Any]) -> list[NDArray[Any]]:
    """For each cell of the shape, what lies under it at every position of the top left corner."""
    height, width = extent(shape.cells)
    rows, columns = max(0, grid.shape[0] - height + 1), max(0, grid.shape[1] - width + 1)
    return [grid[top : top + rows, left : left + columns] for top, left in shape.cells]


def _fits(shape: Piece, free: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return reduce(np.logical_and, _under(shape, free))


def _positions(
    shape: Piece, gains: Integers, free: NDArray[np.bool_], most: int | None, budget: Budget
) -> tuple[Indices, Integers]:
    """The `most` best places for the shape's corner, in reading order, and the gain at each."""
    corners, sums = np.empty(0, np.intp), np.empty(0, gains.dtype)
    height, _ = extent(shape.cells)
    for top in range(0, len(gains), ROWS_PER_STEP):
        budget.check()
        band = slice(top, top + ROWS_PER_STEP + height - 1)
        covered, worthwhile = reduce(np.add, _under(shape, gains[band])), _fits(shape, free[band])
        if len(sums) == most:
            worthwhile = worthwhile & (covered > sums.min())
        rows, columns = np.divmod(np.flatnonzero(worthwhile), worthwhile.shape[1])
        corners = np.concatenate([corners, (top + rows) * gains.shape[1] + columns])
        sums = np.concatenate([sums, covered[worthwhile]])
        if most is not None and len(sums) > most:
            kept = _largest(sums, most)
            corners, sums = corners[kept], sums[kept]
    return corners, sums


def _largest(values: NDArray[Any], count: int) -> Indices:
    """The indices of the `count` largest values, in order. Ties go to the earliest."""
    least = np.partition(values, -count)[-count]
    kept = values > least
    kept[np.flatnonzero(values == least)[: count - np.count_nonzero(kept)]] = True
    return np.flatnonzero(kept)


def _check_size(
    puzzle: Puzzle, free: NDArray[np.bool_], per_shape: int | None, budget: Budget
) -> None:
    count, limit = 0, MAX_MODEL_SIZE // inventory_of(puzzle).largest_piece
    for _, shape in shapes_of(puzzle):
        budget.check()
        count += min(int(np.count_nonzero(_fits(shape, free))), per_shape or free.size)
    if count > limit:
        raise GaveUpError(f"the model is too large: {count:,} placements, over {limit:,}")


def _as_weights(puzzle: Puzzle, gain: Integers) -> tuple[Integers, dict[int, int] | None]:
    """The gains as weights that CP-SAT can add up. If they would overflow, their ranks."""
    extreme = max(int(gain.max(initial=0)), -int(gain.min(initial=0)))
    if extreme * len(gain) < MAX_OBJECTIVE:
        return gain.astype(np.int64), None
    if inventory_of(puzzle).most_pieces > 1:
        raise InputError(
            "the values are too large for CP-SAT with several pieces: here each piece's sum must "
            f"be within {MAX_OBJECTIVE // len(gain) - 1:,} of zero. One piece takes any integers"
        )
    # With one piece nothing is added, so only the order of the gains matters, and their ranks
    # have the same order. Zero keeps rank zero, since it is the gain of placing nothing.
    levels = sorted({0, *gain.tolist()})
    ranks = {level: rank for rank, level in enumerate(levels, -levels.index(0))}
    ranked = np.array([ranks[level] for level in gain.tolist()], np.int64)
    return ranked, {rank: level for level, rank in ranks.items()}
