"""Taking out the stroke with which a player or a game has struck through a number.

Such a stroke is straight and runs from one edge of the number's ink to another, so a Hough
transform finds it. What lay under it is kept where the digit goes on at both sides.
"""

import cv2
import numpy as np

from cpmodels.nonogram.scanning.pixels import Array

HEIGHT = 32  # pixels; every crop is brought to this
ANGLES = np.radians(np.arange(-69, 70, 3))  # from the horizontal; a steeper stroke is a 1
INKED = 0.33  # of a digit's darkness; a pencil is fainter than print
COVERED = 0.78  # of a line's length inside the crop, whose margin is bare
SHORTEST = 0.95  # of the crop's shorter side; a shorter line only cuts a corner
WIDEST = 4  # pixels on each side of the stroke's middle
BARE_PERCENTILE, FRINGE = 25, 0.15  # along this much of it the stroke is alone, out to this ink
# Lines that span a stroke: upright, and at right angles to a rising or a falling one.
BRIDGES = np.ones((13, 1), np.uint8), np.eye(9, dtype=np.uint8), np.eye(9, dtype=np.uint8)[::-1]
DIGIT_WIDTH = 1.1  # of its height, at most, with its stroke; each digit may have a stroke
MOST_STROKES = 4  # bounds the work on a caption


def unstruck(ink: Array) -> Array | None:
    """A tight crop without the strokes through it, or None if it has none."""
    shape = max(round(ink.shape[1] * HEIGHT / ink.shape[0]), 1), HEIGHT
    ink, strokes = cv2.resize(ink, shape), np.zeros(shape[::-1], np.uint8)
    for _ in range(min(1 + int(shape[0] / HEIGHT / DIGIT_WIDTH), MOST_STROKES)):
        strokes |= _longest_stroke(ink * (1 - strokes))
    if not strokes.any():
        return None
    erased = ink * (1 - strokes)
    bridges = [cv2.morphologyEx(erased, cv2.MORPH_CLOSE, line, borderValue=0) for line in BRIDGES]
    bare: Array = np.maximum(erased, np.minimum(ink, np.max(bridges, axis=0)))
    left, top, width, height = cv2.boundingRect((bare > INKED).view(np.uint8))
    if height < HEIGHT / 2:  # the stroke was a part of the digit
        return None
    return bare[top : top + height, left : left + width]


def _longest_stroke(ink: Array) -> Array:
    """The mask of the longest straight line that is inked right across the crop, if any is."""
    rows, columns = np.indices(ink.shape)
    inked = cv2.dilate(ink, np.ones((2, 2))) > INKED  # or a thin stroke falls between two lines
    most, distances = 0, None
    for angle in ANGLES:
        across = rows * np.cos(angle) + columns * np.sin(angle)
        lines = (across - across.min()).round().astype(int)
        lengths = np.bincount(lines.ravel())
        is_stroke = np.bincount(lines.ravel(), inked.ravel()) >= COVERED * lengths
        scores = np.bincount(lines.ravel(), ink.ravel()) * is_stroke
        scores[lengths < SHORTEST * min(ink.shape)] = 0
        if scores.max() > most:
            most, distances = scores.max(), lines - scores.argmax()
    mask = np.zeros(ink.shape, np.uint8)
    if distances is None:
        return mask
    for distance in range(-WIDEST, WIDEST + 1):
        line = distances == distance
        if line.any() and np.percentile(ink[line], BARE_PERCENTILE) > FRINGE:
            mask[line] = 1
    return mask
