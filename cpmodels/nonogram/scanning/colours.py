"""The palette of a page, and which colour each number has.

Uneven light and print give one colour many shades, so there are several ways to group the shades.
In the right one, each colour fills as many cells in the rows as in the columns.
"""

import string
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cpmodels.drawing.colours import channels
from cpmodels.errors import InputError
from cpmodels.limits import MAX_COLOURS
from cpmodels.nonogram.palette import BLACK_AND_WHITE, WHITE, Colour, Palette, default_palette
from cpmodels.nonogram.scanning.pixels import Array, contrast

# Colours are compared by hue and lightness; see `_coordinates`.
LIGHTNESS_WEIGHT = 0.8  # under 1, since shadows change a colour's lightness more than its hue
HUE_DAMPING = 0.5  # added to the lightness that a hue is divided by, as the hue of black is noise
CLOSEST = 0.02  # colours any nearer are one, within JPEG's noise
WIDEST = 0.18  # no light puts a number further than this from its colour
FIT_PERCENTILE = 98  # of the numbers that must be that near; the rest may be stray marks
DISTINCT = 2.5  # log odds against most numbers' second ink; with less, one ink was split by noise
LEAST_SCATTER = 0.015  # a screenshot has none, which would make every other ink infinitely unlikely

# Shares of the paper's brightness.
DARK = 0.25  # an ink that is darker in every channel is the palette's black
BARE = 0.93  # a tint that is paler in every channel is bare paper

# A number has been greyed out if it has less than this share of the boldest one's contrast...
GREYED = 0.65
GREY_CAST = 0.12  # ...and differs from its paper alike in every channel, to within this

# How many cells of mismatch between rows and columns one more colour is worth. Splitting a colour
# by accident seldom leaves both halves nearly adding up.
COLOUR_BONUS = 2
K_MEANS_ROUNDS = 8  # each run starts from the last one's centres, so it needs few
USUAL_COLOURS = 8  # of the default palette, whose characters the inks borrow


class Colouring(NamedTuple):
    """A palette, and how badly each number fits each of its inks."""

    palette: Palette
    costs: Array
    """By number and ink, as log odds against the number's nearest ink."""


def colourings(
    rgbs: Array, signed_lengths: Array, tinted: bool, stated: int | None
) -> list[Colouring]:
    """The ways to group the numbers by colour, the likeliest first.

    The colours are those behind the numbers if the boxes are `tinted`, and otherwise those of their
    ink, each from 0 to 1. The lengths of the columns' blocks are negative. If the user has
    `stated` how many colours there are, that grouping is the only one.
    """
    plain = Colouring(BLACK_AND_WHITE, np.zeros((len(rgbs), 1)))
    mismatch = abs(signed_lengths.sum())
    ranked = []
    for labels, distances in _clusterings(_coordinates(rgbs, LIGHTNESS_WEIGHT if tinted else 0)):
        count, nearest = distances.shape[1], distances.min(axis=1, keepdims=True)
        extra = np.abs(np.bincount(labels, signed_lengths)).sum() - mismatch
        fits = np.percentile(nearest, FIT_PERCENTILE) <= WIDEST if tinted else extra <= 0
        is_on_both_axes = set(labels[signed_lengths > 0]) == set(labels[signed_lengths < 0])
        if not (count == stated if stated else fits and (count == 1 or is_on_both_axes)):
            continue
        scatter = max(2 * float(np.sqrt(np.mean(nearest**2))), LEAST_SCATTER)
        inks = [np.median(rgbs[labels == label], axis=0) for label in range(count)]
        if min(ink.max() for ink in inks) > DARK:  # then a number on bare paper stands for black
            inks = [ink * (ink.min() < BARE) for ink in inks]
        costs = (distances**2 - nearest**2) / (2 * scatter**2)
        is_type = count > 1 and not (tinted or stated)
        if is_type and np.median(np.sort(costs, axis=1)[:, 1]) < DISTINCT:
            continue
        colouring = Colouring(_palette(inks), costs) if count > 1 else plain
        ranked.append((extra - COLOUR_BONUS * count, colouring))
    if stated and not ranked:
        raise InputError(f"colours: the numbers on the page do not have {stated} different colours")
    return [colouring for _, colouring in sorted(ranked, key=lambda pair: pair[0])] or [plain]


def ungreyed(pens: Array, tints: Array) -> Array:
    """The colours of the numbers' ink, with the boldest in place of a game's grey for "done"."""
    boldness = contrast(pens * 255, tints * 255)
    is_grey = (boldness < GREYED * boldness.max()) & (np.ptp(pens - tints, axis=1) < GREY_CAST)
    return np.where(is_grey[:, None], pens[boldness.argmax()], pens)


def nearest_inks(rgbs: Array, palette: Palette) -> Array:
    """The palette's index for each of these colours."""
    return np.asarray(1 + _distances(rgbs, palette).argmin(axis=-1))


def _distances(rgbs: Array, palette: Palette) -> Array:
    """From each colour to each of the palette's inks."""
    inks = np.array([channels(colour.rgb) for colour in palette[1:]]) / 255
    gaps = _coordinates(rgbs)[..., None, :] - _coordinates(inks)
    return np.asarray(np.linalg.norm(gaps, axis=-1))


def _coordinates(rgbs: Array, lightness_weight: float = LIGHTNESS_WEIGHT) -> Array:
    """Each colour as a hue, which hardly depends on the light, and a lightness."""
    lightness = rgbs.mean(axis=-1, keepdims=True)
    hue = (rgbs - lightness) / (HUE_DAMPING + lightness)
    return np.concatenate([hue, lightness_weight * np.sqrt(lightness)], axis=-1)


def _clusterings(points: Array) -> Iterator[tuple[Array, Array]]:
    """k-means for k = 1, 2 and so on, each time with a new centre at the furthest point."""
    centres = points.mean(axis=0, keepdims=True)
    for _ in range(MAX_COLOURS):
        for _ in range(K_MEANS_ROUNDS):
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
    """A palette of these inks. Each borrows the character of the nearest usual colour, if free."""
    usual = default_palette(USUAL_COLOURS)
    free = [colour.char for colour in usual[1:]] + list(string.ascii_uppercase)
    colours = [WHITE]
    for ink, index in zip(inks, nearest_inks(np.array(inks), usual), strict=True):
        char = usual[index].char if usual[index].char in free else free[-1]
        free.remove(char)
        colours.append(Colour(char, "#" + bytes((255 * ink).round().astype(np.uint8)).hex()))
    return tuple(colours)
