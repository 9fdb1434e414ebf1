"""`build_model`, as a user experiments with it."""

import itertools
import random

import pytest
from ortools.sat.python import cp_model

from cpmodels import InputError, cpsat, nonogram
from cpmodels.budget import Budget
from cpmodels.nonogram import Block, Puzzle
from cpmodels.nonogram.findings import Findings
from cpmodels.nonogram.models import runs
from cpmodels.nonogram.models.automaton import automaton_of
from cpmodels.nonogram.models.cells import CellVariables, add_cells
from cpmodels.nonogram.models.clauses import Clauses
from cpmodels.nonogram.models.search import Search
from cpmodels_reference import nonogram as reference
from tests.nonogram.generators import random_puzzle, reference_solutions

both_models = pytest.mark.parametrize("model", ["runs", "automaton"])
DIAGONALS = Puzzle([[1], [1]], [[1], [1]])


def test_the_automaton_accepts_just_the_placements():
    rng = random.Random(0)
    for _ in range(100):
        blocks = [
            Block(rng.choice([None, 1, 2]), rng.randint(1, 2)) for _ in range(rng.randint(0, 3))
        ]
        start, accepting, transitions = automaton_of(blocks)
        follow = {(state, colour): after for state, colour, after in transitions}
        assert len(follow) == len(transitions), "CP-SAT needs it deterministic"
        for word in itertools.product(range(3), repeat=5):
            state = start
            for colour in word:
                state = follow.get((state, colour))
            assert (state in accepting) == reference.meets(word, blocks)


@both_models
def test_a_users_constraint_decides(model):
    built = nonogram.build_model(DIAGONALS, model)
    assert built.solve().status == "multiple"
    built.cp.add(built.cells[0][0] == 1)
    for _ in range(2):  # solving leaves the model as it was
        result = built.solve()
        assert (result.status, result.solution.to_strings()) == ("unique", ["#.", ".#"])
    built.cp.add_bool_or([~built.cells[1][1]])
    assert built.solve().status == "impossible"


@both_models
def test_a_users_free_variables_make_no_second_solution(model):
    built = nonogram.build_model(nonogram.example("p98"), model)
    built.cp.new_int_var(0, 10**6, "free")
    assert built.solve().status == "unique"


@both_models
def test_an_objective_chooses_the_first_solution(model):
    built = nonogram.build_model(Puzzle([[1]] * 4, [[1]] * 4), model)
    built.cp.maximize(sum(built.cells[n][3 - n] for n in range(4)))
    assert built.solve().solution.to_strings() == ["...#", "..#.", ".#..", "#..."]


@both_models
def test_colour_cells_are_integers(model):
    built = nonogram.build_model(Puzzle([[(1, 2)]] * 2, [[(1, 2)]] * 2), model)
    built.cp.add(built.cells[0][1] == 2)
    assert built.solve().solution.cells == ((0, 2), (2, 0))


@both_models
@pytest.mark.parametrize("rows", [[[3], []], [[10**30], []], [[2], [1]], [["?", "?"], []]])
def test_the_models_themselves_refute_what_arithmetic_would(model, rows):
    assert nonogram.build_model(Puzzle(rows, [[1], [1]]), model).solve().status == "impossible"


@both_models
def test_parameters(model):
    built = nonogram.build_model(DIAGONALS, model)
    assert built.solve(parameters={}).status == "multiple"
    hard = nonogram.build_model(nonogram.example("hard"), model)
    assert hard.solve(parameters={"max_deterministic_time": 0.0}).status == "unknown"
    named = {"search_branching": "FIXED_SEARCH", "subsolvers": ["no_lp"]}
    assert built.solve(parameters=named).status == "multiple"
    for wrong in ({"no_such": 1}, {"search_branching": "NO_SUCH"}, {"random_seed": [1]}, [1]):
        with pytest.raises(InputError, match="parameters"):
            built.solve(parameters=wrong)


def test_an_objective_that_is_not_proved_best_says_so():
    built = nonogram.build_model(Puzzle([[1]] * 12, [[1]] * 12))
    rng = random.Random(0)
    built.cp.maximize(sum(rng.randint(1, 99) * cell for row in built.cells for cell in row))
    first_only = {"stop_after_first_solution": True, "linearization_level": 0}
    result = built.solve(max_solutions=1, parameters=first_only)
    assert (result.status, result.reason) == ("solved", cpsat.STOPPED)


def test_an_invalid_constraint_is_an_error_and_never_a_verdict():
    built = nonogram.build_model(DIAGONALS)
    built.cp.proto.constraints.add().bool_or.literals.append(10**6)
    with pytest.raises(InputError, match="refused"):
        built.solve()


def test_an_unknown_model_is_named():
    with pytest.raises(InputError, match="runs, automaton"):
        nonogram.build_model(DIAGONALS, "table")


def test_the_run_model_fills_a_real_cp_model_as_it_does_the_clause_list():
    rng = random.Random(0)
    for _ in range(40):
        puzzle = random_puzzle(rng, 4)
        cells = add_cells(clauses := Clauses(), puzzle, Budget())
        clauses.load_into(cp := cp_model.CpModel(), Budget())
        variables = CellVariables(cp, cells, Budget())
        if any(line.slack < 0 for line in puzzle.lines):
            continue
        for line in puzzle.lines:
            runs.add_line(cp, line, variables.of_line(line))
        Search(cp, cells, "runs").run(findings := Findings(puzzle, 600), Budget())
        assert {found.cells for found in findings.solutions} == reference_solutions(puzzle, 600)


@both_models
@pytest.mark.parametrize("example", ["p98", "flower"])
def test_every_variable_has_a_name_of_its_own(model, example):
    built = nonogram.build_model(nonogram.example(example), model)
    names = [variable.name for variable in built.cp.proto.variables]
    assert all(names)
    assert len(set(names)) == len(names)
    assert built.cells[2][3].name == "cell[2][3]"
