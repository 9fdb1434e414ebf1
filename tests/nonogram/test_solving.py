"""What `solve` promises besides the right answer: honest time-outs, checks and threads."""

import dataclasses
import math
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from benchmarks.families import random_grids
from cpmodels import InputError, NoSolutionError, VerificationError, nonogram
from cpmodels.budget import Budget
from cpmodels.nonogram import Puzzle
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.engine import LIGHT, USUAL, Method, solutions
from cpmodels.nonogram.families import dominoes
from cpmodels.nonogram.models import encoding
from cpmodels.nonogram.models.cells import Cells
from cpmodels.nonogram.presolve.kernels.packed import PackedBoard
from cpmodels.nonogram.solving import confirmed, solve_by_reference, solve_within
from cpmodels.process import running_as
from cpmodels_reference import nonogram as reference
from tests.nonogram.generators import random_puzzle
from tests.nonogram.trials import solve_as

DIAGONALS = Puzzle([[1], [1]], [[1], [1]])


class Countdown(Budget):
    """Runs out after so many looks at the clock, which stops a solve at any chosen point."""

    def __init__(self, looks):
        super().__init__()
        self.looks = looks

    @property
    def remaining(self):
        self.looks -= 1
        return math.inf if self.looks > 0 else 0.0


@pytest.mark.parametrize(
    ("role", "method"),
    [("program", USUAL), ("batch", USUAL), ("program", LIGHT), ("program", Method(presolve=False))],
)
@pytest.mark.parametrize("name", ["hard", "ambiguous", "lighthouse"])
def test_a_time_out_never_becomes_a_proof(name, role, method):
    puzzle = nonogram.example(name)
    truth, seen = nonogram.solve(puzzle), set()
    for looks in [0, *(round(1.5**n) for n in range(1, 16)), math.inf]:
        result = solve_as(role, puzzle, 2, method, Countdown(looks))
        seen.add(result.status)
        if result.status == "unknown":
            assert (result.reason, result.decided_by) == ("time ran out", None)
            assert all(map(reference.agrees, truth.solution, result.deduced))
        elif result.status != truth.status:
            assert (result.status, result.reason) == ("solved", "time ran out")
    assert {"unknown", truth.status} <= seen


@pytest.mark.parametrize("workers", [1, 2])
def test_cpsat_running_out_of_time_is_no_proof(workers):
    result = nonogram.solve(dominoes(40), presolve=False, time_limit=1.5, workers=workers)
    assert result.status in ("unknown", "solved")


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("role", ["command", "batch"])
def test_running_out_of_work_is_no_proof(role, workers):
    for puzzle, truth in [(next(random_grids(1, 20, 0.35)), "multiple"), (dominoes(8), "unique")]:
        seen = set()
        for work in (0, 1e-4, 0.01, 0.03, 0.1, math.inf):
            with running_as(role):
                found = solutions(Board.start(puzzle), Budget(workers=workers), work=work)
            assert found.status == truth or (found.reason and not found.exhausted)
            seen.add(found.status)
        assert {"unknown", truth} <= seen


def test_first_does_not_claim_uniqueness_without_proof():
    assert nonogram.solve(DIAGONALS, max_solutions=1).status == "solved"
    assert nonogram.solve(nonogram.example("p98"), max_solutions=1).status == "unique"


@pytest.mark.parametrize("model", ["runs", "automaton"])
def test_a_model_too_large_is_unknown_with_what_was_deduced(monkeypatch, model):
    monkeypatch.setattr(encoding, "MAX_MODEL_SIZE", 20)
    puzzle = nonogram.example("ambiguous")
    result = solve_within(puzzle, Budget(), 2, LIGHT._replace(model=model))
    assert result.status == "unknown"
    assert "too large" in result.reason
    assert 0 < result.deduced.undecided < 50
    with pytest.raises(InputError, match="too large"):
        nonogram.build_model(puzzle, model)


@pytest.mark.parametrize("model", ["runs", "automaton"])
def test_decided_cells_do_not_count_toward_a_models_size(monkeypatch, model):
    monkeypatch.setattr(encoding, "MAX_MODEL_SIZE", 5000)
    picture = np.tile(np.arange(60) % 10 + 1, (60, 1))
    picture[:3], picture[:, :3] = 0, 0
    picture[0, 0] = picture[1, 1] = 1
    result = nonogram.solve(Puzzle.from_picture(picture), model=model)
    assert (result.status, result.decided_by) == ("multiple", "cpsat")


