import numpy as np
import pytest

from cpmodels import InputError
from cpmodels.tetromino import Puzzle, families


@pytest.mark.parametrize("name", families.__all__)
def test_a_family_has_the_size_and_rules_asked_for(name):
    puzzle = getattr(families, name)((3, 5), "T:2", seed=1, minimize=True)
    assert (puzzle.height, puzzle.width) == (3, 5)
    assert puzzle == Puzzle(puzzle.grid, "T:2", minimize=True)


@pytest.mark.parametrize("family", [families.noise, families.hill, families.holes])
def test_a_seed_gives_one_grid(family):
    assert family(9, seed=1) == family(9, seed=1) != family(9, seed=2)


def test_the_values_of_each_family():
    assert set(np.ravel(families.noise(20, low=-1, high=1).grid)) == {-1, 0, 1}
    assert families.plateau((1, 2)).grid == ((1, 1),)
    hill = np.array(families.hill(9).grid)
    assert hill.min() > 0
    assert all((np.diff(hill, 2, axis) < 0).all() for axis in (0, 1))
    assert 200 < sum(row.count(None) for row in families.holes(50, blocked=0.1).grid) < 300


@pytest.mark.parametrize(
    "bad", [{"size": 2001}, {"low": 0.5}, {"high": 0}, {"blocked": 20}, {"seed": "a"}]
)
def test_a_bad_argument_is_named(bad):
    with pytest.raises(InputError, match=f"^{next(iter(bad))}: expected"):
        families.holes(**{"size": 5} | bad)
