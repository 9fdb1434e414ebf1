"""The original problem, one piece on a modest grid, with no numpy.

Loading numpy would take longer than the work, and more memory than an online judge allows. By the
exchange rule, only each shape's best position matters, and CP-SAT chooses among those.

To find them, the grid is packed into one Python integer, with a *lane* of 32 bits for each cell.
Shifting it by each cell of a shape, and adding, gives the shape's sum at every position at once.
"""

import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, reduce
from itertools import compress, starmap
from operator import add

from cpmodels import cpsat
from cpmodels.budget import Budget
from cpmodels.tetromino.puzzle import Puzzle, inventory_of, sign_of
from cpmodels.tetromino.shapes import Placement
from cpmodels.tetromino.solver import Solver
from cpmodels.tetromino.verdict import BestAnswers

LANE, LANE_BYTES, LANE_BITS = "I", 4, 32
MAX_CELLS = 100_000  # on a larger grid, numpy is faster even though it must load
MAX_PIECE_CELLS = 8
MAX_VALUE = 2**23  # with such a piece, small enough that no sum reaches its lane's top bit
SAMPLE_STEP = 97  # a prime, so that few widths put the whole sample in one column


@dataclass
class Shortlist:
    """The best placement of each shape, in the form that the model takes."""

    puzzle: Puzzle
    ranked: list[Placement]
    gain_of: dict[Placement, int]

    def __len__(self) -> int:
        return len(self.ranked)

    def gains(self) -> list[int]:
        """The gains, scaled so that a tie goes to the placement that is ranked first."""
        return [len(self) * self.gain_of[each] - rank for rank, each in enumerate(self.ranked)]

    def of_quota(self, number: int) -> list[int]:
        """All the placements, since there is one quota."""
        return list(range(len(self)))

    def on(self, cell: int) -> list[int]:
        """The placements that lie on a cell."""
        spot = divmod(cell, self.puzzle.width)
        return [rank for rank, each in enumerate(self.ranked) if spot in each.cells]

    def reached_cells(self) -> set[int]:
        """The cells that some placement lies on."""
        return {r * self.puzzle.width + c for each in self.ranked for r, c in each.cells}


def suits(puzzle: Puzzle) -> bool:
    """Whether there is just one piece, and the grid fits the lanes."""
    quota, *others = inventory_of(puzzle).quotas
    return (
        quota.count == 1
        and not (others or puzzle.at_most or puzzle.cover)
        and quota.size <= MAX_PIECE_CELLS
        and puzzle.height * puzzle.width <= MAX_CELLS
        and all(abs(value) <= MAX_VALUE for row in puzzle.grid for value in row if value)
    )


def find_best(best: BestAnswers, solver: Solver) -> None:
    """Record the best answer, if there is one."""
    puzzle, budget = best.puzzle, solver.budget
    with budget.stage("presolve"):
        gains = dict(_best_of_each_shape(puzzle, budget))
    ranked = sorted(gains, key=lambda placement: (-gains[placement], placement.cells[0]))
    if ranked:  # loading OR-Tools cannot be interrupted, so first have an answer to give
        best.record(0, ranked[:1])
        best.tighten(best.answers[0].total)
    budget.check()
    cpsat.import_solver(budget)
    outcome = solver.run(solver.build(Shortlist(puzzle, ranked, gains)))
    if outcome.status == "optimal":
        best.record(0, compress(ranked, outcome.values))
    elif outcome.status != "infeasible":
        raise solver.stopped()


def _best_of_each_shape(puzzle: Puzzle, budget: Budget) -> Iterator[tuple[Placement, int]]:
    """Each shape's best placement, with its gain. Ties go to the earliest position."""
    (quota,), sign = inventory_of(puzzle).quotas, sign_of(puzzle)
    # Each free cell gets a bonus so large that a position with a blocked cell always loses.
    # A margin of blocked cells after each row keeps a piece from wrapping round.
    bonus, margin = 2 * quota.size * MAX_VALUE, [0] * quota.size
    lanes, stride = array(LANE), puzzle.width + len(margin)
    for values in puzzle.grid:
        lanes.extend([0 if value is None else bonus + sign * value for value in values] + margin)
    packed = int.from_bytes(lanes, "little")
    ones = int.from_bytes(array(LANE, [1]) * len(lanes), "little")
    shifted = cache(lambda row, column: packed >> LANE_BITS * (row * stride + column))
    for shape in quota.shapes:
        budget.check()
        added = reduce(add, starmap(shifted, shape.cells))
        lane, highest = _highest_lane(added, ones, len(lanes))
        if (gain := highest - quota.size * bonus) >= -quota.size * MAX_VALUE:
            top, left = divmod(lane, stride)
            cells = tuple((top + row, left + column) for row, column in shape.cells)
            yield Placement(shape.name, cells), gain


def _highest_lane(packed: int, ones: int, count: int) -> tuple[int, int]:
    """The first of `count` lanes that holds the highest value, and that value.

    Looking at every lane is slow. So add to all just what sets the top bit of those that beat a
    sample, and look only at these. `ones` has a 1 in each lane.
    """
    values = array(LANE, packed.to_bytes(count * LANE_BYTES, "little"))
    sampled, top_bit = max(values[::SAMPLE_STEP]), 1 << LANE_BITS - 1
    raised = packed + ones * (top_bit - 1 - sampled)
    top_bytes = raised.to_bytes(count * LANE_BYTES, "little")[LANE_BYTES - 1 :: LANE_BYTES]
    higher = [match.start() for match in re.finditer(rb"[\x80-\xff]", top_bytes)]
    lane = max(higher, key=values.__getitem__) if higher else values.index(sampled)
    return lane, values[lane]
