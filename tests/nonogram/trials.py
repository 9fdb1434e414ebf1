"""Comparing a way of solving with the reference. The tests and the soak run share this."""

from cpmodels import nonogram
from cpmodels.budget import Budget
from cpmodels.nonogram.engine import USUAL, Method
from cpmodels.nonogram.models import MODEL_NAMES
from cpmodels.nonogram.solving import confirmed, solve_within
from cpmodels.process import running_as
from tests.nonogram.generators import random_picture, random_puzzle, reference_solutions, spoil

MOST_LISTED = 40
OPTIONAL_STAGES = ("probing", "messages", "swaps")


def solve_as(role, puzzle, wanted=2, method=USUAL, budget=None):
    """Solve in a role. As a `batch`, the kernels come before CP-SAT."""
    with running_as(role):
        return solve_within(puzzle, budget or Budget(), wanted, method)


def assert_agrees(result, wanted, expected):
    """`expected` has all the solutions, or else `MOST_LISTED` of them."""
    found = {solution.cells for solution in result.solutions}
    assert len(found) == len(result.solutions) == min(wanted, len(expected))
    if len(expected) < MOST_LISTED:
        assert found <= expected
    if not expected:
        assert result.status == "impossible"
        assert result.reason
    elif wanted == 1:
        assert result.status in ({"solved", "unique"} if len(expected) == 1 else {"solved"})
    else:
        assert result.status == ("unique" if len(expected) == 1 else "multiple")


def trial(rng, side=10, without=None):
    """One random puzzle under random options."""
    puzzle = random_puzzle(rng, rng.randint(side // 2, side))
    expected = reference_solutions(puzzle, MOST_LISTED)
    wanted, model = rng.choice([1, 2, 2, 2, 3, MOST_LISTED]), rng.choice(MODEL_NAMES)
    workers, seed = rng.choice([1, 1, 1, 1, 2, 4]), rng.randrange(2**31)
    if without is None and rng.random() < 0.15:
        built = nonogram.build_model(puzzle, model, presolve=rng.random() < 0.5)
        result = built.solve(max_solutions=wanted, workers=workers, seed=seed)
    else:
        presolve = without is not None or rng.random() < 0.75
        if without is None:
            without = {stage for stage in OPTIONAL_STAGES if rng.random() < 0.25}
        method, role = (
            Method(model, presolve, without=without),
            rng.choice(["batch"] * 3 + ["program"]),
        )
        result = solve_as(role, puzzle, wanted, method, Budget(None, workers, seed))
    assert_agrees(result, wanted, expected)
    if rng.random() < 0.1:
        is_claim = result.status in ("unique", "impossible")
        assert confirmed(result, Budget(), model).confirmed is (is_claim or None)


def trial_against_plain_model(rng):
    """Too large for the reference, so the tuned path is compared with a model and no presolve."""
    width, height = rng.choice([(rng.randint(12, 20),) * 2, (rng.randint(60, 70), 5), (4, 129)])
    picture = random_picture(rng, width, height, rng.uniform(0.4, 0.7), rng.choice([1, 1, 1, 2]))
    puzzle = nonogram.Puzzle.from_picture(picture)
    clues = [list(line.blocks) for line in puzzle.lines]
    if rng.random() < 0.3:
        spoil(rng, clues, height)
    puzzle = nonogram.Puzzle(clues[:height], clues[height:], palette=puzzle.palette)
    role, budget = rng.choice(["batch", "program"]), Budget(seed=rng.randrange(2**31))
    tuned = solve_as(role, puzzle, 3, budget=budget)
    plain = nonogram.build_model(puzzle, "runs").solve(max_solutions=3)
    assert (tuned.status, len(tuned.solutions)) == (plain.status, len(plain.solutions))
    assert len(tuned.solutions) == 3 or set(tuned.solutions) == set(plain.solutions)
