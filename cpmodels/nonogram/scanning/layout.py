"""Which way up a grid is, and the numerals on each side of it."""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from cpmodels.nonogram.scanning.bands import Band, Side
from cpmodels.nonogram.scanning.cells import Swatches, grid_of
from cpmodels.nonogram.scanning.lattice import WHOLE_RING, Array, Extent, Lattice
from cpmodels.nonogram.scanning.numerals import Numeral, components, numerals_of
from cpmodels.nonogram.scanning.recogniser import glance

LEAST_CELL, MOST_CELL, GRID_PIXELS = 40, 96, 800
"""Pixels of a flattened page. A small grid gets larger cells, as its digits may be tiny in them."""
CLUED_SHARE = 0.5  # of a side's lines; the others may be empty
LEAST_SURENESS = 0.3
SAMPLE = 16  # numerals that are read to tell which way up a side is
FIRST_DEPTH = 8  # cells


class Layout(NamedTuple):
    """A grid, upright, with the numerals of each line on each side that has any."""

    lattice: Lattice
    grid: Extent
    sides: dict[Side, list[list[Numeral]]]

    def rest(self) -> Lattice:
        """The lattice outside this grid and its clues. Puzzles that are close share a lattice."""
        rows = self.sides.get("left") or self.sides["right"]
        columns = self.sides.get("top") or self.sides["bottom"]
        cells = np.floor([numeral.centre for numeral in chain(*rows, *columns)]).astype(int)
        first = np.minimum(cells.min(axis=0), self.grid[:2])
        last = np.maximum(cells.max(axis=0) + 1, self.grid[2:])
        return self.lattice.without(Extent(*first, *last))


def layout_of(lattice: Lattice) -> Layout | None:
    """None unless both the rows and the columns have numbers beside them."""
    grid = grid_of(lattice)
    # Tinted clue boxes can form a lattice of their own, with next to no blank in it.
    if min(grid.shape) < 2 or np.prod(grid.shape) < lattice.found.sum() / 8:
        return None
    cell = _cell(lattice, grid)
    upright = _upright(lattice.fitted_to(grid).shrunk(cell), grid, cell)
    return upright and _around(*upright)


def widened(layout: Layout, has_few_rows: bool) -> Iterator[Layout]:
    """With one more row or column, if it has a clue. Faint or filled cells may have hidden it."""
    sides: tuple[Side, ...] = ("left", "right") if has_few_rows else ("top", "bottom")
    for end, step in ((2, 1), (0, -1)):
        edges = list(layout.grid)
        edges[end + (not has_few_rows)] += step
        wider = _around(layout.lattice, Extent(*edges))
        if wider and wider.grid != layout.grid:
            added = (wider.sides[side][-(step > 0)] for side in sides if side in wider.sides)
            if any(added):
                yield wider


def _cell(lattice: Lattice, grid: Extent) -> int:
    side = min(lattice.pitch, GRID_PIXELS / max(grid.shape))
    return int(np.clip(side, LEAST_CELL, MOST_CELL))


def _around(lattice: Lattice, grid: Extent) -> Layout | None:
    names: tuple[Side, ...] = ("left", "top", "right", "bottom")
    found = {side: _side(lattice, grid, side, _cell(lattice, grid)) for side in names}
    sides = {side: lines for side, lines in found.items() if lines}
    if not (sides.keys() & {"left", "right"} and sides.keys() & {"top", "bottom"}):
        return None
    return _trimmed(Layout(lattice, grid, sides))


def _is_clued(lines: list[list[Numeral]]) -> bool:
    clued = sum(any(numeral.belongs > 0 for numeral in line) for line in lines)
    return clued >= CLUED_SHARE * len(lines)


