"""Tracing a drawing so that strokes much thinner than a cell survive.

The drawing is first sampled at several dots a cell, each dot taking its boldest pixel. Strokes are
then widened to about a cell, and solid shapes are left as they are.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from cpmodels.budget import Budget
from cpmodels.nonogram.making.colours import (
    DISTINCT,
    Mask,
    Pixels,
    distances,
    main_colours,
    otsu_threshold,
    to_lab,
    unblended,
)
from cpmodels.nonogram.making.images import is_flat, is_plain

DOTS, MOST_DOTS = 12, 600  # along a cell, and along the whole grid
FAINT = 8.0  # a colour this close to the background is noise
HUE_WEIGHT = 0.25  # in black and white, lightness counts for more than hue
THIN = 1 / 3  # a stroke is no wider than a cell, or than this share of the width wanted
CORE = 0.95  # a stroke's own colour is bolder than this share of its dots
CRISP_COLOURS = 16  # an image with no more has no smoothed edges
BOLDNESS = 24  # the bit of a key at which a pixel's distance from the background starts


@dataclass(frozen=True)
class Sketch:
    """`inks[y, x]` is a dot's index into `rgb`, which has the background first."""

    rgb: Pixels
    inks: Pixels
    dots: int

    def misfit(self, stroke_width: float, budget: Budget) -> NDArray[Any]:
        """The share of each cell that is not in each colour, with strokes this many cells wide."""
        inks, shares = self.inks.copy(), []
        wanted = stroke_width * self.dots
        radius = int(max(self.dots, THIN * wanted)) // 2
        boldest_last = np.argsort(
            _keys(self.rgb, self.rgb[0])
        )  # outlines go over what they enclose
        for ink in boldest_last[1:].tolist() if wanted else ():
            budget.check()
            thin, width = _strokes(self.inks == ink, radius)
            if thin.any():
                inks[_dilated(thin, round((wanted - width) / 2))] = ink
        by_cell = inks.reshape(len(inks) // self.dots, self.dots, -1, self.dots)
        for ink in range(len(self.rgb)):
            budget.check()
            shares.append((by_cell != ink).mean(axis=(1, 3), dtype=np.float32))
        return np.moveaxis(np.stack(shares), 0, 2)  # stacking on the last axis is slow


def sample(
    image: Image.Image, background: Pixels, size: tuple[int, int], colours: int, budget: Budget
) -> Sketch:
    """The drawing in up to `colours` inks, for a grid of this size."""
    dots = max(1, min(DOTS, MOST_DOTS // max(size)))
    keys = _boldest(np.asarray(image), background, size[0] * dots, size[1] * dots)
    budget.check()
    keys = _without_fringes(keys) if dots > 3 else keys
    pixels = np.stack([keys & 255, keys >> 8 & 255, keys >> 16 & 255], axis=2).astype(np.uint8)
    if colours == 1:
        rgb, inks = _one_ink(pixels, background)
    else:
        rgb, inks = _inks(pixels, _area_inks(image, background, size, colours), colours, dots)
    budget.check()
    return Sketch(rgb, inks, dots)


def _keys(pixels: Pixels, background: Pixels) -> NDArray[np.int32]:
    """A number for each pixel that holds its colour, and is larger the more that stands out."""
    red, green, blue = np.moveaxis(pixels.astype(np.int32), -1, 0)
    distance = abs(red - background[0]) + abs(green - background[1]) + abs(blue - background[2])
    return np.asarray(distance // 8 << BOLDNESS | blue << 16 | green << 8 | red)


def _boldest(pixels: Pixels, background: Pixels, width: int, height: int) -> NDArray[np.int32]:
    """For each dot, the key of its boldest pixel."""
    keys = _keys(pixels, background)
    for axis, dots in enumerate((height, width)):
        keys = np.maximum.reduceat(keys, np.arange(dots) * keys.shape[axis] // dots, axis=axis)
    return keys


def _without_fringes(keys: NDArray[np.int32]) -> NDArray[np.int32]:
    """The blend at a smoothed edge is no ink of its own, so it joins the side that it is nearer."""
    padded, (height, width) = np.pad(keys, 1, mode="edge"), keys.shape
    nearby = np.array([padded[y : y + height, x : x + width] for y, x in np.ndindex(3, 3)])
    boldest, faintest = nearby.max(axis=0), nearby.min(axis=0)
    return np.asarray(np.where(boldest - keys <= keys - faintest, boldest, faintest))


def _one_ink(pixels: Pixels, background: Pixels) -> tuple[Pixels, Pixels]:
    offsets = (to_lab(pixels) - to_lab(background)) * np.array([1, HUE_WEIGHT, HUE_WEIGHT])
    contrast = np.linalg.norm(offsets, axis=2)
    is_inked = contrast > max(FAINT, otsu_threshold(contrast))
    ink = pixels[is_inked].mean(axis=0) if is_inked.any() else 255 - background
    return np.array([background, ink], np.uint8), is_inked.astype(np.uint8)


def _area_inks(image: Image.Image, background: Pixels, size: tuple[int, int], most: int) -> Pixels:
    """The background, then the colours that cover half a cell or more, smoothed edges apart."""
    pixels = np.asarray(image)
    is_crisp = image.width <= size[0] or image.getcolors(CRISP_COLOURS)
    areas = pixels.reshape(-1, 3) if is_crisp else pixels[is_flat(image)]
    if not len(areas := areas[_is_inked(areas, background)]):
        return background[None]
    half_a_cell = image.width * image.height / (2 * size[0] * size[1])
    return np.vstack([background, main_colours(areas, most, half_a_cell / len(areas))])


def _inks(pixels: Pixels, rgb: Pixels, colours: int, dots: int) -> tuple[Pixels, Pixels]:
    """Each dot's ink: one of `rgb`, or that of a stroke which is no blend of those."""
    background = rgb[0]
    is_inked = _is_inked(pixels, background)
    if not is_inked.any():
        return _one_ink(pixels, background)
    # A few thousand shades stand for all the dots.
    inked = pixels[is_inked]
    _, first, shade = np.unique(inked // 4 @ [4096, 64, 1], return_index=True, return_inverse=True)
    shades = inked[first]
    parts, is_blend = unblended(shades, rgb)
    while len(rgb) <= colours:
        left = inked[~is_blend[shade]] if len(rgb) > 1 else inked
        if len(rgb) > 1 and len(left) < dots**2:
            break
        rgb = np.vstack([rgb, left[_keys(left, background).argsort()[int(CORE * len(left))]]])
        parts, is_blend = unblended(shades, rgb)
    nearest = distances(to_lab(shades), to_lab(rgb)).argmin(axis=1)
    inks = np.zeros(is_inked.shape, np.uint8)
    inks[is_inked] = np.where(is_blend, parts, nearest)[shade]
    return rgb, inks


def _is_inked(pixels: Pixels, background: Pixels) -> Mask:
    is_inked = ~is_plain(pixels, background)
    if is_inked.any():
        is_inked &= np.linalg.norm(to_lab(pixels) - to_lab(background), axis=-1) > DISTINCT
    return is_inked


def _strokes(mask: Mask, radius: int) -> tuple[Mask, float]:
    """The parts of an ink that are too thin to hold a disc, and their average width in dots."""
    solid = _dilated(~_dilated(~mask, radius), radius)
    thin = mask & ~_dilated(solid, radius)
    edges = (thin[1:] != thin[:-1]).sum() + (thin[:, 1:] != thin[:, :-1]).sum()
    return thin, float(2 * thin.sum() / max(edges, 1))


def _dilated(mask: Mask, steps: int) -> Mask:
    """The mask with this many dots added all around, in a shape that is nearly round.

    Pillow dilates by squares, which makes sloping strokes too thick.
    """
    for step in range(steps):
        before, mask = mask, mask.copy()
        mask[1:] |= before[:-1]
        mask[:-1] |= before[1:]
        beside = mask.copy() if step % 2 else before
        mask[:, 1:] |= beside[:, :-1]
        mask[:, :-1] |= beside[:, 1:]
    return mask
