"""Grids that come with the package."""

from cpmodels.checks import one_of
from cpmodels.tetromino.puzzle import Puzzle

GRIDS = {
    "statement": [[6, 5, 4, 3, 1], [3, 4, 4, 14, 1], [6, 1, 3, 15, 5], [3, 5, 1, 16, 20]],
}


def example(name: str = "statement") -> Puzzle:
    """A bundled puzzle. `statement` is the grid that comes with the original problem."""
    one_of("example", name, GRIDS)
    return Puzzle(GRIDS[name])
