"""The puzzles that a model is validated on, smallest first, and their right answers."""

import math
import random
from collections.abc import Iterator
from itertools import count, product
from typing import NamedTuple

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError
from cpmodels.tetromino.own_models import Cells
from cpmodels.tetromino.pipeline import solve_within
from cpmodels.tetromino.puzzle import Puzzle
from cpmodels.tetromino.shapes import Placement, extent
from cpmodels.tetromino.verdict import reference_rules
from cpmodels.tetromino.vetting import masked, with_grid
from cpmodels_reference import tetromino as reference

MOST_ANSWERS = 400  # a rectangle with more is left out, since each may take a run of CP-SAT
MOST_STEPS = 10_000  # of the reference's backtracking on one case
BEST_ANSWERS = 10  # that are tried of a puzzle, if the reference cannot list them all

LONGEST_SIDE, LARGEST_AREA = 8, 20  # of the rectangles
FULLY_VARIED_AREA = 12  # up to here, a rectangle is tried with every kind of values
BLOCKED = 0.2  # the share of holes, in a grid that has them
PLANTED = 6  # grids that are cut to fit an answer
MOST_PLANTED_CELLS = 60  # that it covers; a larger one would take long to find
ROOM = 1.5  # such an answer is sought on a grid with this many times the cells that it covers
SPARE_CELLS = 3  # that are left free around it, at most

VALUES = (range(1, 10), range(-9, 10), range(-9, 0), range(1))
"""Positive, mixed, negative, and all zero, which is easily mistaken for a hole."""

Answers = dict[Cells, tuple[Placement, ...]]
"""Each set of covered cells, with one way to cut it into pieces."""


class Case(NamedTuple):
    """A puzzle, and what a model of it must admit."""

    puzzle: Puzzle
    answers: Answers
    is_complete: bool = True
    """Whether there are no other answers."""


def usual(rules: Puzzle) -> list[Case]:
    """Cases with the pieces and the rules of this puzzle."""
    chance = random.Random(0)
    listed = filter(None, map(_listed, dict.fromkeys(_rectangles(rules, chance))))
    cases = [*listed, *map(of_puzzle, _planted(rules, chance))]
    return sorted(cases, key=lambda case: case.puzzle.height * case.puzzle.width)


def of_puzzle(puzzle: Puzzle) -> Case:
    """The case for a puzzle of any size."""
    if case := _listed(puzzle):
        return case
    best = solve_within(puzzle, Budget(), BEST_ANSWERS).answers
    return Case(puzzle, {_cells(one.placements): one.placements for one in best}, False)


def _listed(puzzle: Puzzle) -> Case | None:
    """The case with all that the reference lists. None if that is too much."""
    answers: Answers = {}
    steps = count()

    def tick() -> None:
        if next(steps) > MOST_STEPS or len(answers) > MOST_ANSWERS:
            raise GaveUpError

    try:
        for placed in reference.answers(puzzle.grid, reference_rules(puzzle), tick):
            pieces = tuple(Placement(name, tuple(cells)) for name, cells in placed)
            answers.setdefault(_cells(pieces), pieces)
    except GaveUpError:
        return None
    return Case(puzzle, answers)


def _cells(pieces: tuple[Placement, ...]) -> Cells:
    return frozenset(cell for piece in pieces for cell in piece.cells)


def _rectangles(rules: Puzzle, chance: random.Random) -> Iterator[Puzzle]:
    """Small and thin grids, whole and with holes. Most of their cells are on the border."""
    for height, width in product(range(1, LONGEST_SIDE + 1), repeat=2):
        if height * width > LARGEST_AREA:
            continue
        kinds = VALUES if height * width <= FULLY_VARIED_AREA else VALUES[:1]
        for values, blocked in [*((values, 0.0) for values in kinds), (VALUES[1], BLOCKED)]:
            grid = [
                [None if chance.random() < blocked else chance.choice(values) for _ in range(width)]
                for _ in range(height)
            ]
            yield with_grid(rules, grid, cover=rules.cover)


def _planted(rules: Puzzle, chance: random.Random) -> Iterator[Puzzle]:
    """Grids cut to fit an answer, which serve even if the pieces are many or large."""
    quotas = rules.quotas
    area = sum(quota.size * (quota.count or 2) for quota in quotas)
    longest = max(max(extent(piece.cells)) for quota in quotas for piece in quota.pieces)
    side = max(longest, math.ceil(math.sqrt(ROOM * area)))
    for _ in range(PLANTED if area <= MOST_PLANTED_CELLS else 0):
        grid = [[chance.choice(VALUES[1]) for _ in range(side)] for _ in range(side)]
        free = set(_cells(solve_within(with_grid(rules, grid, cover=False), Budget()).placements))
        for _ in range(0 if rules.cover else SPARE_CELLS):
            free.add((chance.randrange(side), chance.randrange(side)))
        yield with_grid(rules, masked(grid, free), cover=rules.cover)
