"""The kernels reach the same board as a naive twin does."""

import functools
import itertools
import random

import pytest

from cpmodels import nonogram
from cpmodels.budget import Budget
from cpmodels.nonogram import arithmetic, lines
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.engine import deduce
from cpmodels.nonogram.engine.loading import load_kernels
from cpmodels.nonogram.presolve import probing
from cpmodels.nonogram.presolve.kernels import packed
from tests.nonogram.generators import random_picture, random_puzzle


def naive_probing(board):
    """The masks once no probe changes them, or None on a contradiction."""
    if lines.propagate(board, Budget()):
        return None
    cells = list(itertools.product(range(board.puzzle.height), range(board.puzzle.width)))
    before = None
    while before != board.masks:
        before = board.masks
        for row, column in cells:
            if len(board.colours(row, column)) == 1:
                continue
            survivors = []
            for colour in board.colours(row, column):
                branch = board.copy()
                if not lines.propagate(branch, Budget(), branch.assign(row, column, colour)):
                    survivors.append(branch.masks)
            if not survivors:
                return None
            board.masks = [
                tuple(map(union, zip(*line, strict=True))) for line in zip(*survivors, strict=True)
            ]
    return board.masks


def union(masks):
    return functools.reduce(int.__or__, masks)


def probed(puzzle):
    assert load_kernels(Budget())
    board = Board.start(puzzle)
    return board.masks if deduce(board, Budget(), probe=True) else None


def test_probing_on_random_puzzles():
    rng = random.Random(0)
    for _ in range(200):
        puzzle = random_puzzle(rng, 9)
        assert probed(puzzle) == naive_probing(Board.start(puzzle))


def test_probing_where_it_takes_many_laps():
    rng = random.Random(1)
    for _ in range(12):
        puzzle = nonogram.Puzzle.from_picture(random_picture(rng, 13, 12, 0.4))
        assert probed(puzzle) == naive_probing(Board.start(puzzle))


@pytest.mark.parametrize(("width", "height"), [(64, 4), (4, 70), (131, 3)])
def test_probing_across_word_boundaries(width, height):
    rng = random.Random(width)
    for colours in (1, 2):
        puzzle = nonogram.Puzzle.from_picture(random_picture(rng, width, height, 0.6, colours))
        assert probed(puzzle) == naive_probing(Board.start(puzzle))


def test_pausing_changes_nothing(monkeypatch):
    rng = random.Random(2)
    puzzles = [random_puzzle(rng, 12) for _ in range(40)]
    expected = [probed(puzzle) for puzzle in puzzles]
    monkeypatch.setattr(packed, "SLICE_WORK", 50)
    assert [probed(puzzle) for puzzle in puzzles] == expected


def test_python_and_the_kernel_name_the_same_line():
    rng, named = random.Random(3), 0
    for _ in range(500):
        puzzle = random_puzzle(rng, 8)
        if not arithmetic.overlong_line(puzzle):
            line = lines.propagate(Board.start(puzzle), Budget())
            assert packed.PackedBoard(Board.start(puzzle)).propagate(Budget()) == line
            named += line is not None
    assert named > 30


def test_the_largest_size_and_the_most_colours():
    stripes = [[(row + column // 9) % 33 for column in range(1000)] for row in range(7)]
    puzzle = nonogram.Puzzle.from_picture(stripes)
    board = packed.PackedBoard(Board.start(puzzle))
    assert board.probe(Budget())
    assert Board(puzzle, board.masks()).picture() == puzzle.goal


def test_probing_in_python_reaches_the_same_board():
    rng = random.Random(9)
    for _ in range(300):
        board = Board.start(puzzle := random_puzzle(rng, 8))
        is_consistent = deduce(board, Budget()) and probing.probe(board, Budget())
        assert (board.masks if is_consistent else None) == probed(puzzle)
