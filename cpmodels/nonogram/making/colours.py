"""Colours in CIELAB, where distances match what the eye sees, and how to group them."""

from collections import Counter
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms

Pixels = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Lab = NDArray[np.float32]
"""The last axis is lightness from 0 to 100, then green to red, then blue to yellow."""

# Two colours that are closer than this in CIELAB get mixed up in print.
DISTINCT = 14.0
# How far, in RGB, JPEG and sharpening move the pixels of an edge from a true blend of two colours.
BLEND_TOLERANCE = 75.0
# A blend with the background counts as ink from this share on, since it may be a hairline.
MIN_INK_SHARE = 0.25
# A slight preference for pure colours over blends, to decide between two that fit a pixel.
BLEND_PENALTY = 0.05
# Enough pixels to choose a palette from.
SAMPLES = 3000

# `Image.convert` would build this anew for every call.
_TO_LAB = ImageCms.buildTransform(
    ImageCms.createProfile("sRGB"), ImageCms.createProfile("LAB"), "RGB", "LAB"
)


def to_lab(rgb: Pixels) -> Lab:
    """8-bit sRGB pixels of any shape, in CIELAB."""
    packed = np.asarray(_TO_LAB.apply(Image.fromarray(rgb.reshape(1, -1, 3)))).reshape(rgb.shape)
    lab = packed.view(np.int8).astype(np.float32)  # the two hues are signed bytes
    lab[..., 0] = packed[..., 0] * (100 / 255)
    return lab


def distances(lab: Lab, centres: Lab) -> Lab:
    """The distance from each colour to each of the centres, which are on the last axis."""
    squares = (lab**2).sum(axis=-1)[..., None] - 2 * lab @ centres.T + (centres**2).sum(-1)
    return np.asarray(np.sqrt(np.maximum(squares, 0)), np.float32)


def otsu_threshold(values: NDArray[Any]) -> float:
    """The value that best splits these into a low and a high group."""
    counts, edges = np.histogram(values, bins=128)
    below, sums = counts.cumsum()[:-1], (counts * edges[:-1]).cumsum()
    above = counts.sum() - below
    gap = (sums[-1] - sums[:-1]) / np.maximum(above, 1) - sums[:-1] / np.maximum(below, 1)
    separation = below * (above * gap**2)
    # Every threshold in an empty gap does equally well, so take the middle one.
    return float(edges[1:-1][separation >= separation.max() * 0.999].mean())


def main_colours(rgb: Pixels, most: int, least_share: float = 0.0) -> Pixels:
    """Up to `most` distinct colours that stand for these pixels, by k-means in CIELAB."""
    rng = np.random.default_rng(0)  # an image has one palette, whatever the puzzle's seed
    rgb = rgb[rng.permutation(len(rgb))[:SAMPLES]]
    points = Image.fromarray((to_lab(rgb) + np.array([0, 128, 128])).astype(np.uint8)[None])
    # Median cut, the default start, loses small parts that have a colour of their own.
    groups = np.asarray(points.quantize(most, Image.Quantize.MAXCOVERAGE, kmeans=1))[0]
    kept: list[Pixels] = []
    for group, members in Counter(groups.tolist()).most_common():
        if members < least_share * len(groups):
            break
        colour = np.median(rgb[groups == group], axis=0).astype(np.uint8)
        if all(np.linalg.norm(to_lab(colour) - to_lab(other)) > DISTINCT for other in kept):
            kept.append(colour)
    return np.array(kept, np.uint8).reshape(-1, 3)


def unblended(rgb: Pixels, palette: Pixels) -> tuple[NDArray[np.intp], Mask]:
    """For each pixel, the colour of the palette that it mostly is, and whether that is a good fit.

    A pixel is taken as a blend of two colours. The palette's first colour is the background.
    """
    pixels, colours = rgb.astype(np.float32), palette.astype(np.float32)
    parts, least = np.zeros(len(rgb), np.intp), np.linalg.norm(pixels - colours[0], axis=1)
    for first, second in combinations(range(len(palette)), 2):
        offsets, span = pixels - colours[first], colours[second] - colours[first]
        share = (offsets @ span / max(span @ span, 1)).clip(0, 1)
        part = np.where(share > (0.5 if first else MIN_INK_SHARE), second, first)
        error = np.linalg.norm(offsets - share[:, None] * span, axis=1)
        # Two inks pay double, so that grey is black on white rather than blue and yellow.
        impurity = np.minimum(share, 1 - share) * np.linalg.norm(span)
        error += BLEND_PENALTY * impurity * (2 if first else 1)
        parts, least = np.where(error < least, part, parts), np.minimum(error, least)
    return parts, least < BLEND_TOLERANCE
