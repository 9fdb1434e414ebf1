"""How long hint and count take on 25x20 puzzles, in a process that has warmed up."""

import random
import statistics
from dataclasses import replace
from functools import partial

from benchmarks.report import Table, duration, timed
from cpmodels import nonogram
from tests.nonogram.generators import random_picture


def random_puzzles(density, number):
    pictures = (random_picture(random.Random(seed), 25, 20, density) for seed in range(number))
    return [nonogram.Puzzle.from_picture(picture) for picture in pictures]


def spread(times):
    return duration(statistics.median(times)), duration(max(times))


def hints():
    table = Table("A hint", ["Puzzle", "Goal in the file", "Hints", "Median", "Slowest"])
    for name, keeps_goal in (("lighthouse", False), ("hard", True), ("hard", False)):
        puzzle = nonogram.example(name)
        solution = nonogram.solve(puzzle).solution
        puzzle = replace(puzzle, goal=solution if keeps_goal else None)
        grids = [None, *(step.picture for step in nonogram.steps(puzzle))][:-1:3]
        times = []
        for grid in grids:
            hint, seconds = timed(partial(nonogram.hint, puzzle, grid))
            assert hint.cells
            assert all(hint.picture[r][c] == solution[r][c] for r, c in hint.cells)
            times.append(seconds)
        table.add(name, "yes" if keeps_goal else "no", len(times), *spread(times))
    return table


def counts():
    headings = ["Puzzle", "Solutions", "Common cells all settled", "Time"]
    table = Table("Counting up to 10,000 solutions", headings)
    puzzles = {"one cell in each row": nonogram.Puzzle([[1]] * 20, [[1]] * 20 + [[]] * 5)}
    puzzles |= {f"random, {d:.0%} filled": random_puzzles(d, 1)[0] for d in (0.1, 0.3, 0.35, 0.4)}
    for name, puzzle in puzzles.items():
        answer, seconds = timed(partial(nonogram.count, puzzle))
        assert answer.exact or answer.count == 10_000
        if puzzle.goal:
            assert len(answer.common.differences(puzzle.goal)) == answer.common.undecided
        table.add(
            name, f"{answer.count:,}", "yes" if answer.common_exact else "no", duration(seconds)
        )
    return table


def tables():
    return [hints(), counts()]
