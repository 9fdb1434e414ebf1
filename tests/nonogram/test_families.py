import random

import numpy as np
import pytest

from cpmodels import InputError
from cpmodels.nonogram import families, solve

every_family = pytest.mark.parametrize(
    "family", [families.noise, families.drawing, families.outline]
)


@every_family
@pytest.mark.parametrize("colours", [1, 3])
def test_a_family_has_the_size_and_colours_asked_for(family, colours):
    puzzle = family((40, 30), colours=colours, seed=1)
    assert (puzzle.width, puzzle.height, len(puzzle.palette)) == (40, 30, colours + 1)
    assert set(np.unique(puzzle.goal)) == set(range(colours + 1))


@every_family
@pytest.mark.parametrize("size", [1, (1, 7), (7, 1), np.int64(3)])
def test_the_smallest_sizes_can_be_solved(family, size):
    assert solve(family(size, colours=2)).status in ("unique", "multiple")


@every_family
def test_a_seed_gives_one_puzzle_and_a_generator_a_series(family):
    rng = random.Random(5)
    assert family(20, seed=5) == family(20, seed=rng) != family(20, seed=rng)
    assert family(20, seed=5) != family(20, seed=6)


@pytest.mark.parametrize("density", [0, 0.3, 1])
def test_noise_is_as_dense_as_asked(density):
    assert np.mean(families.noise(50, density=density).goal) == pytest.approx(density, abs=0.03)


@pytest.mark.parametrize("count", [1, 4])
def test_dominoes_are_unique(count):
    puzzle = families.dominoes(count)
    assert (puzzle.width, solve(puzzle).status) == (2 * count + 1, "unique")


@pytest.mark.parametrize(
    "bad",
    [
        *({"size": size} for size in (0, 1001, 2.5, (1, 2, 3), (5, None))),
        *({"density": density} for density in (-0.1, 50, float("nan"), "half")),
        *({"colours": 0}, {"colours": 33}, {"seed": -1}, {"seed": None}),
    ],
)
def test_a_bad_argument_is_named(bad):
    with pytest.raises(InputError, match=f"^{next(iter(bad))}: expected"):
        families.noise(**{"size": 5} | bad)


@pytest.mark.parametrize("count", [0, 500])
def test_dominoes_must_fit_a_grid(count):
    with pytest.raises(InputError, match=r"^count: expected"):
        families.dominoes(count)
