"""What the cells of a lattice hold: which of them are the grid, and which are marked."""

import cv2
import numpy as np

from cpmodels.nonogram.scanning.lattice import Extent, Lattice
from cpmodels.nonogram.scanning.pixels import LEAST_BRIGHTNESS, Array, contrast

CELL_PIXELS = 24  # enough to tell a mark from a blank
RIM = 4  # pixels left out on each side of a cell, to keep clear of the rules
BLUR = 0.7  # pixels; evens out grain, but not a thin stroke
MARK_PERCENTILE = 95  # a mark inks at least a twentieth of its cell, and a speck does not

# Shares of the brightness.
MARK_CONTRAST = 0.12  # print that shows through from the other side of a page is fainter
WRITING_CONTRAST = 0.24  # smudges and creases are fainter
FILL_CONTRAST = 0.33  # zebra stripes and most highlights are fainter
PAPER_VARIATION = 0.15  # between blank cells in ordinary light, either way from their usual level
SHADOW_STEP = 0.17  # the most that a shadow changes from one side of a rule to the other

# The commonest shade is the fill, not the paper, if it is this dark beside the palest cells...
FILL_LIGHTNESS = 0.45
# ...and this share of the cells are pale. A dark theme with a few fills has fewer.
LEAST_PAPER_SHARE = 0.3
PALEST_PERCENTILE = 95  # leaves out glare

# The Gaussians that `spread` uses, in cells, and weights that let a far cell count only where none
# is near. The mean of the whole grid comes last.
NEAR_REACH, FAR_REACH = 1, 6
FAR_WEIGHT, MEAN_WEIGHT = 1e-3, 1e-6
# A shadow dims the paper's three channels alike, to within the first, and at most to the second.
SHADOW_CAST, DEEPEST_SHADOW = 0.1, 0.5

# A cross, by the moments of its ink.
LEAST_DIAGONALITY = 0.65  # 1 for two thin diagonals, 0 for a ring; thick strokes lower it
MOST_ELONGATION = 0.3  # 0 for a cross and 1 for one stroke; digits are taller than wide
MIDDLE_RADIUS, LEAST_MIDDLE_INK = 2, 0.03  # pixels, and a share; the corners of a box have none

CLUE_SHARE = 0.4  # of a line's cells that have numbers if it is of clues; short clues leave gaps
PRESENT_SHARE = 0.3  # of a line's cells that show if it is there at all; glare and marks hide some


class CellSamples:
    """The colour of every cell in `span`, and the marks on them."""

    def __init__(self, lattice: Lattice, span: Extent) -> None:
        rows, columns = span.shape
        flat = cv2.GaussianBlur(
            lattice.shrunk(CELL_PIXELS).flatten(span, CELL_PIXELS), (0, 0), BLUR
        )
        cells = flat.reshape(rows, CELL_PIXELS, columns, CELL_PIXELS, 3).swapaxes(1, 2)
        insides = cells[:, :, RIM:-RIM, RIM:-RIM]
        self.colours: Array = np.median(insides, axis=(2, 3))
        rims = insides[:, :, 1], insides[:, :, -2], insides[:, :, :, 1], insides[:, :, :, -2]
        self._rims = [np.median(rim, axis=2) for rim in rims]
        greys = insides.mean(axis=-1, dtype=np.float32)
        ink = np.abs(greys - np.median(greys, axis=(2, 3), keepdims=True))
        strength = np.percentile(ink[:, :, 2:-2, 2:-2], MARK_PERCENTILE, axis=(2, 3))
        brightness = max(float(np.median(greys)), LEAST_BRIGHTNESS)
        self.marked: Array = strength > MARK_CONTRAST * brightness
        """Which cells have any ink that stands out from the rest of the cell."""
        self.written: Array = strength > WRITING_CONTRAST * brightness
        """Which cells have bold ink."""
        self.crossed: Array = self.marked.copy()
        self.crossed[self.marked] = _crosses((ink > strength[..., None, None] / 2)[self.marked])

    def filled(self) -> Array:
        """Which cells are of another colour than the paper around them."""
        tinted, paper = self.tinted()
        return np.asarray(tinted & (contrast(self.colours, paper) > FILL_CONTRAST))

    def tinted(self) -> tuple[Array, Array]:
        """Which cells are not bare paper, and the colour that bare paper would have in each."""
        light = self.colours.mean(axis=-1)
        usual, palest = _commonest(light), np.percentile(light, PALEST_PERCENTILE, method="higher")
        pale_share = np.mean(light > (1 - PAPER_VARIATION) * palest)
        is_mostly_filled = usual < FILL_LIGHTNESS * palest and pale_share > LEAST_PAPER_SHARE
        level = palest if is_mostly_filled else usual
        blank = np.abs(light - level) <= max(PAPER_VARIATION * level, np.abs(light - level).min())
        # Follow the paper into shadows. A shadow falls gradually, but a fill starts at a rule.
        above, below, left, right = self._rims
        down, across = (
            contrast(far, near) < SHADOW_STEP
            for near, far in ((below[:-1], above[1:]), (right[:, :-1], left[:, 1:]))
        )
        for _ in range(sum(light.shape)):
            blank[1:] |= blank[:-1] & down
            blank[:-1] |= blank[1:] & down
            blank[:, 1:] |= blank[:, :-1] & across
            blank[:, :-1] |= blank[:, 1:] & across
        paper = spread(self.colours, blank)
        # On light paper, a still lighter cell is glare, or is marked as empty.
        is_whiter = (level > LEAST_BRIGHTNESS) & (self.colours >= paper).all(axis=-1)
        return ~blank & ~is_whiter, paper


