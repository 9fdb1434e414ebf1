"""Random small cases of `grade`, `repair` and `make`, checked against the reference."""

import random
import warnings
from dataclasses import replace
from itertools import islice, product

import numpy as np

from cpmodels import nonogram
from cpmodels.nonogram import Picture, Puzzle
from cpmodels.nonogram.palette import default_palette
from tests.nonogram.generators import random_picture, random_puzzle, reference_solutions
from tests.nonogram.repairing import oracles

MOST_CHANGE_SETS = 1500  # that one trial goes through to confirm "smallest"


def trial(rng: random.Random) -> None:
    rng.choice([grade_trial, grade_trial, repair_trial, repair_trial, make_trial])(rng)


def grade_trial(rng):
    if rng.random() < 0.5:
        check_grade(random_puzzle(rng, 6))
    else:
        check_grade(Puzzle.from_picture(random_picture(rng, 7, 6, 0.4, rng.choice([1, 1, 2]))))


def check_grade(puzzle):
    result = nonogram.grade(puzzle)
    solutions = len(reference_solutions(puzzle, 2))
    assert result.proved
    assert result.status == ["impossible", "unique", "multiple"][solutions]
    expected = oracles.grade(puzzle) if solutions else (None, {}, {})
    assert (result.level, result.cells, result.rounds) == expected
    return result


def repair_trial(rng):
    by, logic = rng.choice(["flip", "reveal"]), rng.random() < 0.5
    puzzle = _ambiguous(rng, blots=by == "reveal")
    result = nonogram.repair(puzzle, by=by, logic=logic, seed=rng.randrange(100))
    check_repair(puzzle, result)
    assert result.at_least <= len(result.changes)
    known = puzzle.givens or [[-1] * puzzle.width] * puzzle.height
    cells = product(range(puzzle.height), range(puzzle.width))
    free = [(row, column) for row, column in cells if known[row][column] < 0]
    for size in range(result.at_least):
        for changes in islice(oracles.all_changes(puzzle.goal, free, by, size), MOST_CHANGE_SETS):
            assert not is_good(changed(puzzle, changes, by), logic), changes
    return result


def _ambiguous(rng, blots):
    """A small puzzle with its goal, which is usually not the only solution."""
    for _ in range(20):
        colours, size = rng.choice([1, 1, 2]), (rng.randint(2, 5), rng.randint(2, 5))
        picture = random_picture(rng, *size, rng.uniform(0.2, 0.5), colours)
        givens = [[cell if rng.random() < 0.05 else -1 for cell in row] for row in picture]
        puzzle = Puzzle.from_picture(picture, palette=default_palette(colours), givens=givens)
        if blots and rng.random() < 0.3:
            rows = [line.blocks for line in puzzle.lines[: puzzle.height]]
            puzzle = replace(puzzle, rows=[[(None, b.colour) for b in row] for row in rows])
        if not oracles.needs_no_guessing(puzzle):
            break
    return puzzle


def changed(puzzle, changes, by):
    base = puzzle.goal if by == "flip" else puzzle.givens or [[-1] * puzzle.width] * puzzle.height
    grid = [[changes.get((r, c), cell) for c, cell in enumerate(row)] for r, row in enumerate(base)]
    if by == "reveal":
        return replace(puzzle, givens=grid)
    return Puzzle.from_picture(grid, palette=puzzle.palette, givens=puzzle.givens)


def is_good(puzzle, logic):
    if logic:
        return oracles.needs_no_guessing(puzzle)
    return len(reference_solutions(puzzle, 2)) == 1


def check_repair(puzzle, result):
    """The result is the puzzle with just the listed changes, and it is as good as it says."""
    assert result.unique
    assert reference_solutions(result.puzzle, 2) == {result.picture.cells}
    assert is_good(result.puzzle, result.logic)
    changes = {(row, column): result.picture[row][column] for row, column in result.changes}
    expected = changed(puzzle, changes, result.by)
    assert (result.puzzle.lines, result.puzzle.givens) == (expected.lines, expected.givens)
    flipped = list(result.changes) if result.by == "flip" else []
    assert puzzle.goal.differences(result.picture) == flipped


def make_trial(rng):
    size, colours = (rng.randint(1, 7), rng.randint(1, 7)), rng.choice([1, 1, 2, 3])
    if rng.random() < 0.5:
        level = rng.choice(["overlap", "lines", "lookahead"]) if min(size) > 5 else "overlap"
        made = nonogram.make_random(size, grade=level, colours=colours, seed=rng.randrange(1000))
        if made.status == "unknown" and level != "overlap":  # a small grid is seldom this hard
            return
        assert made.grade == level
    else:
        shape = rng.randint(1, 30), rng.randint(1, 30), 3
        pixels = np.random.default_rng(rng.randrange(1000)).integers(0, 256, shape, np.uint8)
        pixels[pixels[..., 0] < rng.choice([0, 200])] = rng.choice([0, 255])
        with warnings.catch_warnings(action="ignore"):  # noise may trace to a blank
            made = nonogram.make(pixels, size, colours=colours)
        assert made.grade in ("overlap", "lines")
    assert isinstance(made.picture, Picture)
    assert (made.puzzle.width, made.puzzle.height) == size
    assert len(made.puzzle.palette) <= colours + 1
    assert reference_solutions(made.puzzle, 2) == {made.picture.cells}
    assert oracles.grade(made.puzzle)[0] == made.grade
