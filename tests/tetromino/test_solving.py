import json
import pickle
import random

import numpy as np
import pytest

from cpmodels import InputError, VerificationError
from cpmodels.tetromino import (
    PARAMETERS,
    Placement,
    Puzzle,
    build_model,
    example,
    lone_piece,
    solve,
)
from cpmodels.tetromino.verdict import BestAnswers
from cpmodels_reference import tetromino as reference
from tests.tetromino.trials import compare, trial

PENTOMINOES = [
    *[".##/##./.#.", "#####", "#./#./#./##", ".#/.#/##/#.", "##/##/#.", "###/.#./.#."],
    *["#.#/###", "#../#../###", "#../##./.##", ".#./###/.#.", ".#/##/.#/.#", "##./.#./.##"],
]
every_way = pytest.mark.parametrize("way", [{}, {"presolve": False}, {"engine": "reference"}])


def ones(height, width):
    return np.ones((height, width), int)


@every_way
def test_known_cases(corpus, way):
    cases = json.loads((corpus.parent / "tetromino" / "cases.json").read_text())
    assert example("statement") == Puzzle(cases[0]["grid"])
    for case in cases:
        assert solve(Puzzle(case["grid"]), **way).total == case["best"], case["case"]
        assert reference.best_by_walk(case["grid"]) == case["best"], case["case"]


@pytest.mark.parametrize("seed", range(8))
def test_random_puzzles_under_random_options(seed):
    rng = random.Random(seed)
    for _ in range(40):
        trial(rng)


@pytest.mark.parametrize("seed", range(12))
def test_pruned_and_full_models_agree_beyond_the_reference(seed):
    rng = np.random.default_rng(seed)
    rows, columns = np.mgrid[:9, :9]
    hill = -((rows - 4) ** 2) - (columns - 3) ** 2
    grid = rng.integers(-20, 20, (9, 9)) // (1 + seed % 3 * 9) + hill * (seed % 2)
    pieces = [4, "T:2,S:2", "I,O,T,S,L", {"O": 3, "##/#.": 2}][seed % 4]
    puzzle = Puzzle(grid, pieces, at_most=seed % 5 == 0)
    pruned, full = (solve(puzzle, top=2, presolve=presolve) for presolve in (True, False))
    assert pruned.status == full.status == "optimal"
    assert [answer.total for answer in pruned.answers] == [answer.total for answer in full.answers]


@every_way
def test_the_five_tetrominoes_tile_no_4_by_5(way):
    assert solve(Puzzle(ones(4, 5), "I,O,T,S,L", cover=True), **way).status == "impossible"


def test_the_twelve_pentominoes_tile_6_by_10():
    result = solve(Puzzle(ones(6, 10), PENTOMINOES, cover=True))
    assert (result.status, len({each.piece for each in result.placements})) == ("optimal", 12)


@pytest.mark.parametrize("presolve", [True, False])
@pytest.mark.parametrize("board", [ones(3, 20), ones(20, 3)], ids=["wide", "tall"])
def test_one_search_lists_the_pentomino_tilings_of_3_by_20(capsys, board, presolve):
    puzzle, logged = Puzzle(board, PENTOMINOES, cover=True), {"log_search_progress": True}
    result = solve(puzzle, top=100, presolve=presolve, parameters=PARAMETERS | logged)
    runs = capsys.readouterr().out.count("Starting CP-SAT solver")
    assert (result.status, len(set(result.answers)), runs) == ("optimal", 8, 1)


def test_every_tiling_is_listed_once():
    result = solve(Puzzle(ones(4, 4), cover=True), top=1000)
    assert (result.status, len(set(result.answers)), len(result.answers)) == ("optimal", 117, 117)


@pytest.mark.parametrize(
    ("puzzle", "reason"),
    [
        (Puzzle(ones(10, 10), 26), "need 104 cells"),
        (Puzzle(ones(10, 10), 24, cover=True), "cover 96 cells"),
        (Puzzle(ones(9, 9), cover=True), "no multiple of 4"),
        (Puzzle(ones(10, 10), "T:25", cover=True), "chessboard"),
        (Puzzle(ones(10, 10), "L:25", cover=True), "in rows"),
        (Puzzle([[9, None, 9, 9, 9]]), "do not fit"),
    ],
)
def test_the_impossible_has_a_reason(puzzle, reason):
    result = solve(puzzle)
    assert (result.status, result.total, result.bound) == ("impossible", None, None)
    assert reason in result.reason


def test_placing_nothing_is_an_answer_under_at_most():
    result = solve(Puzzle(-ones(3, 3), at_most=True))
    assert (result.status, result.total, result.placements) == ("optimal", 0, ())


@pytest.mark.parametrize("base", [2**29, 2**53, 2**61, 2**63, -(2**63), 10**5000], ids=range(6))
@pytest.mark.parametrize("at_most", [False, True])
def test_one_piece_takes_any_integers(base, at_most):
    grid = [[base + value for value in row] for row in example().grid]
    puzzle = Puzzle(grid, 1, at_most=at_most)
    for result in (solve(puzzle), solve(puzzle, presolve=False), build_model(puzzle).solve()):
        assert result.total == result.bound == (0 if at_most and base < 0 else 4 * base + 65)
        assert "optimal" in repr(result)


def test_the_lanes_hold_the_largest_values_and_pieces():
    rng, edge = random.Random(3), lone_piece.MAX_VALUE
    for _ in range(150):
        values = rng.choice([[edge], [-edge], [edge, -edge], [edge, -edge, None], [0, 1, 1, None]])
        width = rng.randint(1, 9)
        grid = [rng.choices(values, k=width) for _ in range(rng.randint(1, 9))]
        pieces = rng.choice([1, "#", "########", "###/#.#/###", ".#/##"])
        puzzle = Puzzle(grid, pieces, minimize=rng.random() < 0.5, rotate=rng.random() < 0.8)
        assert lone_piece.suits(puzzle)
        result = solve(puzzle)
        assert result.total == result.bound == solve(puzzle, engine="reference").total, grid
        assert result.answers == solve(puzzle, top=2).answers[:1], grid  # ties too, with numpy


def test_several_pieces_are_exact_where_floats_are_not():
    rng = random.Random(0)
    for _ in range(5):
        grid = [[2**53 + rng.randrange(3) for _ in range(5)] for _ in range(3)]
        compare(Puzzle(grid, 3), top=2)


@pytest.mark.parametrize("presolve", [True, False])
def test_several_pieces_refuse_values_too_large_for_cpsat(presolve):
    with pytest.raises(InputError, match="too large for CP-SAT"):
        solve(Puzzle([[2**60] * 4] * 4, 2), presolve=presolve)


def test_a_wrong_answer_is_never_returned():
    with pytest.raises(VerificationError):
        BestAnswers(example()).record(0, [Placement("I", ((0, 0), (0, 1), (0, 2), (1, 3)))])


def test_results_pickle_and_convert():
    result = solve(example())
    assert pickle.loads(pickle.dumps(result)) == result
    placements = [{"piece": "L", "cells": [[1, 3], [2, 3], [3, 3], [3, 4]]}]
    expected = {"status": "optimal", "total": 65, "bound": 65, "placements": placements}
    assert result.to_dict().items() >= expected.items()


@pytest.mark.parametrize("option", [{"top": 0}, {"engine": "x"}, {"time_limit": -1}, {"seed": 0.5}])
def test_bad_options(option):
    with pytest.raises(InputError):
        solve(example(), **option)