def test_a_time_limit_too_large_for_a_float_is_no_limit():
    assert nonogram.solve(DIAGONALS, time_limit=10**400).status == "multiple"


@pytest.mark.parametrize(
    ("rows", "columns", "reason"),
    [
        ([[1, 1], []], [[1], [1]], "row 1 needs 3 cells but has 2"),
        ([[2], [1]], [[1], [1]], "the rows fill 3 cells but the columns 2 cells"),
        ([[(1, 2)]], [[1]], "the rows fill 0 black cells but the columns 1 black cell"),
        ([["?"]], [[], []], "the rows fill 1 to 2 cells but the columns 0 cells"),
    ],
)
def test_clues_that_do_not_add_up(rows, columns, reason):
    result = nonogram.solve(Puzzle(rows, columns))
    assert (result.status, result.reason, result.decided_by) == ("impossible", reason, "clues")
    with pytest.raises(NoSolutionError, match=reason):
        _ = result.solution


def test_a_saved_game_and_a_goal_do_not_bind():
    puzzle = dataclasses.replace(DIAGONALS, saved=["##", "??"], goal=["#.", ".#"])
    assert nonogram.solve(puzzle).status == "multiple"


@pytest.mark.parametrize("workers", [1, 2])
def test_a_wrong_picture_is_never_returned(monkeypatch, workers):
    monkeypatch.setattr(Cells, "picture", lambda *_: nonogram.Picture(((1, 1), (0, 0))))
    with pytest.raises(VerificationError):
        nonogram.solve(DIAGONALS, presolve=False, workers=workers)


def test_probing_that_loses_a_known_solution_raises(monkeypatch):
    nonogram.solve(DIAGONALS)
    verdicts = iter([True, False])  # before the first guess, and after it
    monkeypatch.setattr(PackedBoard, "probe", lambda _, b, work: b.spend(work) or next(verdicts))
    with pytest.raises(VerificationError):
        solve_as("batch", DIAGONALS, 3)


@pytest.mark.parametrize("model", ["runs", "automaton"])
def test_confirmation_catches_false_verdicts(model):
    true = nonogram.solve(DIAGONALS)
    false_claims = [
        dataclasses.replace(true, status="unique", solutions=true.solutions[:1]),
        dataclasses.replace(true, status="impossible", solutions=()),
    ]
    for claim in false_claims:
        with pytest.raises(VerificationError, match=f"was {claim.status}"):
            confirmed(claim, Budget(), model)


def test_a_confirmation_out_of_time_says_so():
    result = confirmed(nonogram.solve(nonogram.example("p98")), Budget(0), "runs")
    assert (result.status, result.confirmed) == ("unique", False)
    assert result.reason == "not confirmed, since time ran out"


def test_solving_from_several_threads():
    rng = random.Random(0)
    puzzles = [nonogram.example("hard")] * 4 + [random_puzzle(rng, 14) for _ in range(60)]
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(nonogram.solve, puzzles))
    alone = [nonogram.solve(puzzle) for puzzle in puzzles]
    assert [(r.status, r.solutions) for r in together] == [(r.status, r.solutions) for r in alone]


def test_results_pickle_print_and_convert():
    result = nonogram.solve(Puzzle([[2, 1], [1]], [[1], [2], [], [1]]))
    assert pickle.loads(pickle.dumps(result)) == result
    assert str(result.solution) == "##.#\n.#.."
    assert np.asarray(result.solution).tolist() == [[1, 1, 0, 1], [0, 1, 0, 0]]
    assert repr(result).startswith("<Result unique: 1 solution, by lines")


def test_the_reference_refuses_at_once_what_it_cannot_list():
    with pytest.raises(InputError, match="row 1 alone has"):
        solve_by_reference(Puzzle([[1] * 20], [[]] * 100), Budget(), 2)


@pytest.mark.parametrize(
    "option",
    [
        {"max_solutions": 0},
        {"max_solutions": 1.5},
        {"model": "table"},
        {"time_limit": -1},
        {"time_limit": math.nan},
        {"time_limit": "1"},
        {"workers": 0},
        {"seed": 2**31},
    ],
)
def test_bad_options_are_named(option):
    with pytest.raises(InputError, match=next(iter(option)).replace("_", ".")):
        nonogram.solve(DIAGONALS, **option)
