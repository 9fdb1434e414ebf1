"""The original problem, one piece on a modest grid, with no numpy.

Loading numpy would take longer than the work, and more memory than an online judge allows. By the
exchange rule, only each shape's best position matters, and CP-SAT chooses among those.

To find them, the grid is packed into one Python integer, with a *lane* of 32 bits for each cell.
Shifting it by each cell of a shape, and adding, gives the shape's sum at every position at once.
"""

from array import array
from collections.abc import Iterator
from itertools import compress

from cpmodels import cpsat
from cpmodels.budget import Budget
from cpmodels.tetromino.parameters import adapted, stopped
from cpmodels.tetromino.puzzle import Puzzle, inventory_of, sign_of
from cpmodels.tetromino.result import Placement
from cpmodels.tetromino.verdict import BestAnswers

LANE, LANE_BITS = "I", 32
MAX_CELLS = 100_000  # on more, numpy makes up for its loading
MAX_PIECE_CELLS = 8
MAX_VALUE = 2**24  # with such a piece, small enough that no lane overflows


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


def find_best(best: BestAnswers, budget: Budget, parameters: cpsat.Parameters | None) -> None:
    """Record the best answer, if there is one."""
    with budget.stage("presolve"):
        gains = dict(_best_of_each_shape(best.puzzle, budget))
    ranked = sorted(gains, key=lambda placement: (-gains[placement], placement.cells[0]))
    if ranked:  # loading OR-Tools cannot be cut short, so there is an answer to give before it
        best.record(0, ranked[:1])
        best.tighten(best.answers[0].total)
    budget.check()
    cpsat.import_solver(budget)
    with budget.stage("building"):
        cp, count = cpsat.BareModel(), len(ranked)
        cpsat.add_booleans(cp, count, budget)
        cpsat.require_exactly_one(cp, range(count))
        # Of equal gains, the earliest on the grid wins.
        cpsat.maximise(cp, [count * gains[each] - rank for rank, each in enumerate(ranked)])
    outcome = cpsat.run(cp, budget, adapted(parameters, {}))
    if outcome.status == "optimal":
        best.record(0, compress(ranked, outcome.values))
    elif outcome.status != "infeasible":
        raise stopped(budget, parameters)


def _best_of_each_shape(puzzle: Puzzle, budget: Budget) -> Iterator[tuple[Placement, int]]:
    """With its gain. Ties go to the earliest position."""
    (quota,), sign = inventory_of(puzzle).quotas, sign_of(puzzle)
    # A free cell has a bonus that no values can make up for. The margin is blocked, with a 0.
    bonus, margin = 2 * quota.size * MAX_VALUE, [0] * quota.size
    lanes, stride = array(LANE), puzzle.width + len(margin)
    for values in puzzle.grid:
        lanes.extend([0 if value is None else bonus + sign * value for value in values] + margin)
    packed = int.from_bytes(lanes, "little")
    for shape in quota.shapes:
        budget.check()
        added = sum(packed >> LANE_BITS * (row * stride + column) for row, column in shape.cells)
        sums = array(LANE, added.to_bytes(len(lanes) * lanes.itemsize, "little"))
        highest = max(sums)
        if (gain := highest - quota.size * bonus) >= -quota.size * MAX_VALUE:
            top, left = divmod(sums.index(highest), stride)
            cells = tuple((top + row, left + column) for row, column in shape.cells)
            yield Placement(shape.name, cells), gain
