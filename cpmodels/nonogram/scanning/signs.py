"""Telling the signs that players put in a cell from digits and decorations, by their moments.

Take each inked pixel as a complex number z, measured from the middle of the ink. The mean of zⁿ is
large if the ink has n arms, and its angle says which way they point.
"""

from enum import IntEnum

import numpy as np

from cpmodels.nonogram.scanning.pixels import Array, contrast

# Each is the mean of zⁿ over that of |z|ⁿ, for the n that is named.
LEAST_DIAGONALITY = 0.62  # n = 4; 1 for two thin diagonals, 0 for a ring; thick strokes lower it
LEAST_SQUARENESS = 0.2  # n = 4; 0.43 for a square, and 0 for a disc
# n = 2; 0 for an even cross and 1 for one stroke. A hand's cross is lopsided; a bold 8 is oval.
CROSS_ELONGATION, BLOB_ELONGATION = 0.6, 0.35
LEAST_SLANT = 0.75  # n = 2, the imaginary part; 1 for a stroke at 45 degrees, and less for a 7
MOST_ODDNESS = 0.35  # n = 3 and 5; 0 for ink that is the same upside down, unlike a star or a heart

MIDDLE_RADIUS, LEAST_MIDDLE_INK = 2, 0.03  # pixels, and a share; the corners of a box have none
LEAST_SOLIDITY = 0.85  # the area over that of a disc with the same spread; a 0 or an 8 has less
SMALL_DOT = 40  # pixels; a smaller blob is too coarse to have arms
LEAST_SQUARE = 0.35  # share of a cell's inside that a fill covers, if it has a wide margin

# A disc that spans its cell. Lengths are in cells, from the middle.
DISC_RING, CORNER = (0.2, 0.29), 0.32  # a ring that is inside any such disc; a corner is outside
DISC_CONTRAST = 0.04  # a disc is meant to be quiet, so it may be much fainter than a stroke
DISC_PERCENTILE, DISC_EVENNESS = 70, 0.3  # so much of the ring varies by this share of the contrast

LIKENESS_BLUR = 1.0  # pixels; a hand misses by about as much
LEAST_BOLDNESS = 0.4  # of the usual sign's; a highlight or a shadow leaves more


class Sign(IntEnum):
    """The shape of a cell's ink. Those after `OTHER` stand for an empty cell."""

    NONE = 0
    SQUARE = 1
    DECORATION = 2
    OTHER = 3
    CROSS = 4
    DOT = 5
    SLASH = 6
    DISC = 7


def signs(strengths: Array) -> Array:
    """The sign in each of these cells, whose pixels run from 0 for no ink to about 1."""
    ink = strengths > 0.5
    y, x = np.indices(ink.shape[1:])
    area = ink.sum(axis=(1, 2))

    def mean(values: Array) -> Array:
        return np.asarray((ink * values).sum(axis=(1, 2)) / area)

    pixels = np.asarray(x + 1j * y, np.complex64)
    z = pixels - mean(pixels)[..., None, None]
    radii = np.abs(z)
    arms = {n: mean(z**n) / (mean(radii**n) + 1e-6) for n in (2, 3, 4, 5)}
    elongation = np.abs(arms[2])
    is_diagonal = arms[4].real < -LEAST_DIAGONALITY
    is_regular = np.maximum(np.abs(arms[3]), np.abs(arms[5])) < MOST_ODDNESS
    is_blob = (elongation < BLOB_ELONGATION) & (area > LEAST_SOLIDITY * 2 * np.pi * mean(radii**2))
    has_middle = mean(radii < MIDDLE_RADIUS) > LEAST_MIDDLE_INK
    has_corners = arms[4].real < -LEAST_SQUARENESS
    shapes = {
        Sign.SQUARE: is_blob & is_regular & has_corners & (area > LEAST_SQUARE * ink[:1].size),
        Sign.DOT: is_blob & (is_regular | (area < SMALL_DOT)),
        Sign.DECORATION: is_blob,
        Sign.CROSS: is_diagonal & has_middle & (elongation < CROSS_ELONGATION),
        Sign.SLASH: np.abs(arms[2].imag) > LEAST_SLANT,
    }
    return np.select(list(shapes.values()), list(shapes), Sign.OTHER)


def discs(cells: Array) -> Array:
    """Which of these whole cells, in RGB, hold a disc: an even ring, unlike all four corners."""
    side = cells.shape[2]
    radii = np.hypot(*(np.indices((side, side)) + 0.5) / side - 0.5)
    ring = cells[:, :, (radii > DISC_RING[0]) & (radii < DISC_RING[1])][:, :, ::2]
    colour = np.median(ring, axis=2, keepdims=True)
    near = int((0.5 - CORNER) * side)
    far = side - 1 - near
    step = contrast(cells[:, :, [near, near, far, far], [near, far] * 2], colour).min(axis=-1)
    unevenness = np.percentile(contrast(ring, colour), DISC_PERCENTILE, axis=-1)
    return np.asarray((step > DISC_CONTRAST) & (unevenness < DISC_EVENNESS * step))


def look_like(inks: Array, examples: Array, likeness: float) -> Array:
    """Which cells have ink whose correlation with the mean of the `examples` passes `likeness`."""
    side = inks.shape[-1]
    offsets = np.arange(side) - np.arange(side)[:, None]
    blur = np.exp(-0.5 * (offsets / LIKENESS_BLUR) ** 2)
    blur /= blur.sum(axis=1, keepdims=True)
    patterns = (blur @ inks @ blur.T).reshape(*examples.shape, -1)
    patterns -= patterns.mean(axis=-1, keepdims=True)
    usual = patterns[examples].mean(axis=0)
    overlap = patterns @ usual
    is_like = overlap > likeness * np.linalg.norm(patterns, axis=-1) * np.linalg.norm(usual)
    return np.asarray(is_like & (overlap > LEAST_BOLDNESS * (usual @ usual)))
