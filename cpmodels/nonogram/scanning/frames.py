"""Extending a lattice over cells that show no hole.

Shading, a fill or a cross that touches the rules spoils a cell's hole, but seldom its four sides.
Once a few holes have fixed the pitch, such a frame is looked for where the lattice expects a cell.
"""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cpmodels.nonogram.scanning.lattice import Lattice, in_squares
from cpmodels.nonogram.scanning.pixels import Array

REACH = 3  # cells beyond the lattice that a round looks at; further out, the map is a poor guide
MOST_ROUNDS = 8
LEAST_GAIN = 0.05  # of the known cells; a round that adds fewer has reached the grid's end

CELL = 20  # pixels
SIDE = 13  # pixels of a side that are averaged; slanting strokes cancel out over this length
RULE_BLUR = 1.5  # pixels; makes one ridge of the two edges of a rule, or of a gap between tiles
MOST_SHIFT = 4  # pixels by which a frame may lie from where it is expected
# A frame's faintest side, as a share of that of the usual hole, and at least, in levels of 255.
LEAST_STRENGTH, FAINTEST_SIDE = 0.4, 1.0


def extended(lattice: Lattice) -> Lattice:
    """The lattice, with the centres of the framed cells among its holes and around them."""
    for _ in range(MOST_ROUNDS):
        known = np.pad(lattice.known, REACH)
        span = lattice.span.grown(REACH)
        strength, shifts = _frames(lattice.shrunk(CELL).flatten(span.grown(1), CELL))
        least = max(LEAST_STRENGTH * float(np.median(strength[known])), FAINTEST_SIDE)
        new = in_squares(known | ((strength > least) & ~np.isnan(shifts))) & ~known
        if not new.any():
            break
        rows, columns = np.arange(span.top, span.bottom), np.arange(span.left, span.right)
        centres = lattice.place(rows + 0.5, columns + 0.5)
        down, across = np.gradient(centres)
        centres += shifts.real * across + shifts.imag * down
        lattice = lattice.joined(np.where(new, centres, np.nan), span)
        if new.sum() < LEAST_GAIN * known.sum():
            break
    return lattice


def _frames(flat: Array) -> tuple[Array, Array]:
    """How strong each cell's frame is, and its shift in cells as x + iy, but for the outer ring.

    The shift is NaN if the frame seems to lie beyond the search.
    """
    level, down = _pairs_of_sides(flat)
    upright, across = (table.T for table in _pairs_of_sides(cv2.transpose(flat)))
    return np.minimum(level, upright), across + 1j * down


def _pairs_of_sides(flat: Array) -> tuple[Array, Array]:
    """The strength of the fainter of each cell's top and bottom, and how far down they lie."""
    rim = (CELL - SIDE) // 2
    profiles = flat.reshape(len(flat), -1, CELL, 3)[:, 1:-1, rim:-rim].mean(axis=2, dtype="f4")
    steps = np.abs(np.diff(profiles, axis=0, prepend=profiles[:1])).max(axis=-1)
    ridges = cv2.GaussianBlur(steps, (1, 0), sigmaX=0, sigmaY=RULE_BLUR)
    borders = sliding_window_view(ridges, 2 * MOST_SHIFT + 1, axis=0)[CELL - MOST_SHIFT :: CELL]
    tops, bottoms = borders[:-1], borders[1:]
    best = (tops * bottoms).argmax(axis=-1)
    strength = np.take_along_axis(np.minimum(tops, bottoms), best[..., None], axis=-1)[..., 0]
    shift = best - MOST_SHIFT
    return strength, np.where(np.abs(shift) < MOST_SHIFT, shift / CELL, np.nan)
