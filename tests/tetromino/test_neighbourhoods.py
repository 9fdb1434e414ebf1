import random

import pytest

from cpmodels.budget import Budget
from cpmodels.tetromino import families
from cpmodels.tetromino.candidates import find_candidates
from cpmodels.tetromino.neighbourhoods import improve
from cpmodels.tetromino.presolve.bounding import OptimalityGap, relax
from cpmodels.tetromino.solver import Solver
from cpmodels.tetromino.verdict import BestAnswers
from tests.tetromino.trials import crowded, roomy

AWKWARD = dict.fromkeys(["####/#...", "###/.#./.#.", "#.#/###"])


def before_and_after(puzzle, patience=0.02, seed=0):
    """The greedy gain, and the gap after the search. The reference checks whatever is offered."""
    budget = Budget(seed=seed)
    gap = OptimalityGap(find_candidates(puzzle, budget), BestAnswers(puzzle))
    dual, greedy, bound = relax(gap, budget), gap.gain, gap.bound
    improve(gap, dual, Solver(budget, None), patience)
    assert greedy <= gap.gain <= gap.bound == bound
    return greedy, gap


@pytest.mark.parametrize(
    "puzzle",
    [
        families.plateau(10, AWKWARD),
        families.plateau(10, dict.fromkeys(AWKWARD, 6)),
        families.plateau(8, {"T": 14, "##": None}),
        families.holes(9, {"T": 5, "S": 5, "##/#.": None}, blocked=0.05, at_most=True),
        families.noise(8, 15, low=-100, high=100, minimize=True),
    ],
    ids=repr,
)
def test_windows_beat_greedy_placing(puzzle):
    greedy, gap = before_and_after(puzzle)
    assert gap.gain > greedy


def test_windows_keep_every_rule():
    rng = random.Random(0)
    for _ in range(60):
        if len(find_candidates(puzzle := rng.choice([crowded, roomy])(rng), Budget())):
            before_and_after(puzzle, patience=0.005)


def test_a_seed_gives_one_answer():
    puzzle = families.plateau(9, AWKWARD)
    first, again, other = (before_and_after(puzzle, seed=s)[1].best.answers for s in (1, 1, 2))
    assert first == again != other


def test_a_bound_is_a_sum_that_pieces_can_make():
    assert before_and_after(families.plateau(8, AWKWARD), patience=0)[1].bound == 60
