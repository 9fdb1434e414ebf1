"""Which cells of a lattice are the grid, rather than its clues or the page around it."""

import cv2
import numpy as np

from cpmodels.nonogram.scanning.cells import DEEPEST_SHADOW, SHADOW_STEP, CellSamples, spread
from cpmodels.nonogram.scanning.lattice import Extent, Lattice, within
from cpmodels.nonogram.scanning.pixels import Array, components, contrast
from cpmodels.nonogram.scanning.signs import Sign, look_like

# Lines beyond a lattice that fills may hide. A narrow one may be a scrap of a grid of usual size.
FEW_HIDDEN, MOST_HIDDEN, USUAL_SIDE = 3, 10, 15
COPY_LIKENESS = 0.9  # the correlation of a game's mark with its copies; no two digits have as much
CLUE_SHARE = 0.4  # of a line's cells that have numbers if it is of clues; short clues leave gaps
PRESENT_SHARE = 0.3  # of a line's cells that show if it is there at all; glare and marks hide some
FRAME_WEIGHT = 0.7  # of a cell that shows only a frame, as a caption's letters can make one


def grid_of(lattice: Lattice) -> Extent:
    """The grid without its clues."""
    margin = max(FEW_HIDDEN, min(MOST_HIDDEN, USUAL_SIDE - min(lattice.span.shape)))
    span = lattice.span.grown(margin)
    cells = CellSamples(lattice, span)
    numbers = cells.signs == Sign.OTHER
    is_cell = lattice.holes(span) | cells.crossed | _hidden_fills(cells, lattice, span)
    present = np.maximum(is_cell, FRAME_WEIGHT * within(lattice.known, span))
    grid = _grown(present, numbers)
    # Ink that recurs inside the grid is a game's own mark, and so is no number anywhere.
    inside = np.zeros_like(numbers)
    inside[grid.top : grid.bottom, grid.left : grid.right] = True
    if (examples := numbers & inside).sum() > 1:
        grid = _grown(present, numbers & ~look_like(cells.ink, examples, COPY_LIKENESS))
    return Extent(*(side - margin for side in grid))


def _grown(present: Array, numbers: Array) -> Extent:
    """The largest square with no numbers, grown a line at a time until it meets the clues."""
    blank = np.pad((present > 0) & ~numbers, 1).view(np.uint8)
    room = cv2.distanceTransform(blank, cv2.DIST_C, 3)[1:-1, 1:-1]
    row, column = map(int, np.unravel_index(room.argmax(), room.shape))
    reach = max(int(room.max()), 1)
    sides = [row - reach + 1, column - reach + 1, row + reach, column + reach]
    while True:
        top, left, bottom, right = sides
        beyond = [
            np.s_[max(top - 1, 0) : top, left:right],
            np.s_[top:bottom, max(left - 1, 0) : left],
            np.s_[bottom : bottom + 1, left:right],
            np.s_[top:bottom, right : right + 1],
        ]
        # The side with the fewest numbers grows first, and of those the longest.
        open_sides = [
            (numbers[line].mean(), -present[line].size, side)
            for side, line in enumerate(beyond)
            if present[line].size and present[line].mean() > PRESENT_SHARE
        ]
        if not open_sides or min(open_sides)[0] >= CLUE_SHARE:
            return Extent(*sides)
        side = min(open_sides)[2]
        sides[side] += 1 if side >= 2 else -1


def _hidden_fills(cells: CellSamples, lattice: Lattice, span: Extent) -> Array:
    """The filled cells that show no rule.

    They are an island of another colour than the holes nearby, which reaches in among those, and
    has nothing written on it. The page around the grid is none of that.
    """
    regions = cells.regions()
    is_text = (cells.signs == Sign.OTHER) & ~within(lattice.known, span)
    page = [*regions[[0, -1]].flat, *regions[:, [0, -1]].flat, *regions[is_text]]
    paper = spread(cells.colours, lattice.holes(span))
    faintest = SHADOW_STEP if lattice.is_screenshot else 1 - DEEPEST_SHADOW
    islands, _ = components(~np.isin(regions, page) & (contrast(cells.colours, paper) > faintest))
    among_holes = within(np.ones_like(lattice.found), span)
    return np.asarray((islands > 0) & np.isin(islands, islands[among_holes]))
