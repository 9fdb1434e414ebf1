"""The tetromino model, in plain CP-SAT: a choice over the shapes and their positions.

Each placement, a shape at a position, has a Boolean that is true when it is used. Each rule is one
function. `encoding.py` writes the same model in bulk, for `solve` and for large grids.
"""

from collections import defaultdict
from collections.abc import Iterator

from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr

from cpmodels.tetromino.candidates import within_range
from cpmodels.tetromino.inventory import Inventory, Quota
from cpmodels.tetromino.puzzle import Puzzle, inventory_of, sign_of
from cpmodels.tetromino.result import Placement
from cpmodels.tetromino.shapes import Cell, Piece, extent

Choices = dict[Placement, IntVar]
Covering = dict[Cell, list[IntVar]]


def add_puzzle(cp: CpModel, puzzle: Puzzle) -> Choices:
    """Write the whole model into an empty `cp`, and return each placement's Boolean."""
    inventory = inventory_of(puzzle)
    used: Choices = {}
    for quota in inventory.quotas:
        of_quota = new_choices(cp, puzzle, quota)
        meet_quota(cp, of_quota, inventory.least(quota), inventory.most(quota))
        used |= of_quota
    if puzzle.cover:  # every tiling has the same total, so there is no objective
        cover_every_cell(cp, puzzle, by_cell(used))
    else:
        forbid_overlaps(cp, inventory, by_cell(used))
        maximize_gain(cp, puzzle, used)
    return used


def new_choices(cp: CpModel, puzzle: Puzzle, quota: Quota) -> Choices:
    """A Boolean for each shape at each position. The five tetrominoes have 19 shapes."""
    return {
        Placement(shape.name, cells): cp.new_bool_var(f"{shape.name}{turn}_at_{top}_{left}")
        for turn, shape in enumerate(quota.shapes)
        for (top, left), cells in positions(shape, puzzle)
    }


def positions(shape: Piece, puzzle: Puzzle) -> Iterator[tuple[Cell, tuple[Cell, ...]]]:
    """Each top left corner from which the shape lies on free cells, with those cells."""
    height, width = extent(shape.cells)
    for top in range(puzzle.height - height + 1):
        for left in range(puzzle.width - width + 1):
            cells = tuple([(top + row, left + column) for row, column in shape.cells])
            if None not in [puzzle.grid[row][column] for row, column in cells]:
                yield (top, left), cells


def by_cell(used: Choices) -> Covering:
    """For each cell, the Booleans of the placements on it."""
    covering = defaultdict(list)
    for placement, is_used in used.items():
        for cell in placement.cells:
            covering[cell].append(is_used)
    return dict(sorted(covering.items()))


def meet_quota(cp: CpModel, used: Choices, least: int, most: int) -> None:
    """The right number of pieces is placed."""
    cp.add_linear_constraint(LinearExpr.sum(list(used.values())), least, most)


def forbid_overlaps(cp: CpModel, inventory: Inventory, covering: Covering) -> None:
    """At most one piece lies on a cell. A lone piece needs no such rule."""
    if sum(map(inventory.most, inventory.quotas)) > 1:
        for on_cell in covering.values():
            cp.add_at_most_one(on_cell)


def cover_every_cell(cp: CpModel, puzzle: Puzzle, covering: Covering) -> None:
    """Exactly one piece lies on each free cell."""
    for row, values in enumerate(puzzle.grid):
        for column, value in enumerate(values):
            if value is not None:
                cp.add_exactly_one(covering.get((row, column), []))


def maximize_gain(cp: CpModel, puzzle: Puzzle, used: Choices) -> None:
    """The covered sum is as large as it can be; or under `minimize`, its negation is."""
    grid, sign = puzzle.grid, sign_of(puzzle)
    gains = [sign * sum([grid[row][column] or 0 for row, column in p.cells]) for p in used]
    weights, _ = within_range(puzzle, gains)  # the gains, unless they would overflow
    cp.maximize(LinearExpr.weighted_sum(list(used.values()), weights.tolist()))