def _upright(lattice: Lattice, grid: Extent, cell: int) -> tuple[Lattice, Extent] | None:
    """The quarter turn in which the numbers nearest to the columns read best.

    The puzzle cannot settle this, since clues read from the wrong end have a solution too.
    """
    best, best_score = None, LEAST_SURENESS
    for turn in range(4):
        # On a tie, as among 1s and 8s, trust clues on the top, and then the page as it lies.
        bonuses: dict[Side, float] = {"top": 0.1, "bottom": 0.0}
        for side, bonus in bonuses.items():
            if best_score >= 1 + bonus:
                continue
            lines = numerals_of(Band(lattice, grid, side, 3, cell))
            inks = [numeral.ink for line in lines for numeral in line if numeral.belongs > 0]
            # The recogniser reads a digit that lies on its side all too well.
            if not _is_clued(lines) or np.mean([_is_standing(ink) for ink in inks]) < 0.3:
                continue
            sureness = [guess.sureness for guess in glance(inks[:: 1 + len(inks) // SAMPLE])]
            score = float(np.mean(sureness)) + bonus + 0.02 * (turn == 0)
            if score > best_score:
                best, best_score = (lattice, grid), score
        lattice, grid = lattice.turned(grid)
    return best


def _is_standing(ink: Array) -> bool:
    """Whether the largest piece of the ink is taller than it is wide."""
    _, boxes = components(ink > 0.6)
    _, _, width, height, _ = max(boxes[1:].tolist(), key=lambda box: box[-1], default=[0] * 5)
    return bool(height > width)


def _side(lattice: Lattice, grid: Extent, side: Side, cell: int) -> list[list[Numeral]]:
    """The numerals on one side, from a band that is deepened until it holds them all, if any."""
    longest = grid.shape[side in ("left", "right")]
    # Enough for boxed clues. Open ones are seldom on the right or the bottom.
    index = ("top", "left", "bottom", "right").index(side)
    depth = max(abs(grid[index] - lattice.span[index]) + 3, FIRST_DEPTH * (index < 2))
    band = Band(lattice, grid, side, depth, cell)
    lines = numerals_of(band)
    nearest = [line[-(index < 2)].ink for line in lines if line]
    sample = glance(nearest[:: 1 + len(nearest) // 6]) if _is_clued(lines) else []
    if sum(guess.legibility for guess in sample) <= 0.4 * len(sample):
        return []  # a caption, or the grain of a desk
    while depth <= 2 * longest:
        outer_edge = band.position(0, depth * cell)[band.holds_rows]
        room = [abs(n.centre[band.holds_rows] - outer_edge) for line in lines for n in line]
        if min(room, default=depth) > 2.2:
            break
        depth *= 2
        lines = numerals_of(band := Band(lattice, grid, side, depth, cell))
    return lines


def _trimmed(layout: Layout) -> Layout:
    """The layout without any last lines that have no clue and are not an empty line of the grid.

    They are a drop shadow or grain if few cells are blank, and a neighbouring puzzle's clues if
    something is written in them.
    """
    cells = Swatches(layout.lattice, layout.grid)
    filled = cells.filled()
    blank = (layout.lattice.holes(layout.grid) | cells.crossed) & ~filled
    written = cells.written & ~cells.crossed & ~filled
    top, left, _, _ = layout.grid
    sides = layout.sides
    rows = _length(sides.get("left") or sides["right"], blank, written)
    columns = _length(sides.get("top") or sides["bottom"], blank.T, written.T)
    kept = {s: lines[: rows if s in ("left", "right") else columns] for s, lines in sides.items()}
    return Layout(layout.lattice, Extent(top, left, top + rows, left + columns), kept)


def _length(clues: list[list[Numeral]], blank: Array, written: Array) -> int:
    """How many of these lines belong to the grid."""
    clued = max(index for index, clue in enumerate(clues) if clue) + 1
    length = len(clues)
    if not written[:clued].any():  # or else the writing is a player's way to mark empty cells
        length = next((line for line in range(clued, length) if written[line].any()), length)
    while length > max(clued, 2) and blank[length - 1].mean() < WHOLE_RING:
        length -= 1
    return length
