"""Which way up a grid is, and the numerals on each side of it."""

from collections.abc import Iterator
from itertools import chain, product
from typing import NamedTuple

import numpy as np

from cpmodels.nonogram.scanning.bands import Band, Side
from cpmodels.nonogram.scanning.cells import CellSamples
from cpmodels.nonogram.scanning.grids import grid_of
from cpmodels.nonogram.scanning.lattice import RULED_SHARE, Extent, Lattice
from cpmodels.nonogram.scanning.numerals import Numeral, numerals_of
from cpmodels.nonogram.scanning.pixels import Array, components
from cpmodels.nonogram.scanning.recogniser import recognise, recognise_once
from cpmodels.nonogram.scanning.strikes import unstruck

# Pixels of a flattened page. A small grid gets larger cells, as its digits may be tiny in them.
LEAST_CELL, MOST_CELL, GRID_PIXELS = 40, 96, 800
# Share of its lattice that a grid covers. Tinted clue boxes can form a lattice with next to none.
LEAST_GRID_SHARE = 1 / 8
CLUED_SHARE = 0.5  # of a side's lines that must have a number; the others may be empty lines

# Which way is up.
TURN_DEPTH = 3  # cells of the clues that are looked at; the nearest numbers are enough
TURN_SAMPLE = 16  # numerals that are read for each turn, as recognising is the slow step
STROKE_INK = 0.6  # of a digit's darkness; blur that joins two digits is fainter
STANDING_SHARE = 0.3  # of upright numerals that are taller than wide; two digits that touch are not
MOSTLY_STANDING = 0.5  # with fewer, they may have been widened by being struck out
LEAST_CONFIDENCE = 0.3  # the mean for printed digits is higher, even on a poor photo
# 1s and 8s read as well upside down. Such a tie goes to clues on top, then to the page as it lies.
TOP_BONUS, UNTURNED_BONUS = 0.1, 0.02

# How far the clues reach, in cells.
BEYOND_BOXES = 3  # looked at past the last box, to see that the clues end there
OPEN_DEPTH = 8  # holds most unboxed clues at the first try
CLEAR_MARGIN = 2.2  # blank beyond the last number; wider than the gap between two numbers
SIDE_SAMPLE = 6  # numerals that are read to see whether a side has clues at all
LEAST_LEGIBILITY = 0.4  # their mean; a caption or the grain of a desk is less like numbers

# Lines beyond the grid that was found.
KNOWN_LINES = 4  # looked at beside each, to show the size and the place of a number
MOST_HIDDEN_LINES = 20  # at each end; bounds the work on a page of tables


class Layout(NamedTuple):
    """A grid, upright, with the numerals of each line on each side that has any."""

    lattice: Lattice
    grid: Extent
    sides: dict[Side, list[list[Numeral]]]

    @property
    def size(self) -> tuple[int, int]:
        """The grid's width and height."""
        return self.grid.shape[::-1]

    def rest(self) -> Lattice:
        """The lattice outside this grid and its clues. Puzzles that are close share a lattice."""
        rows = self.sides.get("left") or self.sides["right"]
        columns = self.sides.get("top") or self.sides["bottom"]
        cells = np.floor([numeral.centre for numeral in chain(*rows, *columns)]).astype(int)
        first = np.minimum(cells.min(axis=0), self.grid[:2])
        last = np.maximum(cells.max(axis=0) + 1, self.grid[2:])
        return self.lattice.without(Extent(*first, *last))


def layout_of(lattice: Lattice) -> Layout | None:
    """The lattice's grid and clues, or None unless both its rows and its columns have numbers."""
    grid = grid_of(lattice)
    if min(grid.shape) < 2 or np.prod(grid.shape) < LEAST_GRID_SHARE * lattice.found.sum():
        return None
    cell = _cell_pixels(lattice, grid)
    upright = _upright(lattice.fitted_to(grid).shrunk(cell), grid, cell)
    layout = upright and _with_clues(*upright)
    return layout and _trimmed(layout)


