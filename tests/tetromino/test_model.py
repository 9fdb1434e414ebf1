import pytest

from cpmodels import InputError
from cpmodels.tetromino import Puzzle, build_model, example
from cpmodels_reference import tetromino as reference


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
