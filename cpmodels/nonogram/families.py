"""Families of generated puzzles, for scaling an instance until a model breaks.

A `size` is one number for a square, or `(width, height)`. The same `seed` gives the same puzzle;
pass one `random.Random` to several calls for a series. Only `dominoes` is known to be unique.
"""

import math
from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from cpmodels.errors import whole_number
from cpmodels.generating import Seed, Size, random_source, share, sides
from cpmodels.limits import MAX_COLOURS, MAX_NONOGRAM_SIDE
from cpmodels.nonogram.palette import EMPTY, FILLED, default_palette
from cpmodels.nonogram.picture import PictureLike
from cpmodels.nonogram.puzzle import Puzzle

__all__ = ["dominoes", "drawing", "noise", "outline"]

INKED = (0.18, 0.3)  # the share of a drawing that its shapes cover
MOST_SPECKS = 0.04  # for each cell of a drawing
RINGS, STROKES = 0.4, 0.45  # their shares of a drawing's shapes; the rest are blots


def dominoes(count: int) -> Puzzle:
    """A diagonal chain of dominoes, 2·count + 1 cells a side. Line logic finds almost nothing."""
    count = whole_number("count", count, 1, (MAX_NONOGRAM_SIDE - 1) // 2)
    rows = [[3], *[[1], [3, 1]] * (count - 1), [1], [1]]
    return Puzzle(rows, [clue[::-1] for clue in reversed(rows)])


def noise(size: Size, *, density: float = 0.5, colours: int = 1, seed: Seed = 0) -> Puzzle:
    """Cells that are each filled with the chance `density`. Sparser noise is harder."""
    (width, height), colours, rng = _checked(size, colours, seed)
    density = share("density", density)
    cells = [
        [_ink(colours, rng) if rng.random() < density else EMPTY for _ in range(width)]
        for _ in range(height)
    ]
    return _puzzle(cells, colours)


def drawing(size: Size, *, colours: int = 1, seed: Seed = 0) -> Puzzle:
    """A pen drawing of rings, strokes and blots, about a quarter filled, with a few specks."""
    (width, height), colours, rng = _checked(size, colours, seed)
    image, area = Image.new("L", (width, height)), width * height
    inked = rng.uniform(*INKED) * area
    while area - image.histogram()[EMPTY] < inked:
        _draw_shape(image, _ink(colours, rng), rng)
    cells = np.array(image)
    for _ in range(round(rng.uniform(0, MOST_SPECKS) * area)):
        speck = rng.randrange(height), rng.randrange(width)
        cells[speck] = EMPTY if cells[speck] else _ink(colours, rng)
    return _puzzle(cells, colours)


def outline(size: Size, *, colours: int = 1, seed: Seed = 0) -> Puzzle:
    """The contour lines of a smooth random landscape, with one height for each colour."""
    (width, height), colours, rng = _checked(size, colours, seed)
    knots = rng.randint(3, 6)
    coarse = Image.frombytes("L", (knots, knots), rng.randbytes(knots**2))
    heights = np.array(coarse.resize((width, height), Image.Resampling.BICUBIC))
    levels = np.digitize(heights, np.linspace(0, 256, colours + 2)[1:-1], right=True)
    nearby = ImageFilter.MinFilter(rng.choice([3, 3, 5]))  # for lines one or two cells thick
    lowest_nearby = np.array(Image.fromarray(levels.astype(np.uint8)).filter(nearby))
    return _puzzle(np.where(levels > lowest_nearby, levels, EMPTY), colours)


def _checked(size: Size, colours: int, seed: Seed) -> tuple[tuple[int, int], int, Random]:
    return (
        sides(size, MAX_NONOGRAM_SIDE),
        whole_number("colours", colours, 1, MAX_COLOURS),
        random_source(seed),
    )


def _puzzle(cells: PictureLike, colours: int) -> Puzzle:
    return Puzzle.from_picture(cells, palette=default_palette(colours))


def _ink(colours: int, rng: Random) -> int:
    return rng.randint(1, colours) if colours > 1 else FILLED


def _draw_shape(image: Image.Image, ink: int, rng: Random) -> None:
    pen = ImageDraw.Draw(image)
    x, y = rng.uniform(0, image.width), rng.uniform(0, image.height)
    across, down = (rng.uniform(2, min(image.size) / 3) for _ in range(2))
    kind, width = rng.random(), rng.choice([1, 2, 2, 3])
    if kind < RINGS:
        pen.ellipse((x - across, y - down, x + across, y + down), outline=ink, width=width)
    elif kind < RINGS + STROKES:
        heading, bend, points = rng.uniform(0, math.tau), rng.gauss(0, 0.2), [(x, y)]
        for _ in range(rng.randint(4, 20)):
            heading += bend
            x, y = x + 3 * math.cos(heading), y + 3 * math.sin(heading)
            points.append((x, y))
        pen.line(points, fill=ink, width=width)
    else:
        pen.ellipse((x - across / 2, y - down / 2, x + across / 2, y + down / 2), fill=ink)
