"""Comparing a way of solving with the reference. The tests and the soak run share this."""

from cpmodels import cpsat, nonogram
from cpmodels.budget import Budget
from cpmodels.nonogram.engine import USUAL, Method
from cpmodels.nonogram.models import MODEL_NAMES
from cpmodels.nonogram.solving import confirmed, solve_within
from cpmodels.process import running_as
from tests.nonogram.generators import random_picture, solved_puzzle, spoil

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
    puzzle, expected = solved_puzzle(rng, rng.randint(side // 2, side), MOST_LISTED)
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
    """Too large for the reference, so the tuned path is compared with a model and no presolve.

    The puzzles are sparse enough to need probing or belief propagation. Returns the last stage.
    """
    sizes = [(rng.randint(11, 19),) * 2] * 6 + [(rng.randint(60, 70), 6), (5, 129), (260, 3)]
    (width, height), colours = rng.choice(sizes), rng.choice([1, 1, 2, 3])
    density = rng.uniform(0.38, 0.55) if colours == 1 else rng.uniform(0.35, 0.55)
    puzzle = nonogram.Puzzle.from_picture(random_picture(rng, width, height, density, colours))
    unknown, given = rng.choice([0, 0, 0.1]), rng.choice([0, 0, 0.05])
    clues = [
        [block._replace(length=None) if rng.random() < unknown else block for block in line.blocks]
        for line in puzzle.lines
    ]
    if rng.random() < 0.3:
        spoil(rng, clues, height)
    givens = [[cell if rng.random() < given else -1 for cell in row] for row in puzzle.goal]
    puzzle = nonogram.Puzzle(clues[:height], clues[height:], palette=puzzle.palette, givens=givens)
    role, budget = rng.choice(["batch"] * 7 + ["program"]), Budget(seed=rng.randrange(2**31))
    tuned = solve_as(role, puzzle, 3, budget=budget)
    limited = nonogram.PARAMETERS | {"max_deterministic_time": 0.5}
    plain = nonogram.build_model(puzzle, "runs").solve(max_solutions=3, parameters=limited)
    if plain.reason == cpsat.STOPPED:  # it has proved nothing, but its pictures still count
        assert len(tuned.solutions) == 3 or set(plain.solutions) <= set(tuned.solutions)
        return "too hard for the plain model"
    assert (tuned.status, len(tuned.solutions)) == (plain.status, len(plain.solutions))
    assert len(tuned.solutions) == 3 or set(tuned.solutions) == set(plain.solutions)
    return tuned.decided_by
