"""Random pictures whose puzzles are unique and of a wanted level.

The two lower levels are common: draw blots, flip cells until line logic finishes, and look. The
two higher ones have to be bred, which only works on a small grid, so a large puzzle gets a small
hard core.
"""

from collections.abc import Iterable, Iterator
from itertools import count, product

from cpmodels.budget import Budget
from cpmodels.nonogram.grading import Level
from cpmodels.nonogram.making.breeding import bred, noise
from cpmodels.nonogram.palette import EMPTY, FILLED, UNKNOWN, Palette
from cpmodels.nonogram.picture import Picture, painted
from cpmodels.nonogram.repairing.edits import Flips, without_clues
from cpmodels.nonogram.repairing.greedy import flip_until_solved
from cpmodels.nonogram.repairing.work import SECOND, Work

ALLOWANCE = 40 * SECOND  # less on a tiny grid, which is soon searched, and more on a huge one
CORE_SIDE = 15  # smaller grids are seldom hard, and larger ones are slow to make unique
CORE_CELLS = (CORE_SIDE + 3) ** 2  # up to this, the core is the whole picture
FIRST_INK = 0.8  # the share of coloured cells that take the first colour instead
FEW_PICTURES = 2**12  # a grid with no more than these has them all tried


def candidates(
    width: int, height: int, palette: Palette, level: Level, budget: Budget
) -> tuple[Iterable[Picture], bool]:
    """Pictures to try, and whether they include every one that could have the level."""
    cells = width * height
    work = Work(budget, ALLOWANCE * (min(1, cells / 100) + cells / 10_000))
    if level == "overlap":
        return _likely(width, height, palette, level, work), False
    if min(width, height) == 1:  # each cell has a line to itself, whose clue gives it away
        return [], True
    if len(palette) ** (width * height) > FEW_PICTURES:
        return _likely(width, height, palette, level, work), False
    rows = product(range(len(palette)), repeat=width)
    pictures = [Picture(cells, palette) for cells in product(rows, repeat=height)]
    work.rng.shuffle(pictures)
    return pictures, True


def _likely(
    width: int, height: int, palette: Palette, level: Level, work: Work
) -> Iterator[Picture]:
    """Pictures that may well have the level, until the allowance of work is used up."""
    core = None
    for attempt in count():
        if work.exhausted:
            return
        # Bigger blots are easier, and a bigger grid needs them to be solvable at all.
        if level == "overlap":
            blots = 1 - 0.8**attempt / (1.5 + max(width, height) / 25)
            yield _line_solvable(noise(width, height, palette, 0.6, blots, work), work)
        elif level == "lines":
            blots = max(0, 1 - 15 / max(width, height))
            density = work.rng.uniform(0.35, 0.55)
            # Colours give so much away that with an even mix, overlap nearly always finishes.
            picture = _mostly_one_ink(noise(width, height, palette, density, blots, work), work)
            # A small picture is quicker to draw again than to mend, and mending makes it easier.
            yield picture if width * height <= 100 else _line_solvable(picture, work)
        elif width * height <= CORE_CELLS:
            yield from filter(None, [bred(width, height, palette, level, work)])
        elif core := core or bred(*_core_size(width, height), palette, level, work):
            density = work.rng.uniform(0.65, 0.85)
            yield _around(core, noise(width, height, palette, density, 0.6, work), work)


def _mostly_one_ink(picture: Picture, work: Work) -> Picture:
    def ink(cell: int) -> int:
        return FILLED if cell > FILLED and work.rng.random() < FIRST_INK else cell

    return Picture(tuple(tuple(map(ink, row)) for row in picture), picture.palette)


def _line_solvable(picture: Picture, work: Work, givens: Picture | None = None) -> Picture:
    flips = Flips(without_clues(picture, givens), picture, work)
    return painted(picture, flip_until_solved(flips, {}))


def _core_size(width: int, height: int) -> tuple[int, int]:
    """About as many cells as a square core, even on a narrow grid."""
    longest = CORE_SIDE**2 // min(width, height, CORE_SIDE)
    return min(width, longest), min(height, longest)


def _around(core: Picture, picture: Picture, work: Work) -> Picture:
    """The core set into a picture that is otherwise easy.

    An empty ring keeps the core's blocks apart from the rest, so nothing makes it any easier.
    """
    top = work.rng.randint(0, picture.height - core.height)
    left = work.rng.randint(0, picture.width - core.width)
    rows = range(max(0, top - 1), min(picture.height, top + core.height + 1))
    columns = range(max(0, left - 1), min(picture.width, left + core.width + 1))
    fixed = dict.fromkeys(product(rows, columns), EMPTY)
    for row, column in product(range(core.height), range(core.width)):
        fixed[top + row, left + column] = core[row][column]
    blank = Picture(((UNKNOWN,) * picture.width,) * picture.height, picture.palette)
    return _line_solvable(painted(picture, fixed), work, painted(blank, fixed))
