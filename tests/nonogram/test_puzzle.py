"""Building puzzles from Python."""

import dataclasses
import pickle

import numpy as np
import pytest

from cpmodels import InputError, nonogram
from cpmodels.nonogram import Block, Colour, Puzzle


@pytest.mark.parametrize(
    "picture",
    [
        ["##.#", ".#.."],
        "##.#\n.#..\n",
        ["XX X", " X  "],
        ["1101", "0100"],
        [[1, 1, 0, 1], [0, 1, 0, 0]],
        np.array([[1, 1, 0, 1], [0, 1, 0, 0]], dtype=bool),
        np.array([[1.0, 1, 0, 1], [0, 1, 0, 0]]),
    ],
)
def test_clues_from_a_picture(picture):
    puzzle = Puzzle.from_picture(picture)
    assert (puzzle.rows, puzzle.columns) == (((2, 1), (1,)), ((1,), (2,), (), (1,)))
    assert puzzle.goal.to_strings() == ["##.#", ".#.."]


def test_colours_may_touch_and_be_named_in_any_way():
    drawn = Puzzle.from_picture(["r##", "r.."], goal=None)
    typed = Puzzle(
        [[(1, "red"), (2, "#")], [Block(1, 1)]],
        [[(2, "r")], [(1, 2)], [(1, 2)]],
        palette=drawn.palette,
    )
    assert typed == drawn
    assert typed.rows[0] == (Block(1, 1), Block(2, 2))


def test_a_palette_from_a_mapping():
    puzzle = Puzzle([[(1, "s")]], [[(1, "s")]], palette={"k": "#000000", "s": "#87CEEB"})
    assert puzzle.palette[2] == Colour("s", "#87ceeb")
    assert nonogram.solve(puzzle).to_dict()["palette"]["s"] == "#87ceeb"


def test_spellings_of_one_puzzle_are_equal():
    plain = Puzzle([[1], []], [[1]])
    assert Puzzle(np.array([[1], [0]]), ((Block(1),),), givens=["?", "?"]) == plain
    assert len({plain, pickle.loads(pickle.dumps(plain))}) == 1
    assert Puzzle([["?"]], [[None]]).rows == ((Block(None),),)


def test_puzzles_are_frozen_but_can_be_replaced():
    puzzle = Puzzle([[1]], [[1]])
    with pytest.raises(dataclasses.FrozenInstanceError):
        puzzle.title = "changed"
    assert repr(dataclasses.replace(puzzle, title="Dot")) == "<Puzzle 'Dot' 1x1>"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"rows": []}, "1 to 1000 cells a side"),
        ({"rows": [[]] * 1001}, "1 to 1000 cells a side"),
        ({"rows": "1"}, "rows: expected a list"),
        ({"rows": [1]}, "row 1: expected a list"),
        ({"rows": [[1], [1, -1]]}, "row 2, block 2"),
        ({"columns": [[1, 0]]}, "column 1, block 2"),
        ({"rows": [[1.5]]}, "row 1, block 1"),
        ({"rows": [[True]]}, "row 1, block 1"),
        ({"rows": [[(1, 33)]]}, "row 1, block 1, colour"),
        ({"rows": [[(1, "mauve")]]}, "no colour 'mauve'"),
        ({"givens": ["##"]}, "givens: expected 1x1"),
        ({"givens": ["z"]}, "givens, row 1, column 1"),
        ({"saved": [[2]]}, "saved, row 1, column 1"),
        ({"palette": {"?": "#000000"}}, "palette"),
        ({"palette": {"k": "black"}}, "palette"),
        ({"title": 7}, "title"),
    ],
)
def test_malformed_input_names_the_place(arguments, message):
    with pytest.raises(InputError, match=message):
        Puzzle(**{"rows": [[1]], "columns": [[1]], **arguments})


@pytest.mark.parametrize(
    ("picture", "message"),
    [(["##", "#"], "row 2"), ([[0, 255]], "row 1, column 2"), (["#?"], "undecided"), ([], "0x0")],
)
def test_malformed_pictures(picture, message):
    with pytest.raises(InputError, match=message):
        Puzzle.from_picture(picture)


def test_a_players_cross_is_not_taken_for_a_filled_cell():
    with pytest.raises(InputError, match="row 1, column 2"):
        Puzzle([[1]], [[1], []], saved=["#x"])
