"""How well guesses and CP-SAT share their time: `solve` against the better of the two alone."""

import math
from dataclasses import replace
from functools import partial
from statistics import geometric_mean
from unittest import mock

from benchmarks.families import wide_family
from benchmarks.report import CORPUS, Table, ratio, timed
from cpmodels import nonogram
from cpmodels.budget import Budget
from cpmodels.nonogram.engine import LIGHT, USUAL, Method, schedule
from cpmodels.nonogram.solving import solve_within
from cpmodels.process import running_as

SEEDS = (100, 101, 102)  # none of them was used for tuning
SECONDS_ALONE = 2  # a puzzle that neither method decides in this time is left out
ALLOWANCE = 0.05  # added to the better time, so that ratios of trifles do not count


def tables():
    minizinc = [(path.stem, nonogram.read(path)) for path in sorted(CORPUS.glob("minizinc/*.dzn"))]
    generated = [named for seed in SEEDS for named in wide_family(seed)]
    headings = ["Puzzles", "Decided", "Geometric mean", "Worst"]
    table = Table("`solve` against the better single method plus 50 ms", headings)
    for title, puzzles in (("Generated", generated), ("MiniZinc", minizinc)):
        ratios = []
        for name, puzzle in puzzles:
            if (best := min(alone(puzzle))) < math.inf:
                result, seconds = timed(partial(nonogram.solve, replace(puzzle)))
                assert result.status in ("unique", "multiple")
                ratios.append((seconds / (best + ALLOWANCE), name))
        average, (worst, name) = geometric_mean(times for times, _ in ratios), max(ratios)
        decided = f"{len(ratios)} of {len(puzzles)}"
        table.add(title, decided, ratio(average), f"{ratio(worst)}, {name}")
    return [table]


def alone(puzzle):
    """The seconds of guesses, of CP-SAT after probing, and of CP-SAT after line logic alone."""
    with mock.patch.object(schedule, "MOST_HASTE", 0):  # CP-SAT only for a proof
        times = [deciding(puzzle, USUAL, SECONDS_ALONE)]
    for method in (Method(without={"messages"}), LIGHT):
        times.append(deciding(puzzle, method, min(SECONDS_ALONE, *times)))
    return times


def deciding(puzzle, method, limit):
    with running_as("batch"):
        result, seconds = timed(lambda: solve_within(replace(puzzle), Budget(limit), 2, method))
    return math.inf if result.reason else seconds