def widened(layout: Layout) -> Iterator[Layout]:
    """The layouts that go on as far as the clues do. Fills can hide the rest of a grid."""
    lattice, grid, sides = layout
    row_side: Side = "left" if "left" in sides else "right"
    column_side: Side = "top" if "top" in sides else "bottom"
    cell = _cell_pixels(lattice, grid)
    top, bottom = _clued_ends(lattice, grid, row_side, cell)
    left, right = _clued_ends(lattice, grid, column_side, cell)
    taller, wider = grid._replace(top=top, bottom=bottom), grid._replace(left=left, right=right)
    for extent in dict.fromkeys([Extent(top, left, bottom, right), taller, wider]):
        if extent != grid and (other := _with_clues(lattice, extent)):
            yield other


def _clued_ends(lattice: Lattice, grid: Extent, side: Side, cell: int) -> list[int]:
    """Where the lines start and end, if each further one with a number on this side is added."""
    axis = int(side in ("top", "bottom"))
    ends = [grid[axis], grid[axis + 2]]
    for end, step in ((1, 1), (0, -1)):
        for _ in range(MOST_HIDDEN_LINES):
            edges = list(grid)
            known = min(KNOWN_LINES, ends[1] - ends[0])
            edges[axis], edges[axis + 2] = sorted((ends[end] - step * known, ends[end] + step))
            line = numerals_of(Band(lattice, Extent(*edges), side, TURN_DEPTH, cell))[-end]
            read = recognise([numeral.ink for numeral in line if numeral.belongs > 0])
            if not any(recognition.legibility > LEAST_LEGIBILITY for recognition in read):
                break
            ends[end] += step
    return ends


def resized(layout: Layout, width: int, height: int) -> Iterator[Layout]:
    """The layouts of this size that share a corner with this one, and that have clues."""
    lattice, (top, left, bottom, right), _ = layout
    if max(width, height) * lattice.pitch > 2 * max(lattice.page.shape):  # far off the page
        return
    for row, column in dict.fromkeys(product((top, bottom - height), (left, right - width))):
        if other := _with_clues(lattice, Extent(row, column, row + height, column + width)):
            yield other


def _cell_pixels(lattice: Lattice, grid: Extent) -> int:
    side = min(lattice.pitch, GRID_PIXELS / max(grid.shape))
    return int(np.clip(side, LEAST_CELL, MOST_CELL))


def _with_clues(lattice: Lattice, grid: Extent) -> Layout | None:
    """The layout of an upright grid, or None if its rows or its columns have no numbers."""
    names: tuple[Side, ...] = ("left", "top", "right", "bottom")
    found = {side: _numerals_on(lattice, grid, side, _cell_pixels(lattice, grid)) for side in names}
    sides = {side: lines for side, lines in found.items() if lines}
    if not (sides.keys() & {"left", "right"} and sides.keys() & {"top", "bottom"}):
        return None
    return Layout(lattice, grid, sides)


def _is_clued(lines: list[list[Numeral]]) -> bool:
    clued = sum(any(numeral.belongs > 0 for numeral in line) for line in lines)
    return clued >= CLUED_SHARE * len(lines)


