from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from cpmodels import InputError
from cpmodels.tetromino import Puzzle, solve

GRID = ((1, None), (-3, 4))


@pytest.mark.parametrize(
    "grid",
    [
        [[1, None], [-3, 4]],
        [[1.0, "x"], [Decimal(-3), Fraction(8, 2)]],
        [[np.int8(1), None], np.array([-3, 4], np.float32)],
        np.ma.array([[1, 9], [-3, 4]], mask=[[0, 1], [0, 0]]),
        np.ma.masked_invalid([[1, np.nan], [-3, 4]]),
        np.array(GRID, dtype=object),
        pd.DataFrame(GRID),
        pd.DataFrame(GRID, dtype="Int64"),
        (iter(row) for row in GRID),
    ],
)
def test_kinds_of_grid(grid):
    read = Puzzle(grid).grid
    assert read == GRID
    assert {type(value) for row in read for value in row} == {int, type(None)}


def test_small_array_types_do_not_overflow():
    assert solve(Puzzle(np.full((2, 2), 2**64 - 1, np.uint64))).total == 4 * (2**64 - 1)


def test_a_float_column_does_not_round_its_neighbours():
    assert Puzzle(pd.DataFrame({"a": [2**60 + 1], "b": [1.0]})).grid == ((2**60 + 1, 1),)


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ([], "at least one cell"),
        ([[]], "at least one cell"),
        ([1, 2], "row 1: expected a list"),
        ("1 2", "expected rows"),
        ([[1, 2], [3]], "row 2: expected 2 values"),
        ([[1, 2.5]], "row 1, column 2: .* scale fractions"),
        ([[Fraction(1, 3)]], "scale fractions"),
        ([[Decimal("1.00000000000000000001")]], "scale fractions"),
        ([[Decimal("sNaN")]], "expected an integer"),
        ([[1e20]], "use an int"),
        (np.array([[np.nan]]), "expected an integer"),
        ([[True]], "expected an integer"),
        ([["1"]], "expected an integer"),
        (np.zeros(4), "2 dimensions"),
        ([[0]] * 2001, "limit of 2000"),
        ([range(10**12)], "limit of 2000"),
        (np.broadcast_to(0, (10**6, 10**6)), "limit of 2000"),
    ],
)
def test_bad_grids(grid, message):
    with pytest.raises(InputError, match=message):
        Puzzle(grid)


def test_a_bare_grid_is_not_a_puzzle():
    with pytest.raises(InputError, match="Puzzle"):
        solve([[1, 2, 3, 4]])
