"""Each rule against the reference on its own, since a later stage could hide its mistakes."""

import random

import numpy as np
import pytest

from cpmodels.budget import Budget
from cpmodels.tetromino import Placement, Puzzle, solve, widening
from cpmodels.tetromino.candidates import ROWS_PER_STEP, find_candidates
from cpmodels.tetromino.presolve import arithmetic, bounding, exchange
from cpmodels.tetromino.presolve.lagrangian import LagrangianDual
from cpmodels.tetromino.puzzle import sign_of
from cpmodels.tetromino.verdict import reference_rules
from cpmodels_reference import tetromino as reference
from tests.tetromino import trials


def all_answers(puzzle):
    for placed in reference.answers(puzzle.grid, reference_rules(puzzle)):
        gain = sign_of(puzzle) * reference.total(puzzle.grid, placed)
        yield gain, {Placement(name, tuple(cells)) for name, cells in placed}


def test_the_exchange_rule_keeps_the_best_answers():
    rng = random.Random(2)
    for _ in range(60):
        puzzle, top = trials.roomy(rng), rng.choice([1, 4, 30])
        needed = exchange.positions_needed(puzzle, top)
        kept = set(find_candidates(puzzle, Budget(), needed).placements())
        answers = sorted(all_answers(puzzle), key=lambda answer: -answer[0])
        surviving = [gain for gain, placements in answers if placements <= kept]
        assert surviving[:top] == [gain for gain, _ in answers[:top]]


def test_a_piece_can_be_in_the_way_of_more_positions_than_it_has_cells():
    grid = np.zeros((9, 9), int)
    grid[3:5, 3:5] = 100  # the nine best squares all overlap the best one
    grid[7, 7] = 1
    assert solve(Puzzle(grid, "O:2")).total == 401
    grid[:, :] = 0
    grid[4, 2:6] = 100  # and this bar crosses 16 upright ones
    kept = find_candidates(
        puzzle := Puzzle(grid, "I:2"), Budget(), exchange.positions_needed(puzzle, 1)
    )
    assert np.count_nonzero((kept.shape == 1) & (kept.gain == 0)) > 0


@pytest.mark.parametrize("kept", [None, 1, 7])
def test_candidates_are_the_best_of_each_shape_across_bands(kept):
    grid = trials.random_grid(random.Random(kept or 0), 2 * ROWS_PER_STEP + 9, 4)
    ours, theirs = {}, {}
    found = find_candidates(Puzzle(grid), Budget(), kept)
    for placement, gain in zip(found.placements(), found.gain, strict=True):
        assert gain == reference.total(grid, [("", placement.cells)])
        ours.setdefault(reference.draw(placement.cells), []).append(gain)
    for placed in reference.answers(grid):
        theirs.setdefault(reference.draw(placed[0][1]), []).append(reference.total(grid, placed))
    assert {shape: sorted(gains)[::-1] for shape, gains in ours.items()} == {
        shape: sorted(gains)[::-1][:kept] for shape, gains in theirs.items()
    }


def test_the_dual_bounds_hold_for_any_multipliers():
    rng, noise = random.Random(3), np.random.default_rng(3)
    for _ in range(150):
        puzzle = trials.crowded(rng)
        found = find_candidates(puzzle, Budget())
        dual = LagrangianDual(found)
        multipliers = dual.first_multipliers(Budget())
        multipliers[:-1] += noise.random(len(multipliers) - 1) * rng.choice([0, 0, 1, 5])
        bounds = dual.bounds(multipliers)
        bound_with = dict(zip(found.placements(), bounds.with_placement, strict=True))
        for gain, placements in all_answers(puzzle):
            assert gain <= min([bounds.overall, *map(bound_with.get, placements)])
            covered = {r * puzzle.width + c for each in placements for r, c in each.cells}
            assert gain < bounds.overall or covered >= set(bounds.essential)


def test_counting_refutes_only_puzzles_with_no_answer():
    rng, refuted = random.Random(4), 0
    for _ in range(1500):
        puzzle = rng.choice([trials.tiling, trials.tiling, trials.crowded])(rng)
        if arithmetic.obstacle(puzzle, Budget()):
            refuted += 1
            assert next(all_answers(puzzle), None) is None, (puzzle, puzzle.grid)
    assert refuted > 100


@pytest.mark.parametrize("work", [1e-7, 1.0])
def test_the_search_is_right_when_every_short_cut_fails(monkeypatch, work):
    """No puzzle that the reference can solve defeats the greedy start and the narrow models."""
    monkeypatch.setattr(bounding, "first_fit", lambda *_: None)
    monkeypatch.setattr(widening, "LEAST_WIDTH", 1)
    monkeypatch.setattr(widening, "WIDTH_PER_PIECE", 0)
    monkeypatch.setattr(widening, "FIRST_WORK", work)
    rng = random.Random(5)
    for _ in range(40):
        trials.compare(trials.crowded(rng), top=rng.choice([1, 3]))
