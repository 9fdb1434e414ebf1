"""From an image to a puzzle that needs no guessing, at the least cost in likeness.

A drawing, which has a plain background, is traced by how much of each cell its inks cover. Any
other image is a photo, and is traced by the average colour of each cell. Then cells are flipped,
the least visible first, until line logic solves the puzzle.
"""

import math
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby, starmap
from random import Random
from string import ascii_letters
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.making import strokes
from cpmodels.nonogram.making.colours import (
    DISTINCT,
    Pixels,
    distances,
    main_colours,
    otsu_threshold,
    to_lab,
)
from cpmodels.nonogram.making.images import (
    background_of,
    evenly_lit,
    is_flat,
    is_pixel_art,
    trimmed,
)
from cpmodels.nonogram.palette import BLACK, BLACK_AND_WHITE, Colour, Palette
from cpmodels.nonogram.picture import Cell, Picture
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.repairing.drafts import Changes, Flips, without_clues
from cpmodels.nonogram.repairing.greedy import TooMuchHarmError, complete

Size = tuple[int, int]
"""Width and height."""

# An image is stretched by up to this factor to fill the grid. The eye forgives that much.
MAX_STRETCH = 1.12
# In cells, and tried in turn. Bold strokes need 2 to 6 flips where thin ones need 60 to 140.
STROKE_WIDTHS = (1.2, 1.7, 2.3, 3.0)
# On a grid with a longer side than this, the bolder widths grow with it, to keep the flips few.
STROKE_SIDE = 40

# Yellow counts as a little lighter than blue, which sets faces off from sky and shadow.
YELLOW_WEIGHT = 0.15
# A photo with this share of flat pixels gets its palette from them alone. The others are blends.
MOSTLY_FLAT = 0.8
# The distance in CIELAB between two colours that have nothing in common. It is a misfit of 1.
FULL_MISFIT_DISTANCE = 50

# Every flip does this much harm, even that of a cell which is half covered.
LEAST_HARM = 0.15
# Damage is the harm of all the flips, divided by the cells of the subject.
SLIGHT_DAMAGE = 0.03  # too little to be worth bolder strokes
HOPELESS_DAMAGE = 4 * SLIGHT_DAMAGE  # retries will not make it slight, and take a third more time

# The search for flips is repeated within these limits for each tracing. That halves the flips.
RETRY_WORK, RETRIES = 0.35, 30
# A retry starts from this share of the best flips so far.
KEPT_SHARE = 0.7


@dataclass(frozen=True)
class Tracing:
    """How badly each colour would fit each cell of the grid.

    `misfit[row, column, colour]` runs from 0, for a perfect match with the image, to about 1.
    """

    palette: Palette
    misfit: NDArray[Any]

    def picture(self) -> Picture:
        """The picture that is most like the image."""
        rows = (tuple(row.argmin(axis=1).tolist()) for row in self.misfit)
        return Picture(tuple(rows), self.palette)

    def inverted(self) -> "Tracing":
        """A black-and-white tracing with its colours swapped."""
        return Tracing(self.palette, self.misfit[..., ::-1])

    def harm(self, cell: Cell, colour: int) -> float:
        """How much likeness is lost by giving a cell this colour."""
        return LEAST_HARM + float(self.misfit[cell][colour] - self.misfit[cell].min())


def tracings(
    image: Image.Image, size: int | Size, colours: int, budget: Budget
) -> Iterator[Tracing]:
    """The image centred on a grid: the most faithful tracing first, then with bolder strokes."""
    budget.check()
    level = evenly_lit(image)
    budget.check()
    if (background := background_of(level)) is None:
        inner, whole = _fitted(image.size, size)
        yield _framed(*_photo(image, inner, colours, budget), whole, colours, budget)
        return
    is_design = is_pixel_art(image, _fitted(image.size, size)[0])  # then its margins are kept
    image = image if is_design else trimmed(level, background)
    inner, whole = _fitted(image.size, size)
    drawing = strokes.sample(image, background, inner, colours, budget)
    growth = np.geomspace(1, max(1, max(inner) / STROKE_SIDE), len(STROKE_WIDTHS))
    misfits = (drawing.misfit(w, budget) for w in ([0] if is_design else growth * STROKE_WIDTHS))
    for _, alike in groupby(misfits, key=np.ndarray.tobytes):  # solid shapes never change
        yield _framed(drawing.rgb, next(alike), whole, colours, budget)


