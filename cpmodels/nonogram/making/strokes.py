"""Tracing a drawing so that strokes much thinner than a cell survive.

The drawing is first sampled at several dots a cell, each dot taking its boldest pixel. Strokes are
then widened to about a cell, and solid shapes are left as they are.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from cpmodels.budget import Budget
from cpmodels.nonogram.making import shades
from cpmodels.nonogram.making.paper import is_plain
from cpmodels.nonogram.making.shades import Mask, Pixels, shades_of

DOTS, MOST_DOTS = 12, 600  # along a cell, and along the whole grid
FAINT = 8.0  # a shade this close to the paper is noise
HUE_WEIGHT = 0.25  # in black and white, lightness counts for more than hue
BOLDNESS = 24  # the bit of a key at which a pixel's distance from the paper starts


class Strokes(NamedTuple):
    """The thin parts of one ink, and their average width in dots."""

    ink: int
    mask: Mask
    width: float


@dataclass(frozen=True)
class Drawing:
    """`inks[y, x]` is a dot's index into `rgb`, which has the paper first."""

    rgb: Pixels
    inks: Pixels
    dots: int
    strokes: list[Strokes]

    def misfit(self, stroke_width: float, budget: Budget) -> NDArray[Any]:
        """The share of each cell that is not in each colour, with strokes this many cells wide."""
        inks, shares = self.inks.copy(), []
        for ink, mask, width in self.strokes:
            budget.check()
            inks[_grown(mask, round((stroke_width * self.dots - width) / 2))] = ink
        by_cell = inks.reshape(len(inks) // self.dots, self.dots, -1, self.dots)
        for ink in range(len(self.rgb)):
            budget.check()
            shares.append((by_cell != ink).mean(axis=(1, 3), dtype=np.float32))
        return np.moveaxis(np.stack(shares), 0, 2)  # stacking on the last axis is slow


def sample(
    image: Image.Image, paper: Pixels, size: tuple[int, int], colours: int, budget: Budget
) -> Drawing:
    """The drawing in up to `colours` inks, for a grid of this size."""
    dots = max(1, min(DOTS, MOST_DOTS // max(size)))
    keys = _boldest(np.asarray(image), paper, size[0] * dots, size[1] * dots)
    budget.check()
    keys = _without_fringes(keys) if dots > 3 else keys
    pixels = np.stack([keys & 255, keys >> 8 & 255, keys >> 16 & 255], axis=2).astype(np.uint8)
    rgb, inks = _one_ink(pixels, paper) if colours == 1 else _inks(pixels, paper, colours)
    budget.check()
    boldest_last = np.argsort(_keys(rgb, paper))[1:].tolist()  # outlines go over what they enclose
    found = (_strokes(inks, ink, dots) for ink in boldest_last)
    return Drawing(rgb, inks, dots, list(filter(None, found)))


def _keys(pixels: Pixels, paper: Pixels) -> NDArray[np.int32]:
    """A number for each pixel that holds its colour, and is larger the less it is like paper."""
    red, green, blue = np.moveaxis(pixels.astype(np.int32), -1, 0)
    boldness = (abs(red - paper[0]) + abs(green - paper[1]) + abs(blue - paper[2])) // 8
    return np.asarray(boldness << BOLDNESS | blue << 16 | green << 8 | red)


def _boldest(pixels: Pixels, paper: Pixels, width: int, height: int) -> NDArray[np.int32]:
    """For each dot, the key of its boldest pixel."""
    keys = _keys(pixels, paper)
    for axis, dots in enumerate((height, width)):
        keys = np.maximum.reduceat(keys, np.arange(dots) * keys.shape[axis] // dots, axis=axis)
    return keys


def _without_fringes(keys: NDArray[np.int32]) -> NDArray[np.int32]:
    """The blend at a smoothed edge is no ink of its own, so it joins the side that it is nearer."""
    padded, (height, width) = np.pad(keys, 1, mode="edge"), keys.shape
    nearby = np.array([padded[y : y + height, x : x + width] for y, x in np.ndindex(3, 3)])
    boldest, faintest = nearby.max(axis=0), nearby.min(axis=0)
    return np.asarray(np.where(boldest - keys <= keys - faintest, boldest, faintest))


def _one_ink(pixels: Pixels, paper: Pixels) -> tuple[Pixels, Pixels]:
    offsets = (shades_of(pixels) - shades_of(paper)) * np.array([1, HUE_WEIGHT, HUE_WEIGHT])
    contrast = np.linalg.norm(offsets, axis=2)
    is_inked = contrast > max(FAINT, shades.threshold(contrast))
    ink = pixels[is_inked].mean(axis=0) if is_inked.any() else 255 - paper
    return np.array([paper, ink], np.uint8), is_inked.astype(np.uint8)


def _inks(pixels: Pixels, paper: Pixels, colours: int) -> tuple[Pixels, Pixels]:
    dots = shades_of(pixels)
    is_inked = np.linalg.norm(dots - shades_of(paper), axis=2) > shades.DISTINCT
    is_inked &= ~is_plain(pixels, paper)
    if not is_inked.any():
        return _one_ink(pixels, paper)
    rgb = np.vstack([paper, shades.main_colours(pixels[is_inked], colours)])
    return rgb, (shades.distances(dots, shades_of(rgb)).argmin(axis=2) * is_inked).astype(np.uint8)


def _strokes(inks: Pixels, ink: int, dots: int) -> Strokes | None:
    """The parts of an ink that are too thin to hold a disc two thirds of a cell wide."""
    mask = inks == ink
    solid = _grown(~_grown(~mask, dots // 3), dots // 3)
    thin = mask & ~_grown(solid, dots // 2)
    edges = (thin[1:] != thin[:-1]).sum() + (thin[:, 1:] != thin[:, :-1]).sum()
    return Strokes(ink, thin, float(2 * thin.sum() / edges)) if edges else None


def _grown(mask: Mask, steps: int) -> Mask:
    """The mask with this many dots added all around, in a shape that is nearly round."""
    for step in range(steps):
        before, mask = mask, mask.copy()
        mask[1:] |= before[:-1]
        mask[:-1] |= before[1:]
        beside = mask.copy() if step % 2 else before
        mask[:, 1:] |= beside[:, :-1]
        mask[:, :-1] |= beside[:, 1:]
    return mask
