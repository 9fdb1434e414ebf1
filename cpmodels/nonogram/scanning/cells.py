"""What the cells of a lattice hold: which of them are the grid, and which are marked."""

import cv2
import numpy as np

from cpmodels.nonogram.scanning.lattice import Array, Extent, Lattice

SAMPLE = 24  # pixels to a cell; enough to tell a mark from a blank
RIM = 4  # of those pixels, kept clear of the rules
MARK_CONTRAST = 0.12  # of the page's brightness; print that shows through a page is fainter
CLUE_SHARE = 0.4  # a line with this share of marked cells is of clues; not all, as some are empty
SHADOW_STEP = 0.17  # of the brightness, from one side of a rule to the other
FILL_CONTRAST = 0.33  # of the paper's brightness; highlights and zebra stripes are fainter


class Swatches:
    """The colour of every cell in `span`, and the marks on them."""

    def __init__(self, lattice: Lattice, span: Extent) -> None:
        rows, columns = span.shape
        flat = cv2.GaussianBlur(lattice.shrunk(SAMPLE).flatten(span, SAMPLE), (0, 0), 0.7)
        cells = flat.reshape(rows, SAMPLE, columns, SAMPLE, 3).swapaxes(1, 2)
        insides = cells[:, :, RIM:-RIM, RIM:-RIM]
        self.colours: Array = np.median(insides, axis=(2, 3))
        rims = insides[:, :, 1], insides[:, :, -2], insides[:, :, :, 1], insides[:, :, :, -2]
        self._rims = [np.median(rim, axis=2) for rim in rims]
        greys = insides.mean(axis=-1, dtype=np.float32)
        ink = np.abs(greys - np.median(greys, axis=(2, 3), keepdims=True))
        strength = np.percentile(ink[:, :, 2:-2, 2:-2], 95, axis=(2, 3))
        self.marked: Array = strength > MARK_CONTRAST * max(float(np.median(greys)), 100)
        self.written: Array = strength > 2 * MARK_CONTRAST * max(float(np.median(greys)), 100)
        """Marked more boldly than by a speck."""
        self.crossed: Array = self.marked.copy()
        self.crossed[self.marked] = _crosses((ink > strength[..., None, None] / 2)[self.marked])

    def filled(self) -> Array:
        """Which cells are of another colour than the paper around them."""
        tinted, paper = self.tinted()
        return np.asarray(tinted & (contrast(self.colours, paper) > FILL_CONTRAST))

    def tinted(self) -> tuple[Array, Array]:
        """Which cells are not bare paper, and the colour that bare paper would have in each."""
        light = self.colours.mean(axis=-1)
        usual, palest = _commonest(light), np.percentile(light, 95, method="higher")
        # A picture that is mostly filled has pale paper. A dark theme has few pale cells.
        is_mostly_filled = usual < 0.45 * palest and np.mean(light > 0.85 * palest) > 0.3
        level = palest if is_mostly_filled else usual
        blank = np.abs(light - level) <= max(0.15 * level, np.abs(light - level).min())
        # Follow the paper into shadows. They fall gradually, where a fill starts at a rule.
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
        is_whiter = (level > 100) & (self.colours >= paper).all(axis=-1)  # glare, or marked empty
        return ~blank & ~is_whiter, paper


def _commonest(light: Array) -> float:
    """The usual lightness. The plain median could be a highlight, between fill and paper."""
    levels = np.sort(light, axis=None)
    ends = np.searchsorted(levels, 1.3 * levels + 1)
    start = np.argmax(ends - np.arange(len(levels)))
    return float(np.median(levels[start : ends[start]]))


def contrast(colours: Array, paper: Array) -> Array:
    """The largest difference in any channel, as a share of the brightness."""
    brightness = np.maximum(np.maximum(colours, paper).max(axis=-1), 100)
    return np.asarray(np.abs(colours - paper).max(axis=-1) / brightness)


def spread(colours: Array, known: Array) -> Array:
    """At every cell, the mean colour of the nearest `known` cells."""
    weights = known[..., None].astype(float)
    table = np.concatenate([colours * weights, weights], axis=-1)
    near, far = (cv2.GaussianBlur(table, (0, 0), reach) for reach in (1, 6))
    sums = near + 1e-3 * far + 1e-6 * table.mean(axis=(0, 1))
    return np.asarray(sums[..., :3] / sums[..., 3:])


def paper_around(lattice: Lattice, grid: Extent, paper: Array, centres: Array) -> Array:
    """The paper's colour under these numbers, from the grid's `paper` and the blanks among them."""
    places = np.floor(centres).astype(int)
    first = np.minimum(places.min(axis=0) - 1, grid[:2])
    last = np.maximum(places.max(axis=0) + 2, grid[2:])
    around = Swatches(lattice, Extent(*first, *last))
    margins = [*zip(grid[:2] - first, last - grid[2:], strict=True), (0, 0)]
    nearest = np.pad(paper, margins, mode="edge")
    ratios = around.colours / np.maximum(nearest, 1)
    is_blank = ~around.marked & (np.ptp(ratios, axis=-1) < 0.1) & (ratios.min(axis=-1) > 0.5)
    is_blank[*(places - first).T] = False
    known = spread(around.colours, is_blank) if is_blank.any() else nearest
    return np.asarray(known[*(places - first).T])


def _crosses(ink: Array) -> Array:
    """Which marks lie along both diagonals: with z from their middle, z⁴ is negative all over."""
    y, x = np.indices(ink.shape[1:])

    def mean(values: Array) -> Array:
        return np.asarray((ink * values).sum(axis=(1, 2)) / ink.sum(axis=(1, 2)))

    pixels = np.asarray(x + 1j * y)
    z = pixels - mean(pixels)[..., None, None]
    is_diagonal = mean(z**4).real < -0.65 * mean(np.abs(z) ** 4)
    is_even = np.abs(mean(z**2)) < 0.3 * mean(np.abs(z) ** 2)  # unlike one stroke, or a digit
    is_solid = mean(np.abs(z) < 2) > 0.03  # unlike the corners of a box
    return np.asarray(is_diagonal & is_even & is_solid)


def grid_of(lattice: Lattice) -> Extent:
    """The cells to fill in: grown from the widest blank, up to clues or the lattice's end."""
    cells = Swatches(lattice, lattice.span)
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
        open_sides = [
            (numbers[line].mean(), -present[line].size, side)
            for side, line in enumerate(beyond)
            if present[line].size and present[line].mean() > 0.3
        ]
        if not open_sides or min(open_sides)[0] >= CLUE_SHARE:
            return Extent(*sides)
        side = min(open_sides)[2]
        sides[side] += 1 if side >= 2 else -1