def _framed(rgb: Pixels, inner: NDArray[Any], size: Size, colours: int, budget: Budget) -> Tracing:
    """The tracing, centred between margins of `rgb[0]`. Its lightest colour is left unpainted."""
    light = to_lab(rgb)[:, 0]
    light[0] += 0 if colours == 1 else DISTINCT  # cream paper wins over a white highlight
    order = np.argsort(-light, kind="stable")
    if colours > 1:  # drop the colours that no cell has
        order = order[np.isin(order, [0, order[0], *np.unique(inner.argmin(axis=2))])]
    height, width, _ = inner.shape
    left, top = (size[0] - width) // 2, (size[1] - height) // 2
    misfit = np.empty((len(order), size[1], size[0]), np.float32)
    for plane, colour in zip(misfit, order, strict=True):
        budget.check()
        plane[:] = colour != 0
        plane[top : top + height, left : left + width] = inner[..., colour]
    palette = BLACK_AND_WHITE if colours == 1 else _palette(rgb[order])
    return Tracing(palette, np.moveaxis(misfit, 0, 2))


def _fitted(image: Size, size: int | Size) -> tuple[Size, Size]:
    """The cells that the image takes up, and the whole grid."""
    width, height = (size, size) if isinstance(size, int) else size
    scale = min(width / image[0], height / image[1])
    inner = max(1, round(image[0] * scale)), max(1, round(image[1] * scale))
    if isinstance(size, int):
        return inner, inner
    return size if max(width / inner[0], height / inner[1]) <= MAX_STRETCH else inner, size


def _photo(
    image: Image.Image, size: Size, colours: int, budget: Budget
) -> tuple[Pixels, NDArray[Any]]:
    """The colours of a photo, and their misfit in each cell."""
    small = image.resize(size, Image.Resampling.BOX)
    cells = to_lab(np.asarray(small))
    if colours > 1:
        flat = is_flat(image)
        pixels = np.asarray(image)[flat] if flat.mean() > MOSTLY_FLAT else np.asarray(small)
        rgb = main_colours(pixels.reshape(-1, 3), colours + 1)
        rgb = rgb[np.argsort(-to_lab(rgb)[:, 0], kind="stable")]
        misfit = np.empty((len(rgb), size[1], size[0]), np.float32)
        for row, in_row in enumerate(cells):
            budget.check()
            misfit[:, row] = distances(in_row, to_lab(rgb)).T / FULL_MISFIT_DISTANCE
        return rgb, np.moveaxis(misfit, 0, 2)
    # Comparing a cell with its surroundings too keeps the features within light and dark areas.
    around = to_lab(np.asarray(small.filter(ImageFilter.GaussianBlur(max(size) / 16))))
    light = (2 * cells - around) @ np.array([1, 0, YELLOW_WEIGHT])
    margin = (light - otsu_threshold(light)) / (2 * light.std() + 1e-6)
    white_and_black = np.array([[255] * 3, [0] * 3], np.uint8)
    return white_and_black, np.stack([-margin, margin], axis=2).clip(0, 1)


def _palette(rgb: Pixels) -> Palette:
    chars = "." + ascii_letters
    colours = [Colour(chars[n], "#" + colour.tobytes().hex()) for n, colour in enumerate(rgb)]
    return tuple(colours) if len(colours) > 1 else (*colours, BLACK)


def most_alike(candidates: Iterable[Tracing], budget: Budget) -> tuple[Puzzle, Changes]:
    """The puzzle and flips of the first tracing with slight damage, or else of the least damaged.

    A tracing is abandoned once its damage is hopeless. If all of them are, the last one is used.
    """
    attempts = []
    try:
        for tracing in candidates:
            with suppress(TooMuchHarmError):
                attempts.append(_mended(tracing, budget.part(), HOPELESS_DAMAGE))
                if attempts[-1][0] <= SLIGHT_DAMAGE:
                    break
        attempts = attempts or [_mended(tracing, budget.part(), math.inf)]
    except GaveUpError:
        if not attempts:
            raise
    _, flips, changes = min(attempts, key=lambda attempt: attempt[0])
    return flips.puzzle(changes), changes


def _mended(tracing: Tracing, budget: Budget, most: float) -> tuple[float, Flips, Changes]:
    """The least harmful flips of several tries, and their damage, which must not pass `most`."""
    budget.check()
    picture, rng = tracing.picture(), Random(budget.seed)
    subject = picture.width * picture.height - np.bincount(np.ravel(picture)).max()
    if not subject:
        warnings.warn("nothing in the image stands out at this size", stacklevel=4)
    budget.check()
    flips = Flips(without_clues(picture), picture, budget, rng)

    def damage(changes: Changes) -> float:
        return sum(starmap(tracing.harm, changes.items())) / max(int(subject), 1)

    best = complete(flips, {}, 2 * RETRY_WORK, tracing.harm, most * max(int(subject), 1))
    with suppress(GaveUpError):
        for _ in range(RETRIES):
            if budget.spent >= RETRY_WORK or not 0 < damage(best) < HOPELESS_DAMAGE:
                break
            start = {cell: colour for cell, colour in best.items() if rng.random() < KEPT_SHARE}
            best = min(best, complete(flips, start, 2 * RETRY_WORK, tracing.harm), key=damage)
    return damage(best), flips, best
