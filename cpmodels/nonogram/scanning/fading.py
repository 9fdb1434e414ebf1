"""Restoring the numbers that a game has greyed out because the player is done with them.

They can be fainter than a rule or a shadow, so darkness cannot tell them from those. Their shape
can: they are as tall as the other digits, and stand in a strip as those do.
"""

import cv2
import numpy as np

from cpmodels.nonogram.scanning.pixels import Array, components

# Shares of the darkness of a band's usual digit.
FAINTEST = 0.16  # print that shows through from the back of a page is fainter
FADED = 0.75  # uneven light and thin strokes leave a digit darker than this
MUCH_DARKER = 1.3  # and no darker than this, unless it is the usual digit that is grey

GRAIN_PERCENTILE, ABOVE_GRAIN = 70, 10  # most of a band is paper; a digit is this much above it
STROKE_REACH = 1 / 14  # cells from the middle of a stroke to the end of its blur
OUTLINE = 0.45  # of the darkest ink nearby; a piece ends about halfway down to the paper
SAME_HEIGHT = 1.25  # the digits of one font differ by less than this factor
LEAST_HEIGHT = 1 / 14  # cells; anything lower is not legible
MOST_HEIGHT = 0.8  # cells; the end of a pill around a row's clue is taller
MOST_WIDTH = 2  # of its height, for two digits that touch; the end of a column's pill is wider
OFF_CENTRE = 0.35  # cells from the middle of a strip; what lies further out is its border
FIRST_NUMBER_DEPTH = 1.5  # cells; what starts this near to the grid is a clue, and not a title


def evened(ink: Array, rules: Array, cell: int, holds_rows: bool) -> Array:
    """A band's ink, with every digit about as dark as the usual one, which is 1."""
    reach = round(STROKE_REACH * cell)
    kernel = np.ones((2 * reach + 1,) * 2, np.uint8)
    peaks = cv2.dilate(ink, kernel)
    faintest = max(FAINTEST, ABOVE_GRAIN * float(np.percentile(ink[::3, ::3], GRAIN_PERCENTILE)))
    # What is left of a crooked rule looks like a faint 1, but lies beside something darker.
    mask = ink > OUTLINE * np.maximum(
        np.maximum(peaks, cv2.dilate(rules, kernel)), min(faintest, 1)
    )
    labels, boxes = components(mask)
    darkness = np.zeros(len(boxes), np.float32)
    np.maximum.at(darkness, labels[mask], ink[mask])

    near, start, length, breadth, _ = boxes.T
    heights, widths = (breadth, length) if holds_rows else (length, breadth)
    strips, offsets = np.divmod((start + breadth / 2) / cell, 1)
    may_be_digit = (
        (np.abs(offsets - 0.5) < OFF_CENTRE)
        & (LEAST_HEIGHT * cell < heights)
        & (heights < MOST_HEIGHT * cell)
        & (widths < MOST_WIDTH * heights)
        & (darkness > faintest)
    )
    outward = [
        n for n in np.argsort(near) if may_be_digit[n] and near[n] < FIRST_NUMBER_DEPTH * cell
    ]
    _, firsts = np.unique(strips[outward], return_index=True)
    usual = heights[outward][firsts]
    if not usual.size:
        return ink
    height = np.median(usual)
    is_as_tall = (height / SAME_HEIGHT - 1 <= heights) & (heights <= height * SAME_HEIGHT + 1)
    is_faded = may_be_digit & is_as_tall & (darkness < FADED)
    faded = cv2.dilate((darkness * is_faded)[labels], kernel)
    # Taking the peaks too keeps the blur of a dark neighbour from being magnified.
    levels = np.where(faded > 0, np.maximum(faded, peaks), np.maximum(peaks / MUCH_DARKER, 1))
    return np.asarray(ink / levels)
