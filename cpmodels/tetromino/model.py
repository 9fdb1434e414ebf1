"""The tetromino model, in plain CP-SAT: a choice over the shapes and their positions.

Each placement, a shape at a position, has a Boolean that is true when it is used. Each rule is one
function. `encoding.py` writes the same model in bulk, for `solve`.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError, InputError, whole_number
from cpmodels.tetromino.candidates import GainScale, check_size, within_range
from cpmodels.tetromino.inventory import Inventory, Quota
from cpmodels.tetromino.puzzle import Puzzle, inventory_of, require_puzzle, sign_of
from cpmodels.tetromino.result import Placement, Result
from cpmodels.tetromino.search import solve_and_forbid
from cpmodels.tetromino.shapes import Cell, Piece, extent
from cpmodels.tetromino.verdict import BestAnswers

Choices = dict[Placement, IntVar]
Covering = dict[Cell, list[IntVar]]


def build_model(puzzle: Puzzle) -> "Model":
    """The puzzle as a CP-SAT model. Nothing is pruned: added constraints may need any placement."""
    require_puzzle(puzzle)
    try:
        check_size(puzzle, Budget())
    except GaveUpError as too_large:
        raise InputError(str(too_large)) from None

    cp, inventory = CpModel(), inventory_of(puzzle)
    used: Choices = {}
    for quota in inventory.quotas:
        of_quota = new_choices(cp, puzzle, quota)
        meet_quota(cp, of_quota, inventory.least(quota), inventory.most(quota))
        used |= of_quota
    covering = by_cell(used)
    if puzzle.cover:  # every tiling has the same total, so there is no objective
        cover_every_cell(cp, puzzle, covering)
        return Model(puzzle, cp, used, covering, GainScale(sign_of(puzzle)))
    forbid_overlaps(cp, inventory, covering)
    return Model(puzzle, cp, used, covering, maximize_gain(cp, puzzle, used))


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


def maximize_gain(cp: CpModel, puzzle: Puzzle, used: Choices) -> GainScale:
    """The covered sum is as large as it can be; or under `minimize`, its negation is."""
    grid, sign = puzzle.grid, sign_of(puzzle)
    gains = [sign * sum([grid[row][column] or 0 for row, column in p.cells]) for p in used]
    weights, scale = within_range(puzzle, gains)  # the gains, unless they would overflow
    cp.maximize(LinearExpr.weighted_sum(list(used.values()), weights.tolist()))
    return scale


class Model:
    """What `build_model` returns. Add constraints to `cp`, then call `solve`."""

    def __init__(
        self, puzzle: Puzzle, cp: CpModel, used: Choices, covering: Covering, scale: GainScale
    ) -> None:
        self.puzzle, self.cp = puzzle, cp
        self._used, self._covering, self._scale = used, covering, scale
        self._by_index, self._objective = list(used), _objective(cp)

    @property
    def placements(self) -> dict[Placement, IntVar]:
        """For each placement, the Boolean that is true when it is used."""
        return self._used

    def covering(self, row: int, column: int) -> list[IntVar]:
        """The Booleans of the placements on a cell. Their sum is 1 if it is covered, else 0."""
        row = whole_number("row", row, 0, self.puzzle.height - 1)
        column = whole_number("column", column, 0, self.puzzle.width - 1)
        return list(self._covering.get((row, column), []))

    def solve(
        self,
        *,
        top: int = 1,
        time_limit: float | None = None,
        workers: int = 1,
        seed: int = 0,
        parameters: Mapping[str, object] | None = None,
    ) -> Result:
        """Solve the model as it stands, added constraints included. It is left unchanged.

        `parameters` are fields of CP-SAT's `SatParameters`. They replace our tuned ones, so an
        empty dictionary gives CP-SAT's defaults.
        """
        budget, best = Budget(time_limit, workers, seed), BestAnswers(self.puzzle)
        top = whole_number("top", top, 1)
        if _objective(self.cp) != self._objective:
            raise InputError("the objective was changed: solve `model.cp` with your own CpSolver")
        with best.until_given_up():
            solve_and_forbid(
                self.cp.clone(),
                best,
                top,
                budget,
                count=len(self._by_index),
                decode=lambda chosen: (self._by_index[index] for index in chosen),
                scale=self._scale,
                parameters=parameters,
            )
            best.reason = "no placement meets all the model's constraints"
        return best.result(budget)

    def __repr__(self) -> str:
        proto = self.cp.proto
        size = f"{len(proto.variables):,} variables, {len(proto.constraints):,} constraints"
        return f"<Model of {self.puzzle!r}: {size}>"


def _objective(cp: CpModel) -> str:
    return str(cp.proto.objective) if cp.has_objective() else ""
