"""Belief propagation and swaps prove nothing, so these tests show that they find things."""

import itertools
import math
import random

import pytest

from benchmarks.families import random_grids, sparse_drawings
from cpmodels import nonogram
from cpmodels.budget import Budget
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.engine import Method, deduce, schedule
from cpmodels.nonogram.models.search import Search
from cpmodels.nonogram.picture import as_picture
from cpmodels.nonogram.presolve.belief_propagation import BeliefPropagation, Run
from cpmodels.nonogram.presolve.kernels import beliefs
from cpmodels.nonogram.presolve.kernels.lanes import LANES
from cpmodels.nonogram.presolve.kernels.packed import PackedBoard
from cpmodels.nonogram.presolve.swaps import nearby_solution
from cpmodels_reference import nonogram as reference
from tests.nonogram.generators import random_picture, random_puzzle, reference_solutions
from tests.nonogram.trials import solve_as


@pytest.mark.parametrize(("colours", "unknown"), [(1, 0), (1, 0.3), (3, 0), (2, 0.3)])
def test_a_line_sends_the_weights_of_its_placements(colours, unknown):
    rng = random.Random(4)
    drawings = (
        nonogram.Puzzle.from_picture(random_picture(rng, 9, 9, 0.3, colours)) for _ in range(999)
    )
    drawn = next(
        puzzle for puzzle in drawings if nonogram.grade(puzzle).cells.get("search", 0) > 15
    )
    clues = [
        [b._replace(length=None) if rng.random() < unknown else b for b in line.blocks]
        for line in drawn.lines
    ]
    puzzle = nonogram.Puzzle(clues[:9], clues[9:], palette=drawn.palette)
    deduce(board := Board.start(puzzle), Budget())
    propagation = BeliefPropagation(PackedBoard(board), seed=0)
    propagation.run(Budget(), Run(2, 0.0, 0.3, damping=0.0, noise=0.5))
    net, compared = propagation._net, 0

    def entry(name, row, p, colour):  # in a plain puzzle, those of an empty cell are 1
        if net.is_plain and not colour:
            return 1.0
        return float(net.flat[net.slots[0, row, p] + (name + colour * beliefs.COLOUR_ROWS) * LANES])

    for row, line in enumerate(puzzle.lines[:9]):
        allowed = [board.colours(row, p) for p in range(9)]
        placements = [
            cells
            for cells in reference.placements(line.blocks, 9)
            if all(map(list.__contains__, allowed, cells))
        ]
        for p in (p for p in range(9) if len(allowed[p]) > 1):
            weights = [0] * (colours + 1)
            for cells in placements:
                others = (entry(beliefs.WEIGHT, row, q, c) for q, c in enumerate(cells) if q != p)
                weights[cells[p]] += math.prod(others)
            sent = [entry(beliefs.SENT, row, p, colour) for colour in range(colours + 1)]
            expected = [weight / sum(weights) for weight in weights]
            assert [one / sum(sent) for one in sent] == pytest.approx(expected, abs=1e-4)
            compared += 1
    assert compared > 15


@pytest.mark.parametrize("colours", [2, 4])
def test_sparse_colour_grids_need_no_cpsat(colours):
    rng = random.Random(colours)
    for _ in range(5):
        puzzle = nonogram.Puzzle.from_picture(random_picture(rng, 25, 25, 0.25, colours))
        assert solve_as("batch", puzzle).decided_by in ("messages", "swaps")


def test_most_random_grids_need_no_cpsat():
    results = [solve_as("batch", puzzle, 1) for puzzle in random_grids(40, 25, 0.4)]
    assert sum(result.decided_by == "messages" for result in results) >= 36


@pytest.mark.parametrize("workers", [1, 2])
def test_large_drawings_need_no_cpsat(workers):
    for puzzle in sparse_drawings(5, seed=1):
        result = solve_as("batch", puzzle, budget=Budget(workers=workers))
        assert result.status == "multiple"
        assert result.decided_by in ("messages", "swaps") or workers > 1  # which race


def test_restarts_go_on_after_repeats_if_cpsat_gets_nowhere(monkeypatch):
    found = iter([["#.", ".#"]] * (3 * schedule.MOST_REPEATS) + [[".#", "#."]])
    monkeypatch.setattr(BeliefPropagation, "picture", lambda _: as_picture(next(found), None))
    monkeypatch.setattr(Search, "run", lambda *_: None)
    puzzle = nonogram.Puzzle([[1]] * 2, [[1]] * 2)
    result = solve_as("batch", puzzle, method=Method(without={"swaps"}))
    assert (result.status, result.decided_by) == ("multiple", "messages")


def test_one_seed_gives_one_answer():
    puzzle = next(random_grids(1, 25, 0.35))
    answers = [nonogram.solve(puzzle, seed=seed).solutions for seed in (5, 6, 5)]
    assert answers[0] == answers[2] != answers[1]


@pytest.mark.parametrize(
    ("picture", "neighbour"),
    [
        (["#.", ".#"], [".#", "#."]),
        (["##.", "##.", "..#"], None),
        (["##.", ".##"], [".##", "##."]),
        (["#..", ".#.", "..#"], [".#.", "#..", "..#"]),
        (["##.", "#.#", ".##"], [".##", "#.#", "##."]),
        (["r.", ".b"], None),
        (["r.", ".r"], [".r", "r."]),
    ],
)
def test_swaps(picture, neighbour):
    found = nearby_solution(as_picture(picture, None), None, Budget())
    assert (found and found.to_strings()) == neighbour


def test_a_swap_is_always_another_solution():
    rng, found = random.Random(0), 0
    for _ in range(600):
        puzzle = random_puzzle(rng, 6)
        solutions = reference_solutions(puzzle, 200)
        for cells in itertools.islice(solutions, 5 if len(solutions) < 200 else 0):
            other = nearby_solution(as_picture(cells, puzzle.palette), puzzle.givens, Budget())
            if other:
                assert other.cells in solutions - {cells}
                found += 1
    assert found > 100
