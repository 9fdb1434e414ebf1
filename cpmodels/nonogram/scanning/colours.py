"""The palette of a page, and which colour each number has.

Light and print make one colour into many, so there are several ways to group them. In the right
one, each colour adds up to the same over the rows as over the columns.
"""

import string
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cpmodels.drawing.colours import channels
from cpmodels.limits import MAX_COLOURS
from cpmodels.nonogram.palette import BLACK_AND_WHITE, WHITE, Colour, Palette, default_palette
from cpmodels.nonogram.scanning.lattice import Array

LIGHTNESS_WEIGHT = 0.8  # shadows change a colour's lightness more than its hue
CLOSEST = 0.02  # colours any nearer are one
WIDEST = 0.18  # no light puts a number further than this from its colour
DARK, BARE = 0.25, 0.93  # of the paper's brightness
LEAST_SCATTER = 0.015


class Colouring(NamedTuple):
    """A palette, and how badly each number fits each of its inks."""

    palette: Palette
    costs: Array
    """By number and ink, as log odds against the number's nearest ink."""


def colourings(tints: Array, pens: Array, signed_lengths: Array, tinted: bool) -> list[Colouring]:
    """The likeliest first. Colours are in 0 to 1, and the columns' lengths are negative."""
    plain = Colouring(BLACK_AND_WHITE, np.zeros((len(tints), 1)))
    mismatch = abs(signed_lengths.sum())
    rgbs = tints if tinted else pens
    ranked = []
    for labels, distances in _clusterings(_coordinates(rgbs, LIGHTNESS_WEIGHT if tinted else 0)):
        count, nearest = distances.shape[1], distances.min(axis=1, keepdims=True)
        extra = np.abs(np.bincount(labels, signed_lengths)).sum() - mismatch
        if (tinted and np.percentile(nearest, 98) > WIDEST) or (not tinted and extra > 0):
            continue
        if count > 1 and set(labels[signed_lengths > 0]) != set(labels[signed_lengths < 0]):
            continue
        scatter = max(2 * float(np.sqrt(np.mean(nearest**2))), LEAST_SCATTER)
        inks = [np.median(rgbs[labels == label], axis=0) for label in range(count)]
        if min(ink.max() for ink in inks) > DARK:  # then a number on bare paper stands for black
            inks = [ink * (ink.min() < BARE) for ink in inks]
        costs = (distances**2 - nearest**2) / (2 * scatter**2)
        # One more colour that still nearly adds up is no accident.
        ranked.append((extra - 2 * count, Colouring(_palette(inks), costs) if count > 1 else plain))
    return [colouring for _, colouring in sorted(ranked, key=lambda pair: pair[0])] or [plain]


def nearest_inks(rgbs: Array, palette: Palette) -> Array:
    """The palette's index for each of these colours."""
    return np.asarray(1 + _distances(rgbs, palette).argmin(axis=-1))


def is_an_ink(rgbs: Array, palette: Palette) -> Array:
    """Which of these colours could be one of the palette's inks, in some light."""
    return np.asarray(_distances(rgbs, palette).min(axis=-1) < WIDEST)


def _distances(rgbs: Array, palette: Palette) -> Array:
    """From each colour to each of the palette's inks."""
    inks = np.array([channels(colour.rgb) for colour in palette[1:]]) / 255
    gaps = _coordinates(rgbs)[..., None, :] - _coordinates(inks)
    return np.asarray(np.linalg.norm(gaps, axis=-1))


def _coordinates(rgbs: Array, lightness_weight: float = LIGHTNESS_WEIGHT) -> Array:
    """A hue that hardly depends on the light, though it fades towards black, and a lightness."""
    lightness = rgbs.mean(axis=-1, keepdims=True)
    hue = (rgbs - lightness) / (0.5 + lightness)
    return np.concatenate([hue, lightness_weight * np.sqrt(lightness)], axis=-1)


def _clusterings(points: Array) -> Iterator[tuple[Array, Array]]:
    """k-means for k = 1, 2 and so on, each time with a new centre at the furthest point."""
    centres = points.mean(axis=0, keepdims=True)
    for _ in range(MAX_COLOURS):
        for _ in range(8):
            distances = np.linalg.norm(points[:, None] - centres, axis=-1)
            used, labels = np.unique(distances.argmin(axis=1), return_inverse=True)
            centres = np.array([points[labels == k].mean(axis=0) for k in range(len(used))])
        distances = np.linalg.norm(points[:, None] - centres, axis=-1)
        yield labels, distances
        nearest = distances.min(axis=1)
        if nearest.max() < CLOSEST:
            return
        centres = np.vstack([centres, points[nearest.argmax()]])


def _palette(inks: list[Array]) -> Palette:
    """Each ink takes the character of the usual colour most like it, if that is still free."""
    usual = default_palette(8)
    free = [colour.char for colour in usual[1:]] + list(string.ascii_uppercase)
    colours = [WHITE]
    for ink, index in zip(inks, nearest_inks(np.array(inks), usual), strict=True):
        char = usual[index].char if usual[index].char in free else free[-1]
        free.remove(char)
        colours.append(Colour(char, "#" + bytes((255 * ink).round().astype(np.uint8)).hex()))
    return tuple(colours)
