"""Every way of solving gives the reference's verdict and solutions."""

import json
import os
import random
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cpmodels import nonogram
from cpmodels.budget import Budget
from cpmodels.nonogram.engine import Method
from cpmodels.nonogram.solving import solve_by_reference
from tests.conftest import ROOT
from tests.nonogram.generators import (
    pictures_by_puzzle,
    random_puzzle,
    reference_solutions,
    solved_puzzle,
)
from tests.nonogram.trials import (
    MOST_LISTED,
    OPTIONAL_STAGES,
    assert_agrees,
    solve_as,
    trial,
    trial_against_plain_model,
)

every_path = pytest.mark.parametrize(
    ("model", "presolve"),
    [("runs", True), ("runs", False), ("automaton", True), ("automaton", False)],
)
WAYS = {
    "runs": ("program", Method()),
    "runs, kernels first": ("batch", Method()),
    "runs alone": ("program", Method(presolve=False)),
    "automaton": ("program", Method("automaton")),
    "automaton alone": ("program", Method("automaton", presolve=False)),
}
every_way = pytest.mark.parametrize(("role", "method"), WAYS.values(), ids=list(WAYS))


@pytest.mark.parametrize("width", [3, 4])
def test_the_reference_lists_just_the_pictures_with_these_clues(width):
    for puzzle, pictures in pictures_by_puzzle(width, 3).items():
        assert reference_solutions(puzzle) == pictures


@every_way
@pytest.mark.parametrize("width", [3, 4])
def test_every_small_picture(width, role, method):
    for puzzle, pictures in pictures_by_puzzle(width, 3).items():
        result = solve_as(role, puzzle, MOST_LISTED, method)
        assert_agrees(result, MOST_LISTED, pictures)


@every_way
@settings(max_examples=120)
@given(seed=st.integers(0, 2**32), side=st.integers(3, 10))
def test_random_puzzles(role, method, seed, side):
    puzzle, expected = solved_puzzle(random.Random(seed), side, MOST_LISTED)
    result = solve_as(role, puzzle, MOST_LISTED, method)
    assert_agrees(result, MOST_LISTED, expected)


def test_the_random_puzzles_are_of_every_kind():
    rng = random.Random(0)
    puzzles = [random_puzzle(rng, 8) for _ in range(300)]
    results = [solve_as("batch", puzzle) for puzzle in puzzles]
    assert {result.status for result in results} == {"unique", "multiple", "impossible"}
    assert {r.decided_by for r in results} >= {"clues", "lines", "probing", "swaps", "cpsat"}
    assert any(puzzle.is_coloured for puzzle in puzzles)
    assert any(puzzle.givens for puzzle in puzzles)
    assert any(b.length is None for p in puzzles for line in p.lines for b in line.blocks)


def test_random_options():
    rng = random.Random(1)
    for _ in range(250):
        trial(rng)


def test_larger_puzzles_against_the_plain_model():
    rng = random.Random(3)
    stages = {trial_against_plain_model(rng) for _ in range(25)}
    assert stages >= {"probing", "messages"}


@pytest.mark.parametrize("left_out", OPTIONAL_STAGES)
def test_with_a_stage_switched_off(left_out):
    rng = random.Random(left_out)
    for _ in range(100):
        trial(rng, 8, {left_out})


WITHOUT_JIT = """
import random, types
from cpmodels.nonogram.presolve.kernels import line_logic
from tests.nonogram import test_line_logic, trials

assert isinstance(line_logic.probe, types.FunctionType)
rng = random.Random(2)
for _ in range(40):
    trials.trial(rng, 6, set())
for size in (63, 64, 129):
    test_line_logic.compare_on_long_lines(test_line_logic.in_kernel, size, lines=4)
"""


def test_with_the_jit_off():
    environment = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_JIT], env=environment, cwd=ROOT, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()


@every_path
def test_edge_cases(corpus, model, presolve):
    for case in json.loads((corpus / "edge-cases.json").read_text()):
        puzzle = nonogram.Puzzle(case["rows"], case["columns"], givens=case.get("givens"))
        expected = reference_solutions(puzzle)
        assert len(expected) == case["count"], case["case"]
        for result in (
            nonogram.solve(puzzle, model=model, presolve=presolve, max_solutions=200),
            nonogram.build_model(puzzle, model).solve(max_solutions=200),
            solve_by_reference(puzzle, Budget(), 200),
        ):
            assert {solution.cells for solution in result.solutions} == expected, case["case"]
            assert result.status == {0: "impossible", 1: "unique"}.get(len(expected), "multiple")
            if "solution" in case:
                assert result.solution.to_strings() == case["solution"]
