"""Finding the board of a known puzzle on a page, to read just its marks."""

from collections.abc import Iterator
from itertools import chain

from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.scanning.cells import CellSamples
from cpmodels.nonogram.scanning.grids import grid_of
from cpmodels.nonogram.scanning.holes import lattices
from cpmodels.nonogram.scanning.lattice import Extent, Lattice
from cpmodels.nonogram.scanning.layout import layout_of
from cpmodels.nonogram.scanning.marks import USUAL_BONUS, Marks, marks_in
from cpmodels.nonogram.scanning.overlay import Backdrop, backdrop_around
from cpmodels.nonogram.scanning.pixels import Array


def board_of(puzzle: Puzzle, page: Array) -> tuple[Marks, Backdrop] | None:
    """The marks and the picture of the page's first grid that has the puzzle's size.

    Digits say which way is up. If none are legible, it is the way that the marks fit best.
    """
    shape = puzzle.height, puzzle.width
    for lattice in lattices(page):
        layout = layout_of(lattice)
        if layout and layout.grid.shape == shape:
            centres = [numeral.centre for numeral in chain(*chain(*layout.sides.values()))]
            marks = _marks(layout.lattice, layout.grid, puzzle)
            return marks, backdrop_around(layout.lattice, layout.grid, centres)
        turns = [
            (_marks(turned, grid, puzzle), turned, grid)
            for turned, grid in _turns(lattice, grid_of(lattice))
            if grid.shape == shape
        ]
        if turns:
            marks, turned, grid = max(
                turns, key=lambda turn: turn[0].support(puzzle) + USUAL_BONUS * (turn is turns[0])
            )
            return marks, backdrop_around(turned, grid, [])
    return None


def _turns(lattice: Lattice, grid: Extent) -> Iterator[tuple[Lattice, Extent]]:
    lattice = lattice.fitted_to(grid)
    for _ in range(4):
        yield lattice, grid
        lattice, grid = lattice.turned(grid)


def _marks(lattice: Lattice, grid: Extent, puzzle: Puzzle) -> Marks:
    cells = CellSamples(lattice, grid)
    return marks_in(cells, cells.white(), puzzle)
