"""The named sets of generated nonograms."""

import random

from cpmodels.nonogram import Puzzle
from cpmodels.nonogram.families import drawing, noise

DRAWING_SIZES = [(40, 40), (50, 50), (70, 50), (80, 60), (100, 60)]


def random_grids(count, side=30, density=0.5, seed=0, colours=1):
    """Each cell is filled by the toss of a coin."""
    rng = random.Random(seed)
    for _ in range(count):
        yield noise(side, density=density, colours=colours, seed=rng)


def sparse_colour_grids(count, seed=0):
    """Random 30×30 grids in two, three and four colours in turn, 15 to 35% filled."""
    rng = random.Random(seed)
    for number in range(count):
        yield noise(30, density=rng.uniform(0.15, 0.35), colours=2 + number % 3, seed=rng)


def grids_with_unknown_lengths(count, seed=0):
    """The same in black and white, with a fifth of the lengths left out."""
    rng = random.Random(seed)
    for _ in range(count):
        whole = noise(30, density=rng.uniform(0.15, 0.35), seed=rng)
        rows, columns = (
            [["?" if rng.random() < 0.2 else length for length in clue] for clue in clues]
            for clues in (whole.rows, whole.columns)
        )
        yield Puzzle(rows, columns)


def sparse_drawings(count, seed=0):
    """Pen drawings in each size in turn. Nearly all are ambiguous."""
    rng = random.Random(seed)
    for number in range(count):
        yield drawing(DRAWING_SIZES[number % len(DRAWING_SIZES)], seed=rng)
