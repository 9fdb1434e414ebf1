"""Tracing a drawing so that strokes much thinner than a cell survive.

The drawing is first sampled at several dots a cell, each dot taking its boldest pixel: the one
that differs most from the background. Strokes are then widened to about a cell, and solid shapes
are left as they are.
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
from cpmodels.nonogram.making.images import is_flat, is_near

DOTS_PER_CELL = 12  # along one side
MAX_DOTS = 600  # along the whole grid, so a large grid has fewer for each cell
# With no more dots to a cell than this, removing fringes would remove the strokes too.
FEW_DOTS = 3

# A colour this close to the background, in CIELAB, is noise.
MIN_CONTRAST = 8.0
# In black and white, lightness counts for more than hue.
HUE_WEIGHT = 0.25
# A shape is a stroke if it is no wider than a cell, or than this share of the width wanted.
THIN_SHARE = 1 / 3
# A stroke's true colour is at its middle, so take the dot that is bolder than this share of them.
INK_QUANTILE = 0.95
# An image with no more colours than this has no smoothed edges.
CRISP_COLOURS = 16

# A pixel's key holds its RGB in this many low bits, and its distance from the background above.
RGB_BITS = 24


@dataclass(frozen=True)
class Sketch:
    """A drawing reduced to dots, each in one of a few colours."""

    rgb: Pixels
    """The colours, with the background first."""
    inks: Pixels
    """`inks[y, x]` is a dot's index into `rgb`."""
    dots: int
    """The dots along one side of a cell."""

    def misfit(self, stroke_width: float, budget: Budget) -> NDArray[Any]:
        """The share of each cell that is not in each colour, with strokes this many cells wide."""
        inks, shares = self.inks.copy(), []
        wanted = stroke_width * self.dots
        radius = int(max(self.dots, THIN_SHARE * wanted)) // 2
        # Outlines are painted over what they enclose.
        boldest_last = np.argsort(_keys(self.rgb, self.rgb[0]))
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
    dots = max(1, min(DOTS_PER_CELL, MAX_DOTS // max(size)))
    keys = _boldest(np.asarray(image), background, size[0] * dots, size[1] * dots)
    budget.check()
    keys = _without_fringes(keys) if dots > FEW_DOTS else keys
    pixels = np.stack([keys & 255, keys >> 8 & 255, keys >> 16 & 255], axis=2).astype(np.uint8)
    if colours == 1:
        rgb, inks = _one_ink(pixels, background)
    else:
        rgb, inks = _inks(pixels, _area_inks(image, background, size, colours), colours, dots)
    budget.check()
    return Sketch(rgb, inks, dots)


def _keys(pixels: Pixels, background: Pixels) -> NDArray[np.int32]:
    """Each pixel as one number, so that the largest number is the boldest pixel."""
    red, green, blue = np.moveaxis(pixels.astype(np.int32), -1, 0)
    distance = abs(red - background[0]) + abs(green - background[1]) + abs(blue - background[2])
    return np.asarray(distance // 8 << RGB_BITS | blue << 16 | green << 8 | red)


def _boldest(pixels: Pixels, background: Pixels, width: int, height: int) -> NDArray[np.int32]:
    """For each dot, the key of its boldest pixel."""
    keys = _keys(pixels, background)
    for axis, dots in enumerate((height, width)):
        keys = np.maximum.reduceat(keys, np.arange(dots) * keys.shape[axis] // dots, axis=axis)
    return keys


def _without_fringes(keys: NDArray[np.int32]) -> NDArray[np.int32]:
    """The keys, with each blended dot of a smoothed edge given to the side that it is nearer."""
    padded, (height, width) = np.pad(keys, 1, mode="edge"), keys.shape
    nearby = np.array([padded[y : y + height, x : x + width] for y, x in np.ndindex(3, 3)])
    boldest, faintest = nearby.max(axis=0), nearby.min(axis=0)
    return np.asarray(np.where(boldest - keys <= keys - faintest, boldest, faintest))


def _one_ink(pixels: Pixels, background: Pixels) -> tuple[Pixels, Pixels]:
    offsets = (to_lab(pixels) - to_lab(background)) * np.array([1, HUE_WEIGHT, HUE_WEIGHT])
    contrast = np.linalg.norm(offsets, axis=2)
    is_inked = contrast > max(MIN_CONTRAST, otsu_threshold(contrast))
    ink = pixels[is_inked].mean(axis=0) if is_inked.any() else 255 - background
    return np.array([background, ink], np.uint8), is_inked.astype(np.uint8)


def _area_inks(image: Image.Image, background: Pixels, size: tuple[int, int], most: int) -> Pixels:
    """The background, then the colours whose solid areas add up to half a cell or more."""
    pixels = np.asarray(image)
    is_crisp = image.width <= size[0] or image.getcolors(CRISP_COLOURS)
    areas = pixels.reshape(-1, 3) if is_crisp else pixels[is_flat(image)]
    if not len(areas := areas[_is_inked(areas, background)]):
        return background[None]
    half_a_cell = image.width * image.height / (2 * size[0] * size[1])
    return np.vstack([background, main_colours(areas, most, half_a_cell / len(areas))])


def _inks(pixels: Pixels, rgb: Pixels, colours: int, dots: int) -> tuple[Pixels, Pixels]:
    """The colours, and each dot's index into them. Thin strokes may add their own to `rgb`."""
    background = rgb[0]
    is_inked = _is_inked(pixels, background)
    if not is_inked.any():
        return _one_ink(pixels, background)
    # For speed, dots of nearly the same colour are handled together, as one shade.
    inked = pixels[is_inked]
    _, first, shade = np.unique(inked // 4 @ [4096, 64, 1], return_index=True, return_inverse=True)
    shades = inked[first]
    parts, is_blend = unblended(shades, rgb)
    while len(rgb) <= colours:
        unexplained = inked[~is_blend[shade]] if len(rgb) > 1 else inked
        if len(rgb) > 1 and len(unexplained) < dots**2:
            break
        boldest_last = unexplained[_keys(unexplained, background).argsort()]
        rgb = np.vstack([rgb, boldest_last[int(INK_QUANTILE * len(unexplained))]])
        parts, is_blend = unblended(shades, rgb)
    nearest = distances(to_lab(shades), to_lab(rgb)).argmin(axis=1)
    inks = np.zeros(is_inked.shape, np.uint8)
    inks[is_inked] = np.where(is_blend, parts, nearest)[shade]
    return rgb, inks


def _is_inked(pixels: Pixels, background: Pixels) -> Mask:
    is_inked = ~is_near(pixels, background)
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
