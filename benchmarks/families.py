"""Seeded families of generated puzzles."""

import math
import random

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from cpmodels.nonogram import Puzzle


def random_grids(count, side=30, density=0.5, seed=0):
    """Each cell is filled by the toss of a coin."""
    rng = random.Random(seed)
    for _ in range(count):
        yield Puzzle.from_picture(
            [[int(rng.random() < density) for _ in range(side)] for _ in range(side)]
        )


DRAWING_SIZES = [(40, 40), (50, 50), (70, 50), (80, 60), (100, 60)]


def sparse_drawings(count, seed=0):
    """Pen drawings of rings, strokes and blots, about a quarter filled and nearly all ambiguous."""
    rng = random.Random(seed)
    for number in range(count):
        yield _drawing(DRAWING_SIZES[number % len(DRAWING_SIZES)], rng)


def wide_family(seed):
    """Named drawings, outlines and noise from 20×20 to 100×100, then dominoes."""
    rng = random.Random(seed)
    for side in (20, 25, 30, 40, 50, 60, 80, 100):
        for kind, make in (("drawing", _drawing), ("outline", _outline), ("noise", _noise)):
            size = side, max(20, round(side * rng.uniform(0.7, 1)))
            yield "{} {}×{}".format(kind, *size), make(size, rng)
    yield f"{(count := rng.randint(6, 12))} dominoes", dominoes(count)


def _outline(size, rng):
    """The shores of a smooth random landscape."""
    knots = rng.randint(3, 6)
    heights = Image.frombytes("L", (knots, knots), rng.randbytes(knots**2))
    land = heights.resize(size, Image.Resampling.BICUBIC).point(lambda height: height > 128)
    inland = land.filter(ImageFilter.MinFilter(rng.choice([3, 3, 5])))
    return Puzzle.from_picture(np.array(land) - np.array(inland))


def _noise(size, rng):
    """Larger grids are denser, or nothing would solve them."""
    density = min(0.62, rng.uniform(0.3, 0.5) + max(0, size[0] - 30) / 400)
    cells = [[int(rng.random() < density) for _ in range(size[0])] for _ in range(size[1])]
    return Puzzle.from_picture(cells)


def _drawing(size, rng):
    image = Image.new("L", size)
    ink = rng.uniform(0.18, 0.3) * image.width * image.height
    while image.histogram()[1] < ink:
        _draw_shape(ImageDraw.Draw(image), image.size, rng)
    cells = np.array(image)
    for _ in range(round(rng.uniform(0, 0.04) * cells.size)):  # specks and scratches
        cells[rng.randrange(image.height), rng.randrange(image.width)] ^= 1
    return Puzzle.from_picture(cells)


def _draw_shape(pen, size, rng):
    x, y = rng.uniform(0, size[0]), rng.uniform(0, size[1])
    across, down = (rng.uniform(2, min(size) / 3) for _ in range(2))
    kind, width = rng.random(), rng.choice([1, 2, 2, 3])
    if kind < 0.4:
        pen.ellipse((x - across, y - down, x + across, y + down), outline=1, width=width)
    elif kind < 0.85:
        heading, bend, points = rng.uniform(0, math.tau), rng.gauss(0, 0.2), [(x, y)]
        for _ in range(rng.randint(4, 20)):
            heading += bend
            x, y = x + 3 * math.cos(heading), y + 3 * math.sin(heading)
            points.append((x, y))
        pen.line(points, fill=1, width=width)
    else:
        pen.ellipse((x - across / 2, y - down / 2, x + across / 2, y + down / 2), fill=1)


def dominoes(count):
    """A diagonal chain of dominoes: unique, and line logic finds almost nothing."""
    rows = [[3], *[[1], [3, 1]] * (count - 1), [1], [1]]
    return Puzzle(rows, [clue[::-1] for clue in reversed(rows)])
