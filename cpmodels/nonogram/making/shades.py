"""Colours as points whose distances match what the eye sees, and how to group them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Shades = NDArray[np.float32]
"""The last axis is lightness from 0 to 100, then green to red, then blue to yellow (CIELAB)."""

_RGB_TO_XYZ = np.array(
    [[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0178, 0.1095, 0.8727]], np.float32
)  # scaled so that white is (1, 1, 1)
_LEVELS = np.arange(256, dtype=np.float32) / 255
_LINEAR = np.where(_LEVELS > 0.04045, ((_LEVELS + 0.055) / 1.055) ** 2.4, _LEVELS / 12.92)

DISTINCT = 14.0  # two colours of a puzzle that are closer than this get mixed up in print
RESTARTS, STEPS, SAMPLES = 6, 12, 3000


def shades_of(rgb: NDArray[Any]) -> Shades:
    """The shades of 8-bit sRGB pixels."""
    xyz = _LINEAR[rgb] @ _RGB_TO_XYZ.T
    x, y, z = np.moveaxis(np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116), -1, 0)
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=-1)


def distances(shades: Shades, centres: Shades) -> Shades:
    """A last axis with the distance to each of the centres."""
    squares = (shades**2).sum(axis=-1)[..., None] - 2 * shades @ centres.T + (centres**2).sum(-1)
    return np.asarray(np.sqrt(np.maximum(squares, 0)), np.float32)


def threshold(values: NDArray[Any]) -> float:
    """The value that best splits these into a low and a high group (Otsu's method)."""
    counts, edges = np.histogram(values, bins=128)
    below, sums = counts.cumsum()[:-1], (counts * edges[:-1]).cumsum()
    above = counts.sum() - below
    gap = (sums[-1] - sums[:-1]) / np.maximum(above, 1) - sums[:-1] / np.maximum(below, 1)
    separation = below * (above * gap**2)
    return float(edges[1:-1][separation >= separation.max() * 0.999].mean())


def main_colours(rgb: Pixels, most: int) -> Pixels:
    """Up to `most` distinct colours that stand for these pixels, by k-means."""
    rng = np.random.default_rng(0)  # an image has one palette, whatever the puzzle's seed
    rgb = rgb[rng.permutation(len(rgb))[:SAMPLES]]
    shades = shades_of(rgb)
    tries = [_cluster(shades, most, rng) for _ in range(RESTARTS)]
    centres = min(tries, key=lambda centres: (distances(shades, centres).min(1) ** 2).sum())
    nearest = distances(shades, centres).argmin(axis=1)
    kept: list[Pixels] = []
    for group in np.argsort(-np.bincount(nearest), kind="stable")[: len(set(nearest))]:
        colour = np.median(rgb[nearest == group], axis=0).astype(np.uint8)
        if all(np.linalg.norm(shades_of(colour) - shades_of(other)) > DISTINCT for other in kept):
            kept.append(colour)
    return np.array(kept)


def _cluster(shades: Shades, most: int, rng: np.random.Generator) -> Shades:
    centres = shades[rng.integers(len(shades), size=1)]
    while len(centres) < most:
        odds = distances(shades, centres).min(axis=1).astype(float) ** 2 + 1e-9
        centres = np.vstack([centres, shades[rng.choice(len(shades), p=odds / odds.sum())]])
    for _ in range(STEPS):
        members = distances(shades, centres).argmin(axis=1) == np.arange(len(centres))[:, None]
        members = members[members.any(axis=1)].astype(np.float32)
        centres = members @ shades / members.sum(axis=1, keepdims=True)
    return centres
