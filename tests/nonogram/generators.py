"""Random puzzles of every kind, for comparing solvers with the reference."""

from collections import defaultdict
from contextlib import suppress
from functools import cache, partial
from itertools import count, islice, product

from cpmodels.nonogram import Block, Puzzle
from cpmodels.nonogram.palette import UNKNOWN, default_palette
from cpmodels_reference import nonogram as reference

MOST_TICKS = 500_000  # about a second


def random_picture(rng, width, height, density=0.5, colours=1):
    return [
        [rng.randint(1, colours) if rng.random() < density else 0 for _ in range(width)]
        for _ in range(height)
    ]


@cache
def pictures_by_puzzle(width, height):
    """Every black-and-white picture of this size, grouped by its clues."""
    pictures = defaultdict(set)
    for picture in product(product((0, 1), repeat=width), repeat=height):
        pictures[Puzzle.from_picture(picture, goal=None)].add(picture)
    return pictures


def random_puzzle(rng, side):
    """Up to `side` a side. Some have colours, unknown lengths or givens; some are impossible."""
    width, height = (max(rng.randint(1, side), rng.randint(1, side)) for _ in range(2))
    colours = rng.choice([1, 1, 1, 2, 3])
    picture = random_picture(rng, width, height, rng.uniform(0.2, 0.7), colours)
    palette = default_palette(colours)
    clues = [list(line.blocks) for line in Puzzle.from_picture(picture, palette=palette).lines]
    if rng.random() < 0.25:
        clues = [
            [b._replace(length=None) if rng.random() < 0.15 else b for b in clue] for clue in clues
        ]
    if rng.random() < 0.3:
        spoil(rng, clues, height)
    givens = random_givens(rng, picture, colours) if rng.random() < 0.25 else None
    return Puzzle(clues[:height], clues[height:], palette=palette, givens=givens)


def spoil(rng, clues, height):
    """Change the clues, mostly keeping their totals so that only solving finds the fault."""
    side = rng.choice([range(height), range(height, len(clues))])
    one, other = rng.choice(side), rng.choice(side)
    kind = rng.random()
    if kind < 0.5:
        clues[one], clues[other] = clues[other], clues[one]
    elif kind < 0.85 and clues[one]:
        clues[other].append(clues[one].pop(0))
    else:
        clues[one].append(Block(rng.randint(1, 2)))


def random_givens(rng, picture, colours):
    """A few cells of the picture, now and then a wrong one."""

    def given(cell):
        if rng.random() > 0.15:
            return UNKNOWN
        return cell if rng.random() < 0.9 else rng.randint(0, colours)

    return [[given(cell) for cell in row] for row in picture]


def solved_puzzle(rng, side, limit):
    """A random puzzle and its solutions. The reference stalls on a few, which are skipped."""
    while True:
        puzzle = random_puzzle(rng, side)
        with suppress(TimeoutError):
            return puzzle, reference_solutions(puzzle, limit, partial(_tick, count()))


def _tick(counter):
    if next(counter) > MOST_TICKS:
        raise TimeoutError


def reference_solutions(puzzle, limit=None, tick=lambda: None):
    """The puzzle's solutions by the reference, as a set that compares with `Picture.cells`."""
    givens = puzzle.givens and puzzle.givens.cells
    grids = islice(reference.solutions(puzzle.rows, puzzle.columns, givens, tick), limit)
    return {tuple(map(tuple, grid)) for grid in grids}