def _upright(lattice: Lattice, grid: Extent, cell: int) -> tuple[Lattice, Extent] | None:
    """The quarter turn in which the numbers nearest to the columns read best.

    The puzzle cannot settle this, since clues read from the wrong end have a solution too.
    """
    best, best_score = None, LEAST_CONFIDENCE
    for turn in range(4):
        bonuses: dict[Side, float] = {"top": TOP_BONUS, "bottom": 0.0}
        for side, bonus in bonuses.items():
            if best_score >= 1 + bonus:
                continue
            lines = numerals_of(Band(lattice, grid, side, TURN_DEPTH, cell))
            inks = [numeral.ink for line in lines for numeral in line if numeral.belongs > 0]
            if not _is_clued(lines):
                continue
            # The recogniser also reads a digit that lies on its side, so go by the shape too.
            inks = inks[:: 1 + len(inks) // TURN_SAMPLE]
            if np.mean(list(map(_is_standing, inks))) < MOSTLY_STANDING:
                inks = [ink if (bare := unstruck(ink)) is None else bare for ink in inks]
            if np.mean(list(map(_is_standing, inks))) < STANDING_SHARE:
                continue
            sample = recognise_once(inks)
            confidence = float(np.mean([recognition.confidence for recognition in sample]))
            score = confidence + bonus + UNTURNED_BONUS * (turn == 0)
            if score > best_score:
                best, best_score = (lattice, grid), score
        lattice, grid = lattice.turned(grid)
    return best


def _is_standing(ink: Array) -> bool:
    """Whether the largest piece of the ink is taller than it is wide."""
    labels, boxes = components(ink > STROKE_INK)
    if len(boxes) == 1:
        return False
    # A stroke through a number widens its box, but adds little to the spread of its ink.
    rows, columns = np.nonzero(labels == 1 + boxes[1:, -1].argmax())
    return bool(rows.var() > columns.var())


def _numerals_on(lattice: Lattice, grid: Extent, side: Side, cell: int) -> list[list[Numeral]]:
    """The numerals of each line on one side, or none. The band deepens until it holds them all."""
    longest = grid.shape[side in ("left", "right")]
    index = ("top", "left", "bottom", "right").index(side)
    comes_first = side in ("top", "left")
    depth = abs(grid[index] - lattice.span[index]) + BEYOND_BOXES
    if comes_first:  # unboxed clues are seldom on the right or the bottom
        depth = max(depth, OPEN_DEPTH)
    band = Band(lattice, grid, side, depth, cell)
    lines = numerals_of(band)
    nearest = [line[-1 if comes_first else 0].ink for line in lines if line]
    sample = recognise(nearest[:: 1 + len(nearest) // SIDE_SAMPLE]) if _is_clued(lines) else []
    if sum(recognition.legibility for recognition in sample) <= LEAST_LEGIBILITY * len(sample):
        return []
    while depth <= 2 * longest:
        outer_edge = band.position(0, depth * cell)[band.holds_rows]
        room = [abs(n.centre[band.holds_rows] - outer_edge) for line in lines for n in line]
        if min(room, default=depth) > CLEAR_MARGIN:
            break
        depth *= 2
        lines = numerals_of(band := Band(lattice, grid, side, depth, cell))
    return lines


def _trimmed(layout: Layout) -> Layout:
    """The layout without any last lines that have no clue and are not an empty line of the grid.

    They are a drop shadow or grain if few cells are blank, and a neighbouring puzzle's clues if
    something is written in them.
    """
    sides = layout.sides
    if all(lines[-1] for lines in sides.values()):
        return layout
    cells = CellSamples(layout.lattice, layout.grid)
    filled = cells.filled()
    blank = layout.lattice.holes(layout.grid) | cells.crossed
    if not layout.lattice.is_screenshot:  # on a screen, `filled` may have the theme the wrong way
        blank &= ~filled
    written = cells.written & ~cells.crossed & ~filled
    top, left, _, _ = layout.grid
    rows = _lines_in_grid(sides.get("left") or sides["right"], blank, written)
    columns = _lines_in_grid(sides.get("top") or sides["bottom"], blank.T, written.T)
    kept = {s: lines[: rows if s in ("left", "right") else columns] for s, lines in sides.items()}
    return Layout(layout.lattice, Extent(top, left, top + rows, left + columns), kept)


def _lines_in_grid(clues: list[list[Numeral]], blank: Array, written: Array) -> int:
    """How many of these lines belong to the grid."""
    clued = max(index for index, clue in enumerate(clues) if clue) + 1
    length = len(clues)
    if not written[:clued].any():  # or else the writing is a player's way to mark empty cells
        length = next((line for line in range(clued, length) if written[line].any()), length)
    while length > max(clued, 2) and blank[length - 1].mean() < RULED_SHARE:
        length -= 1
    return length
