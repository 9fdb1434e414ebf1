"""The marks in a grid: fills and crosses, but not the highlight that a game puts on its cursor."""

from collections.abc import Sequence

import numpy as np

from cpmodels.nonogram.palette import EMPTY, UNKNOWN, Palette
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.scanning.cells import FILL_CONTRAST, CellSamples
from cpmodels.nonogram.scanning.colours import is_an_ink, nearest_inks
from cpmodels.nonogram.scanning.pixels import Array, contrast

# Share of the way from the paper to black, or to white on a dark theme. A highlight must leave
# the marks under it visible, so it goes less than half of that way.
MOST_HIGHLIGHT_DEPTH = 0.5
# Contrast up to which two cells have the same colour. It allows for JPEG's noise.
SAME_COLOUR = 0.06
LUMA = np.array([0.299, 0.587, 0.114])  # how bright red, green and blue look, by ITU-R BT.601


def marks_in(cells: CellSamples, white: Array, palette: Palette, totals: Sequence[int]) -> Picture:
    """The grid's fills and crosses, with every other cell undecided.

    `white` is what white looks like in each cell, under the page's light. `totals` says how many
    cells each clue fills, for the rows and then the columns.
    """
    tinted, paper = cells.tinted()
    is_pale = _depth(cells.colours, paper) < MOST_HIGHLIGHT_DEPTH
    filled = tinted & (contrast(cells.colours, paper) > FILL_CONTRAST)

    # A line that is tinted from end to end is highlighted, unless its clue fills it.
    height, width = filled.shape
    lines = [np.s_[row, :] for row in range(height)] + [np.s_[:, col] for col in range(width)]
    for line, total in zip(lines, totals, strict=True):
        colours = cells.colours[line]
        if tinted[line].all() and is_pale[line].any() and total < len(colours):
            highlight = colours[contrast(colours, paper[line]).argmin()]
            filled[line] &= contrast(colours, highlight) > FILL_CONTRAST
            is_pale[line] |= _depth(colours, highlight) < MOST_HIGHLIGHT_DEPTH
            # The cursor's other line has the same colour, and its clue may happen to fill it.
            filled &= contrast(cells.colours, highlight) > SAME_COLOUR

    # The cursor's own cell has a pale colour that is neither an ink's nor any other cell's.
    true_colours, fills = cells.colours / white, cells.colours[filled]
    for cell in map(tuple, np.argwhere(filled & is_pale & ~is_an_ink(true_colours, palette))):
        filled[cell] = np.sum(contrast(fills, cells.colours[cell]) < SAME_COLOUR) > 1

    marks = np.where(cells.crossed, EMPTY, UNKNOWN)
    marks[filled] = nearest_inks(true_colours, palette)[filled]
    return Picture(tuple(map(tuple, marks.tolist())), palette)


def _depth(colours: Array, paper: Array) -> Array:
    """How far each colour is from the paper, as a share of the way to black or to white."""
    shade, level = colours @ LUMA, paper @ LUMA
    room = np.where(shade < level, level, 255 - level)
    return np.asarray(np.abs(shade - level) / np.maximum(room, 1))