def _commonest(light: Array) -> float:
    """The usual lightness. The plain median could be a highlight, between fill and paper."""
    levels = np.sort(light, axis=None)
    ends = np.searchsorted(levels, (1 + 2 * PAPER_VARIATION) * levels + 1)
    start = np.argmax(ends - np.arange(len(levels)))
    return float(np.median(levels[start : ends[start]]))


def spread(colours: Array, known: Array) -> Array:
    """At every cell, the mean colour of the nearest `known` cells."""
    weights = known[..., None].astype(float)
    table = np.concatenate([colours * weights, weights], axis=-1)
    near, far = (cv2.GaussianBlur(table, (0, 0), reach) for reach in (NEAR_REACH, FAR_REACH))
    sums = near + FAR_WEIGHT * far + MEAN_WEIGHT * table.mean(axis=(0, 1))
    return np.asarray(sums[..., :3] / sums[..., 3:])


def paper_around(lattice: Lattice, grid: Extent, paper: Array, centres: Array) -> Array:
    """The paper's colour under these numbers, from the grid's `paper` and the blanks among them."""
    places = np.floor(centres).astype(int)
    first = np.minimum(places.min(axis=0) - 1, grid[:2])
    last = np.maximum(places.max(axis=0) + 2, grid[2:])
    around = CellSamples(lattice, Extent(*first, *last))
    margins = [*zip(grid[:2] - first, last - grid[2:], strict=True), (0, 0)]
    nearest = np.pad(paper, margins, mode="edge")
    ratios = around.colours / np.maximum(nearest, 1)
    is_paper = (np.ptp(ratios, axis=-1) < SHADOW_CAST) & (ratios.min(axis=-1) > DEEPEST_SHADOW)
    is_blank = is_paper & ~around.marked
    is_blank[*(places - first).T] = False
    known = spread(around.colours, is_blank) if is_blank.any() else nearest
    return np.asarray(known[*(places - first).T])


def _crosses(ink: Array) -> Array:
    """Which marks are crosses.

    Take each inked pixel as a complex number z, measured from the mark's middle. On either diagonal
    z⁴ is a negative real, and the z² of the two diagonals cancel out.
    """
    y, x = np.indices(ink.shape[1:])

    def mean(values: Array) -> Array:
        return np.asarray((ink * values).sum(axis=(1, 2)) / ink.sum(axis=(1, 2)))

    pixels = np.asarray(x + 1j * y)
    z = pixels - mean(pixels)[..., None, None]
    is_diagonal = mean(z**4).real < -LEAST_DIAGONALITY * mean(np.abs(z) ** 4)
    is_even = np.abs(mean(z**2)) < MOST_ELONGATION * mean(np.abs(z) ** 2)
    is_solid = mean(np.abs(z) < MIDDLE_RADIUS) > LEAST_MIDDLE_INK
    return np.asarray(is_diagonal & is_even & is_solid)


def grid_of(lattice: Lattice) -> Extent:
    """The grid without its clues. It grows from the largest blank square, a line at a time."""
    cells = CellSamples(lattice, lattice.span)
    numbers = cells.marked & ~cells.crossed
    present = lattice.found | cells.filled()
    blank = np.pad(lattice.found & ~numbers, 1).view(np.uint8)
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
