import random

import pytest
from ortools.sat.python import cp_model

from cpmodels import InputError
from cpmodels.budget import Budget
from cpmodels.tetromino import Puzzle, build_model, example
from cpmodels.tetromino.candidates import find_candidates
from cpmodels.tetromino.encoding import Encoding
from cpmodels_reference import tetromino as reference
from tests.tetromino import trials


def rules_of(cp):
    """The constraints as text, and the objective's terms. Those of weight zero do not count."""
    objective = cp.proto.objective
    terms = {
        x: weight for x, weight in zip(objective.vars, objective.coeffs, strict=True) if weight
    }
    return [str(each) for each in cp.proto.constraints], terms, objective.scaling_factor


@pytest.mark.parametrize("kind", [trials.one_piece, trials.crowded, trials.roomy, trials.tiling])
def test_the_bulk_encoder_writes_the_plain_model(kind):
    rng = random.Random(6)
    for _ in range(50):
        puzzle = kind(rng)
        plain, candidates = build_model(puzzle), find_candidates(puzzle, Budget())
        assert list(plain.placements) == list(candidates.placements())
        assert rules_of(plain.cp) == rules_of(Encoding(candidates, Budget()).cp), puzzle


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


def test_a_changed_objective_would_make_the_bound_a_lie():
    model = build_model(example())
    model.cp.minimize(sum(model.covering(3, 4)))
    with pytest.raises(InputError, match="objective"):
        model.solve()


def test_a_cell_off_the_grid():
    with pytest.raises(InputError, match="column"):
        build_model(example()).covering(0, 5)
