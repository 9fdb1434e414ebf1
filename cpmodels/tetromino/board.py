"""What a drawing shows, as text or as a picture: a grid, or part of it, and the pieces on it."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from cpmodels.tetromino.grid import Grid
from cpmodels.tetromino.shapes import Cell, Placement

BORDER = 2
"""The cells shown on each side of a piece, when the whole grid is too large."""
MAX_DIGITS = 20
PIECE_COLOURS = (
    *("#f4a261", "#8ecae6", "#a7d489", "#f6d860", "#cdb4f0", "#f59fb4"),
    *("#7fd6c2", "#d9b48f", "#9fb0f5", "#f28b7d", "#d3e072", "#e3a6e0"),
)


class Window(NamedTuple):
    """Some rows and columns of a grid."""

    rows: range
    columns: range


class Board(NamedTuple):
    """A grid and the pieces on it."""

    grid: Grid
    is_tiling: bool
    placements: Sequence[Placement] = ()
    caption: str = ""

    @property
    def whole(self) -> Window:
        """Every cell."""
        return Window(range(len(self.grid)), range(len(self.grid[0])))

    def around(self, placement: Placement) -> Window:
        """A piece and its surroundings."""
        rows, columns = zip(*placement.cells, strict=True)
        return Window(_padded(rows, len(self.grid)), _padded(columns, len(self.grid[0])))


def _padded(places: Sequence[int], size: int) -> range:
    return range(max(0, min(places) - BORDER), min(size, max(places) + BORDER + 1))


def numeral(value: int | None) -> str:
    """A cell as the input has it, except that an enormous number is rounded."""
    if value is None:
        return "x"
    return str(value) if abs(value) < 10**MAX_DIGITS else f"{Decimal(value):.2e}"


def shades(placements: Sequence[Placement], count: int) -> dict[Cell, int]:
    """For each covered cell, one of `count` shades. Pieces that touch differ if possible."""
    chosen: dict[Cell, int] = {}
    for number, placement in enumerate(placements):
        near = {
            chosen.get(neighbour)
            for r, c in placement.cells
            for neighbour in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1))
        }
        in_turn = ((number + step) % count for step in range(count))
        shade = next((shade for shade in in_turn if shade not in near), number % count)
        chosen.update(dict.fromkeys(placement.cells, shade))
    return chosen
