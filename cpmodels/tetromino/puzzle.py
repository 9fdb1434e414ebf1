"""A grid of numbers, and the rules for placing pieces on it."""

import numbers
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import islice
from typing import Any

from cpmodels.errors import InputError, one_of
from cpmodels.limits import MAX_TETROMINO_SIDE
from cpmodels.tetromino.inventory import Inventory, Pieces, Quota, quotas
from cpmodels.text import counted

Row = tuple[int | None, ...]
Grid = tuple[Row, ...]
"""None is a blocked cell."""

BLOCKED = ("x", "X")
EXACT_FLOATS = 2**53  # from here on a float may be a rounded integer
TOO_LARGE = f"the grid is larger than the limit of {MAX_TETROMINO_SIDE} cells a side"
EXAMPLES = {
    "statement": [[6, 5, 4, 3, 1], [3, 4, 4, 14, 1], [6, 1, 3, 15, 5], [3, 5, 1, 16, 20]],
}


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
    _quotas: tuple[Quota, ...]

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
            _quotas=quotas(pieces, rotate=rotate, flip=flip and rotate),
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

    @cached_property
    def _inventory(self) -> Inventory:
        blocked = sum(row.count(None) for row in self.grid)
        return Inventory(self._quotas, self.at_most, self.height * self.width - blocked)

    def __repr__(self) -> str:
        pieces = ",".join(
            (f"{quota.pieces[0].name}:" if len(quota.pieces) == 1 else "")
            + ("any" if quota.count is None else str(quota.count))
            for quota in self._quotas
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

    def _repr_svg_(self) -> str:
        from cpmodels.tetromino import display

        return display.svg(self)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        from cpmodels.tetromino import display

        return display.png(self)


def inventory_of(puzzle: Puzzle) -> Inventory:
    """The pieces to place. A function, since the members of `Puzzle` are promised to users."""
    return puzzle._inventory


def sign_of(puzzle: Puzzle) -> int:
    """A total times this is a *gain*, of which more is always better."""
    return -1 if puzzle.minimize else 1


def require_puzzle(puzzle: object) -> None:
    """Refuse a bare grid, or anything else that is passed in place of a puzzle."""
    if not isinstance(puzzle, Puzzle):
        raise InputError(f"expected a tetromino.Puzzle(grid), not {type(puzzle).__name__}")


def example(name: str = "statement") -> Puzzle:
    """A bundled puzzle. `statement` is the grid that comes with the original problem."""
    one_of("example", name, EXAMPLES)
    return Puzzle(EXAMPLES[name])


def as_grid(grid: Any) -> Grid:
    """Lists, an array or a data frame as a rectangle of exact integers and blocked cells."""
    rows = _listed(_unwrapped(grid), "grid: expected rows of integers")
    checked = tuple(_row(row, number) for number, row in enumerate(rows, 1))
    if not any(checked):
        raise InputError("grid: expected at least one cell")
    for number, row in enumerate(checked, 1):
        if len(row) != len(checked[0]):
            expected = counted(len(checked[0]), "value")
            raise InputError(f"row {number}: expected {expected} as in row 1, not {len(row)}")
    return checked


def _unwrapped(grid: Any) -> Any:
    """Arrays and data frames as lists, without importing numpy or pandas to recognise them."""
    if not hasattr(grid, "shape"):
        return grid
    if len(grid.shape) != 2:
        raise InputError(f"grid: expected 2 dimensions, not {len(grid.shape)}")
    if max(grid.shape) > MAX_TETROMINO_SIDE:
        raise InputError(TOO_LARGE)
    if hasattr(grid, "notna"):  # pandas stores None as NaN or NA
        grid = grid.astype(object).where(grid.notna(), None).to_numpy()
    return grid.tolist() if hasattr(grid, "tolist") else grid  # a masked cell becomes None


def _listed(items: Any, complaint: str) -> tuple[Any, ...]:
    if not isinstance(items, Iterable) or isinstance(items, str | bytes | Mapping | Set):
        raise InputError(f"{complaint}, not {items!r:.40}")
    listed = tuple(islice(items, MAX_TETROMINO_SIDE + 1))
    if len(listed) > MAX_TETROMINO_SIDE:
        raise InputError(TOO_LARGE)
    return listed


def _row(row: Any, number: int) -> Row:
    values = _listed(
        row.tolist() if hasattr(row, "tolist") else row,
        f"row {number}: expected a list of integers",
    )
    if set(map(type, values)) <= {int, type(None)}:
        return values
    return tuple(_value(value, number, column) for column, value in enumerate(values, 1))


def _value(value: Any, row: int, column: int) -> int | None:
    if value is None or (isinstance(value, str) and value in BLOCKED):
        return None
    try:
        return _integer(value)
    except InputError as error:
        raise InputError(f"row {row}, column {column}: expected an integer, {error}") from None


def _integer(value: Any) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Real | Decimal):
        raise InputError(f"not {value!r:.40}")
    number: Any = value
    if not isinstance(value, numbers.Rational):
        is_nan = isinstance(value, Decimal) and value.is_nan()
        if is_nan or not abs(float(value)) < EXACT_FLOATS:
            raise InputError(f"not {value!s:.40}; use an int, or None for a blocked cell")
    if number != int(number):
        raise InputError(f"not {value!s:.40}; scale fractions to whole numbers")
    return int(number)
