"""Families of generated puzzles, for scaling an instance until a model breaks.

A `size` is one number for a square, or `(rows, columns)`. `pieces` and the `rules` are those of
`Puzzle`. The same `seed` gives the same grid. For a series, give each call one `random.Random`.
"""

from random import Random
from typing import Unpack

from cpmodels.errors import whole_number
from cpmodels.generating import Seed, Size, random_source, share, sides
from cpmodels.limits import MAX_TETROMINO_SIDE
from cpmodels.tetromino.inventory import Pieces
from cpmodels.tetromino.puzzle import Puzzle, PuzzleOptions

__all__ = ["hill", "holes", "noise", "plateau"]

MAX_VALUE = 10**12  # `Random.choices` is uniform only well below 2**53


def noise(
    size: Size,
    pieces: Pieces | None = None,
    *,
    low: int = 1,
    high: int = 1000,
    seed: Seed = 0,
    **rules: Unpack[PuzzleOptions],
) -> Puzzle:
    """Random values from `low` to `high`. The best places are few and far apart."""
    return Puzzle(_random_values(size, low, high, random_source(seed)), pieces, **rules)


def hill(
    size: Size, pieces: Pieces | None = None, *, seed: Seed = 0, **rules: Unpack[PuzzleOptions]
) -> Puzzle:
    """Positive values that fall smoothly from a random peak, for which all the pieces compete."""
    (height, width), rng = sides(size, MAX_TETROMINO_SIDE), random_source(seed)
    top, left, peak = rng.randrange(height), rng.randrange(width), height**2 + width**2
    grid = [[peak - (r - top) ** 2 - (c - left) ** 2 for c in range(width)] for r in range(height)]
    return Puzzle(grid, pieces, **rules)


def plateau(
    size: Size, pieces: Pieces | None = None, *, seed: Seed = 0, **rules: Unpack[PuzzleOptions]
) -> Puzzle:
    """Cells that are all worth 1, whatever the seed. Only the number covered matters."""
    return noise(size, pieces, low=1, high=1, seed=seed, **rules)


def holes(
    size: Size,
    pieces: Pieces | None = None,
    *,
    blocked: float = 0.2,
    low: int = 1,
    high: int = 1000,
    seed: Seed = 0,
    **rules: Unpack[PuzzleOptions],
) -> Puzzle:
    """`noise` in which each cell is a hole with the chance `blocked`."""
    blocked, rng = share("blocked", blocked), random_source(seed)
    values = _random_values(size, low, high, rng)
    grid = [[None if rng.random() < blocked else value for value in row] for row in values]
    return Puzzle(grid, pieces, **rules)


def _random_values(size: Size, low: int, high: int, rng: Random) -> list[list[int]]:
    height, width = sides(size, MAX_TETROMINO_SIDE)
    low = whole_number("low", low, -MAX_VALUE, MAX_VALUE)
    values = range(low, whole_number("high", high, low, MAX_VALUE) + 1)
    return [rng.choices(values, k=width) for _ in range(height)]
