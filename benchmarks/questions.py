"""How long hint, count and grade take: in a process that has warmed up, and as commands."""

import itertools
import json
import random
import statistics
from dataclasses import replace
from functools import partial

from benchmarks.report import Table, beside, beside_release, duration, release_heading, timed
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


def walks():
    headings = ["Puzzle", "Lookahead steps", "Search steps", "Unexplained", "Reasons", "Time"]
    table = Table("All the steps of a solve", headings)
    for name in ("cat", "hard"):
        steps, seconds = timed(partial(list, nonogram.steps(nonogram.example(name))))
        searches = [step for step in steps if step.kind == "search"]
        lookaheads = sum(step.kind == "lookahead" for step in steps)
        unexplained = sum(not step.reasons for step in searches)
        reasons = sum(len(step.reasons) for step in steps)
        table.add(name, lookaheads, len(searches), unexplained, reasons, duration(seconds))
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


def models():
    table = Table("Counting a model's pictures", ["Model", "Pictures", "Time"])
    for spare in (0, 3):
        model = nonogram.build_model(nonogram.Puzzle([[1]] * 7, [[1]] * 7))
        for i in range(7):
            model.cp.add(model.cells[i][i] == 0)
        for _ in range(spare):
            model.cp.new_int_var(0, 1000, "free")
        answer, seconds = timed(partial(nonogram.count, model))
        assert (answer.count, answer.exact) == (1854, True)
        name = f"derangements of 7, with {spare} free variables"
        table.add(name, f"{answer.count:,}", duration(seconds))
    return table


def commands():
    table = Table("Whole commands", ["Command", "Time", *release_heading()])
    expected = {"hint": "kind", "count": "count", "grade": "status"}
    for name, (command, field) in itertools.product(("hard", "ambiguous"), expected.items()):
        arguments = ["nonogram", command, f"example:{name}"]
        runs = beside_release(["-m", "cpmodels", *arguments, "--json"], repeats=3)
        answer = getattr(getattr(nonogram, command)(nonogram.example(name)), field)
        assert all(json.loads(run.output)[field] == answer for run in runs)
        times = [run.seconds for run in runs]
        table.add(f"`{' '.join(arguments[1:])}`", duration(times[0]), *beside(*times))
    return table


def tables():
    return [hints(), walks(), counts(), models(), commands()]
