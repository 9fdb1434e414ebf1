"""The lines and the puzzles that a model is validated on, smallest first."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain, count, islice, product, takewhile
from typing import NamedTuple

from cpmodels.nonogram.clues import Block, blocks_of_cells
from cpmodels.nonogram.palette import default_palette
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels_reference.nonogram import count_placements, placements

# A line's size is measured by the number of ways to paint it, since some models list them all.
MOST_PAINTINGS = 256  # up to here, every clue is tried: 8 cells in black and white
EXTRA_COST = 3  # colours divide that limit by this, and so do unknown lengths, to keep it quick
MOST_SAMPLED_PAINTINGS = 20_000  # up to here, a few clues are tried: 14 cells

SAMPLED_CLUES = 4  # for each longer line
MOST_SAMPLED_PLACEMENTS = 20  # each takes a run of CP-SAT
SIDES = range(2, 7)
PUZZLES_PER_SHAPE = 2  # in black and white; other kinds get one of each nearly square shape
PUZZLE_DENSITY = 0.45  # sparse enough that many puzzles have several solutions
SPARSE_DENSITY = 0.3  # at which different pictures most often have the same clues
LINE_DENSITY = 0.65  # dense enough that a long line has few placements
UNKNOWN = 1 / 3  # the share of blocks whose length is hidden
SHUFFLED = 0.25  # the share of puzzles whose columns are shuffled, which usually leaves no solution

SYMMETRIC_SHAPES = ((3, 3), (3, 4), (4, 4), (5, 5))
PUZZLES_PER_SYMMETRY = 2  # of each shape
SYMMETRY_TRIALS = 2000  # random pictures, of which very few have symmetric clues

Grid = tuple[tuple[int, ...], ...]

SYMMETRIES: dict[str, Callable[[Grid], Grid]] = {
    "transpose": lambda grid: tuple(zip(*grid, strict=True)),
    "half turn": lambda grid: tuple(row[::-1] for row in grid[::-1]),
    "mirror image": lambda grid: tuple(row[::-1] for row in grid),
    "upside-down mirror image": lambda grid: grid[::-1],
    "image in the rising diagonal": lambda grid: tuple(zip(*grid[::-1], strict=True))[::-1],
}


class Kind(NamedTuple):
    """A kind of puzzle."""

    colours: int
    """Not counting the background."""
    has_unknowns: bool


def kinds(colours: bool, unknown_lengths: bool) -> list[Kind]:
    """Every kind that a model with these abilities may meet."""
    return [
        Kind(inks, has_unknowns)
        for inks in ((1, 2, 3) if colours else (1,))
        for has_unknowns in ((False, True) if unknown_lengths else (False,))
        if inks < 3 or not has_unknowns  # a third colour only catches a model that assumes two
    ]


def lines(kinds: list[Kind]) -> list[Puzzle]:
    """Puzzles of one row, whose columns mean nothing."""
    cases = {
        Puzzle([clue], [[]] * size, palette=default_palette(kind.colours)): None
        for kind in kinds
        for size, clue in _clues(kind)
    }
    return sorted(cases, key=lambda case: (case.width, len(case.palette), len(case.rows[0])))


def puzzles(kinds: list[Kind], with_lines: bool) -> list[Puzzle]:
    """The tiniest puzzles, where lines most often share a clue, then random and symmetric ones.

    `with_lines` adds a puzzle for each of the `lines`, for a model that cannot take one alone.
    """
    chance = random.Random(0)
    cases = [
        Puzzle.from_picture([cells[:2], cells[2:]], goal=None)
        for cells in product((0, 1), repeat=4)
    ]
    for kind, height, width in product(kinds, SIDES, SIDES):
        for _ in range(PUZZLES_PER_SHAPE if kind == kinds[0] else abs(height - width) == 1):
            grid = [_painting(chance, kind, width, PUZZLE_DENSITY) for _ in range(height)]
            rows = [_clue(chance, kind, row) for row in grid]
            columns = [_clue(chance, kind, column) for column in zip(*grid, strict=True)]
            if chance.random() < SHUFFLED:
                chance.shuffle(columns)
            cases.append(Puzzle(rows, columns, palette=default_palette(kind.colours)))
    cases += [*_symmetric(), *(map(_around, lines(kinds), count()) if with_lines else ())]
    return sorted(dict.fromkeys(cases), key=lambda case: case.width * case.height)


@cache
def _symmetric() -> list[Puzzle]:
    """Puzzles whose clues have a symmetry that a solution lacks. Breaking it loses a solution."""
    chance, plain = random.Random(0), Kind(1, has_unknowns=False)
    cases = [Puzzle([[1]] * side, [[1]] * side) for side in (3, 4)]  # these have every symmetry
    for (height, width), image_of in product(SYMMETRIC_SHAPES, SYMMETRIES.values()):
        grids = (
            tuple(tuple(_painting(chance, plain, width, SPARSE_DENSITY)) for _ in range(height))
            for _ in range(SYMMETRY_TRIALS)
        )
        found = (grid for grid in grids if _are_two_solutions(grid, image_of(grid)))
        cases += (Puzzle.from_picture(g, goal=None) for g in islice(found, PUZZLES_PER_SYMMETRY))
    return cases


def _are_two_solutions(one: Grid, other: Grid) -> bool:
    """Whether two pictures differ, and yet have the same clues."""
    if one == other or len(one) != len(other):
        return False
    columns = zip(zip(*one, strict=True), zip(*other, strict=True), strict=True)
    pairs = chain(zip(one, other, strict=True), columns)
    return all(blocks_of_cells(line) == blocks_of_cells(twin) for line, twin in pairs)


def _around(case: Puzzle, number: int) -> Puzzle:
    """A puzzle of two lines: this one, and one that is filled just where that is empty.

    The crossing lines then say little about which is which. Every second puzzle is upright.
    """
    cells = min(map(tuple, placements(case.lines[0].blocks, case.width)))  # packed to the far end
    pair = [case.rows[0], blocks_of_cells(int(not cell) for cell in cells)]
    crossing = [[Block(1, cell or 1)] for cell in cells]
    return Puzzle(*((crossing, pair) if number % 2 else (pair, crossing)), palette=case.palette)


def _clues(kind: Kind) -> Iterator[tuple[int, tuple[Block, ...]]]:
    """Every clue of each short line, and a few of each longer one."""
    chance, base = random.Random(0), kind.colours + 1
    most = MOST_PAINTINGS // EXTRA_COST ** (kind.has_unknowns + (kind.colours > 1))
    for size in takewhile(lambda size: base**size <= MOST_SAMPLED_PAINTINGS, count(1)):
        if base**size <= most:
            for clue in sorted(set(map(blocks_of_cells, product(range(base), repeat=size)))):
                blocks = [(b, b._replace(length=None))[: 1 + kind.has_unknowns] for b in clue]
                yield from ((size, variant) for variant in product(*blocks))
            continue
        yield size, (Block(size - 1),)  # the longest block that can move, and the most blocks
        yield size, (Block(1),) * (size // 2)
        for _ in range(SAMPLED_CLUES):
            clue = _clue(chance, kind, _painting(chance, kind, size, LINE_DENSITY))
            if count_placements(clue, size) <= MOST_SAMPLED_PLACEMENTS:
                yield size, clue


def _painting(chance: random.Random, kind: Kind, size: int, density: float) -> list[int]:
    return [chance.randint(1, kind.colours) * (chance.random() < density) for _ in range(size)]


def _clue(chance: random.Random, kind: Kind, cells: Sequence[int]) -> tuple[Block, ...]:
    return tuple(
        block._replace(length=None) if kind.has_unknowns and chance.random() < UNKNOWN else block
        for block in blocks_of_cells(cells)
    )
