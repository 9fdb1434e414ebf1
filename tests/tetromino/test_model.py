import inspect
import random

import pytest
from ortools.sat.python import cp_model

from cpmodels import InputError, NoSolutionError
from cpmodels.budget import Budget
from cpmodels.tetromino import Piece, Puzzle, build_model, example, solve
from cpmodels.tetromino import model as model_file
from cpmodels.tetromino.candidates import find_candidates
from cpmodels_reference import tetromino as reference
from tests.tetromino import trials


def rules_of(cp):
    """The model as text, and the objective's terms. Those of weight zero do not count."""
    objective = cp.proto.objective
    terms = {
        x: weight for x, weight in zip(objective.vars, objective.coeffs, strict=True) if weight
    }
    return (
        [list(variable.domain) for variable in cp.proto.variables],
        [*map(str, cp.proto.constraints)],
        terms,
        objective.scaling_factor,
    )


@pytest.mark.parametrize("kind", [trials.one_piece, trials.crowded, trials.roomy, trials.tiling])
def test_the_model_is_the_same_on_the_real_classes(kind):
    source, copy = inspect.getsource(model_file), {}
    exec(source.replace("cpmodels.tetromino.stand_in", "ortools.sat.python.cp_model"), copy)
    rng = random.Random(6)
    for _ in range(30):
        puzzle, real = kind(rng), cp_model.CpModel()
        copy["add_puzzle"](real, find_candidates(puzzle, Budget()))
        assert rules_of(real) == rules_of(build_model(puzzle).cp), puzzle


def test_the_name_of_a_piece_stays_text():
    name = '"} \\n\n\x00가🧩'
    model = build_model(Puzzle([[1] * 4] * 4, Piece(".#/##", name)))
    assert model.covering(0, 1)[0].name == f"{name}0_at_0_0"


@pytest.mark.parametrize("cover", [False, True])
def test_a_result_gives_variables_back(cover):
    model = build_model(Puzzle(example().grid, 5 if cover else 2, cover=cover))
    squares = model.cp.new_int_var(1, 5, "squares")
    model.cp.add(squares == sum(x for p, x in model.placements.items() if p.piece == "O"))
    result = model.solve(top=3)
    assert result.value(2 * squares) == 2 * [p.piece for p in result.placements].count("O") > 0
    assert {p for p, x in model.placements.items() if result.value(x)} == set(result.placements)
    with pytest.raises(InputError, match=r"Model\.solve"):
        solve(model.puzzle, presolve=False).value(squares)
    model.cp.add(squares == 5)
    with pytest.raises(NoSolutionError):
        model.solve().value(squares)


def test_a_result_refuses_a_variable_of_another_model():
    model, other = build_model(example()), build_model(example())
    result, ours, theirs = model.solve(), model.covering(3, 4), other.covering(3, 4)
    assert result.value(sum(ours)) == 1
    for expression in (theirs[0], ~theirs[0], ours[0] + theirs[1]):
        with pytest.raises(InputError, match="the model that was solved"):
            result.value(expression)


def test_a_free_variable_does_not_multiply_the_tilings():
    model = build_model(Puzzle([[1] * 4] * 2, cover=True))
    model.cp.new_int_var(0, 10**9, "free")
    assert len(model.solve(top=10).answers) == 4


def test_each_variable_is_named_for_its_shape_and_position():
    names = {x.name: p.cells for p, x in build_model(example()).placements.items()}
    assert len(names) == len(list(reference.answers(example().grid)))
    assert names["I0_at_2_1"] == ((2, 1), (2, 2), (2, 3), (2, 4))


def test_a_solver_and_an_objective_of_ones_own():
    model, solver = build_model(example()), cp_model.CpSolver()
    solver.parameters.catch_sigint_signal = False
    solver.parameters.num_workers = 1
    assert (solver.solve(model.cp), solver.objective_value) == (cp_model.OPTIMAL, 65)
    model.cp.maximize(sum(x for column in range(5) for x in model.covering(0, column)))
    assert (solver.solve(model.cp), solver.objective_value) == (cp_model.OPTIMAL, 4)
    assert [p.piece for p, x in model.placements.items() if solver.value(x)] == ["I"]


def test_nothing_is_pruned():
    grid = example().grid
    everything = {(name, tuple(cells)) for ((name, cells),) in reference.answers(grid)}
    assert {(p.piece, p.cells) for p in build_model(Puzzle(grid)).placements} == everything


def test_a_constraint_of_ones_own():
    model = build_model(example())
    model.cp.add(sum(model.covering(0, 0)) == 1)
    assert model.solve().total == 20
    model.cp.add(sum(x for placement, x in model.placements.items() if placement.piece == "O") == 1)
    assert model.solve(parameters={}).total == 18
    model.cp.add(sum(model.covering(3, 4)) == 1)
    result = model.solve()
    assert (result.status, "constraints" in result.reason) == ("impossible", True)


def test_solving_leaves_the_model_as_it_was():
    model = build_model(Puzzle(example().grid, 2))
    model.cp.new_int_var(0, 9, "a variable that the placements do not determine")
    before = str(model.cp.proto)
    assert len(set(model.solve(top=3).answers)) == 3
    assert str(model.cp.proto) == before


@pytest.mark.parametrize("cover", [False, True])
@pytest.mark.parametrize("weight", [1, 0.5, 1.0000001])
def test_a_changed_objective_would_make_the_bound_a_lie(cover, weight):
    model = build_model(Puzzle(example().grid, cover=cover))
    model.cp.minimize(weight * sum(model.covering(3, 4)))
    with pytest.raises(InputError, match="objective"):
        model.solve()


def test_a_cell_off_the_grid():
    with pytest.raises(InputError, match="column"):
        build_model(example()).covering(0, 5)
