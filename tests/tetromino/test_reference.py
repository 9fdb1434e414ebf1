import random

import pytest

from cpmodels.tetromino import Puzzle, solve
from cpmodels_reference import tetromino as reference
from cpmodels_reference.tetromino import FIVE, SEVEN, Rules

GRID = [[1, 1, 1, 1], [1, 1, 1, 1], [1, 1, 1, None]]
BAR = ("I", [(0, 0), (0, 1), (0, 2), (0, 3)])
SQUARE = ("O", [(1, 0), (1, 1), (2, 0), (2, 1)])
HOOK = ("L", [(0, 0), (0, 1), (0, 2), (1, 2)])


def test_the_walk_the_scan_and_cpsat_agree():
    rng = random.Random(1)
    for _ in range(300):
        height, width, most = rng.randint(4, 7), rng.randint(4, 7), rng.choice([2, 9, 1000])
        grid = [[rng.randint(-most // 3, most) for _ in range(width)] for _ in range(height)]
        best = reference.best_by_walk(grid)
        assert best == reference.best_by_scan(grid) == solve(Puzzle(grid)).total


def test_the_checker_accepts_answers():
    assert reference.is_answer(GRID, [HOOK])
    assert reference.is_answer(GRID, [BAR, SQUARE], Rules([(FIVE, 2)]))
    assert reference.is_answer(GRID, [], Rules(at_most=True))
    assert reference.is_answer(GRID[:1], [BAR], Rules(cover=True))


@pytest.mark.parametrize(
    ("placed", "rules"),
    [
        ([], Rules()),
        ([BAR, SQUARE], Rules(at_most=True)),
        ([BAR, HOOK], Rules([(FIVE, 2)])),
        ([BAR, SQUARE], Rules([({"I": FIVE["I"]}, 1)])),
        ([("T", BAR[1])], Rules()),
        ([("I", [(2, 0), (2, 1), (2, 2), (2, 3)])], Rules()),
        ([("I", [(-2, 0), (-2, 1), (-2, 2), (-2, 3)])], Rules()),
        ([("I", [(0, 0), (0, 1), (0, 2), (1, 3)])], Rules()),
        ([HOOK], Rules([(SEVEN, 1)], flip=False)),
        ([("J", HOOK[1])], Rules([(SEVEN, 1)], rotate=False)),
        ([BAR], Rules(cover=True)),
    ],
)
def test_the_checker_refuses_each_broken_rule(placed, rules):
    assert not reference.is_answer(GRID, placed, rules)


def test_backtracking_counts_the_117_tilings_of_a_4_by_4():
    tilings = reference.answers([[0] * 4] * 4, Rules([(FIVE, None)], cover=True))
    assert sum(1 for _ in tilings) == 117
