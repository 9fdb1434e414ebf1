"""A grid of numbers, and the rules for placing pieces on it."""

from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypedDict

from cpmodels.errors import InputError, one_of
from cpmodels.files import EXAMPLE
from cpmodels.tetromino.board import Board
from cpmodels.tetromino.grid import Grid, as_grid
from cpmodels.tetromino.inventory import Inventory, Pieces, Quota, quotas

EXAMPLES = {
    "statement": [[6, 5, 4, 3, 1], [3, 4, 4, 14, 1], [6, 1, 3, 15, 5], [3, 5, 1, 16, 20]],
}


class PuzzleOptions(TypedDict, total=False):
    """The keyword arguments of `Puzzle`, for functions that pass them on."""

    at_most: bool
    flip: bool
    rotate: bool
    minimize: bool
    cover: bool


@dataclass(frozen=True, init=False, repr=False)
class Puzzle:
    """Place pieces on `grid`, with no overlap, to cover the largest sum.

    `grid` is rows of integers, an array or a data frame; None or a masked cell is blocked.
    `pieces` is a number of tetrominoes of any kind, or an inventory such as `"T:2,L:3"`,
    `["T", "###/#.#"]` or `{"T": 2, "L": None}`. It is one piece by default, and any number
    with `at_most` or `cover`.
    """

    grid: Grid
    at_most: bool
    """The numbers of pieces are upper bounds."""
    flip: bool
    """A piece may be turned over. Always false when it may not rotate."""
    rotate: bool
    minimize: bool
    cover: bool
    """Every free cell must be covered."""
    quotas: tuple[Quota, ...]
    """Which pieces to place, and how many."""

    def __init__(
        self,
        grid: Any,
        pieces: Pieces | None = None,
        *,
        at_most: bool = False,
        flip: bool = True,
        rotate: bool = True,
        minimize: bool = False,
        cover: bool = False,
    ) -> None:
        if pieces is None and not (at_most or cover):
            pieces = 1
        vars(self).update(
            quotas=quotas(pieces, rotate=rotate, flip=flip and rotate),
            grid=as_grid(grid),
            at_most=bool(at_most),
            flip=bool(flip and rotate),
            rotate=bool(rotate),
            minimize=bool(minimize),
            cover=bool(cover),
        )

    @property
    def height(self) -> int:
        """The number of rows."""
        return len(self.grid)

    @property
    def width(self) -> int:
        """The number of columns."""
        return len(self.grid[0])

    @property
    def pieces(self) -> int | None:
        """How many pieces there are in all. None if any number of some kind will do."""
        counts = [quota.count for quota in self.quotas]
        return None if None in counts else sum(filter(None, counts))

    @cached_property
    def _inventory(self) -> Inventory:
        blocked = sum(row.count(None) for row in self.grid)
        return Inventory(self.quotas, self.at_most, self.height * self.width - blocked)

    def __repr__(self) -> str:
        pieces = ",".join(
            (f"{quota.pieces[0].name}:" if len(quota.pieces) == 1 else "")
            + ("any" if quota.count is None else str(quota.count))
            for quota in self.quotas
        )
        rules = {
            "at most": self.at_most,
            "no flip": self.rotate and not self.flip,
            "no rotate": not self.rotate,
            "minimize": self.minimize,
            "cover": self.cover,
        }
        chosen = "".join(f", {rule}" for rule, holds in rules.items() if holds)
        return f"<Puzzle {self.height} rows by {self.width} columns, pieces {pieces:.60}{chosen}>"

    def _board_(self) -> Board:
        return Board(self.grid, self.cover)

    def _repr_svg_(self) -> str | None:
        from cpmodels.tetromino import display

        return display.svg(self._board_())

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        from cpmodels.tetromino import display

        return display.png(self._board_())


def inventory_of(puzzle: Puzzle) -> Inventory:
    """The pieces to place. It is no property, since every member of `Puzzle` is public API."""
    return puzzle._inventory


def with_inventory(puzzle: Puzzle, inventory: Inventory) -> Puzzle:
    """The same grid and rules, with other numbers of pieces. The grid is not checked again."""
    other = copy(puzzle)
    vars(other).update(_inventory=inventory, quotas=inventory.quotas, at_most=inventory.at_most)
    return other


def sign_of(puzzle: Puzzle) -> int:
    """A total times this is a *gain*, of which more is always better."""
    return -1 if puzzle.minimize else 1


def require_puzzle(puzzle: object) -> Puzzle:
    """The puzzle. A bare grid, or anything else that is passed in its place, is refused."""
    if not isinstance(puzzle, Puzzle):
        raise InputError(f"expected a tetromino.Puzzle(grid), not {type(puzzle).__name__}")
    return puzzle


def example(name: str = "statement") -> Puzzle:
    """A bundled puzzle. `statement` is the grid that comes with the original problem."""
    one_of("example", name, EXAMPLES)
    return Puzzle(EXAMPLES[name])


def named_example(name: object) -> Puzzle | None:
    """The bundled puzzle that `"example:NAME"` stands for. None for any other argument."""
    is_example = isinstance(name, str) and name.startswith(EXAMPLE)
    return example(str(name).removeprefix(EXAMPLE)) if is_example else None
