"""A user's own model: a function that says which sets of cells the pieces may cover."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from types import MappingProxyType
from typing import Any, NamedTuple

from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError, InputError
from cpmodels.experiments.functions import add_note, function_name
from cpmodels.limits import MAX_MODEL_SIZE
from cpmodels.tetromino.candidates import MAX_OBJECTIVE, find_candidates
from cpmodels.tetromino.puzzle import Puzzle, inventory_of, sign_of
from cpmodels.tetromino.shapes import Cell, Placement

ModelFunction = Callable[[Any, Puzzle, Any], object]
"""Takes a `CpModel`, a puzzle, and for each cell the Boolean "a piece covers it"."""

Cells = frozenset[Cell]


def placements(
    cp: CpModel, puzzle: Puzzle, covered: Sequence[Sequence[IntVar]]
) -> dict[Placement, IntVar]:
    """Our model, as a user would write it. Returns the Boolean of each placement."""
    candidates, inventory = find_candidates(puzzle, Budget()), inventory_of(puzzle)
    used = [cp.new_bool_var(f"placement {number}") for number in range(len(candidates))]
    for number, quota in enumerate(inventory.quotas):
        placed = LinearExpr.sum([used[p] for p in candidates.of_quota(number)])
        cp.add_linear_constraint(placed, inventory.least(quota), inventory.most(quota))
    for row, column in product(range(puzzle.height), range(puzzle.width)):
        on_cell = [used[p] for p in candidates.on(row * puzzle.width + column)]
        cp.add_exactly_one(~covered[row][column], *on_cell)
        if puzzle.cover and puzzle.grid[row][column] is not None:
            cp.add_bool_or(covered[row][column])
    return dict(zip(candidates.placements(), used, strict=True))


MODELS: Mapping[str, ModelFunction] = MappingProxyType({"placements": placements})
"""Our model, for users to build on."""


def as_model(model: str | ModelFunction) -> ModelFunction:
    """The function that a name stands for, or the user's own."""
    if callable(model):
        return model
    if not isinstance(model, str) or model not in MODELS:
        wanted = f"{', '.join(MODELS)}, or a function (cp, puzzle, covered)"
        raise InputError(f"model: expected {wanted}, not {model!r:.40}")
    return MODELS[model]


def name_of(model: str | ModelFunction) -> str:
    """What messages and tables call a model."""
    return function_name(as_model(model))


class Encoded(NamedTuple):
    """A user's model of one puzzle."""

    cp: CpModel
    covered: dict[Cell, IntVar]
    """For the free cells only."""

    def cells_in(self, values: Sequence[int]) -> Cells:
        """The covered cells, given the value of each variable."""
        return frozenset(cell for cell, covered in self.covered.items() if values[covered.index])

    def showing(self, cells: Cells) -> list[int]:
        """The literals that are all true just when these cells, and no others, are covered."""
        return [v.index if cell in cells else ~v.index for cell, v in self.covered.items()]


def encode(puzzle: Puzzle, model: ModelFunction, budget: Budget) -> Encoded:
    """The model, with no objective. A blocked cell is never covered."""
    if puzzle.height * puzzle.width > MAX_MODEL_SIZE:
        raise GaveUpError(f"the model is too large: it has over {MAX_MODEL_SIZE:,} cells")
    cp, rows = CpModel(), []
    free: dict[Cell, IntVar] = {}
    for r, values in enumerate(puzzle.grid):
        budget.check()
        is_free = [int(value is not None) for value in values]
        rows.append(
            [cp.new_int_var(0, most, f"covered[{r}][{c}]") for c, most in enumerate(is_free)]
        )
        free |= {(r, c): covered for c, covered in enumerate(rows[r]) if is_free[c]}
    try:
        model(cp, puzzle, rows)
    except Exception as error:
        grid = [*map(list, puzzle.grid)]
        add_note(error, f"The model {name_of(model)} was given {puzzle!r}: {grid!r:.200}")
        raise
    cp.clear_objective()  # type: ignore[no-untyped-call]
    return Encoded(cp, free)


def add_objective(encoded: Encoded, puzzle: Puzzle) -> None:
    """Seek the greatest gain. Every tiling has the same, so those get no objective."""
    if not puzzle.cover:
        gains = [sign_of(puzzle) * (puzzle.grid[r][c] or 0) for r, c in encoded.covered]
        encoded.cp.maximize(LinearExpr.weighted_sum([*encoded.covered.values()], gains))


def check_values(puzzle: Puzzle, name: str = "grid") -> None:
    """Refuse a grid whose sum CP-SAT could not hold."""
    if sum(abs(value or 0) for row in puzzle.grid for value in row) >= MAX_OBJECTIVE:
        raise InputError(
            f"{name}: the values are too large for a model of your own: without their signs, "
            f"they must add up to less than {MAX_OBJECTIVE:,}"
        )
