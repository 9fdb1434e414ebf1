"""What taking turns costs on puzzles that only CP-SAT decides: `solve` against CP-SAT alone."""

from dataclasses import replace
from functools import partial

from benchmarks.report import CORPUS, Table, beside, duration, timed
from cpmodels import nonogram
from cpmodels.budget import Budget
from cpmodels.nonogram.engine import LIGHT, USUAL
from cpmodels.nonogram.solving import solve_within

SEEDS = range(3)


def tables():
    table = Table(
        "In process, mean of three seeds", ["Puzzle", "CP-SAT after line logic", "`solve`"]
    )
    for name, puzzle in (
        ("`example:hard`", nonogram.example("hard")),
        ("12 dominoes", nonogram.families.dominoes(12)),
        ("MiniZinc non_med_4", nonogram.read(CORPUS / "minizinc/non_med_4.dzn")),
    ):
        runs = [[deciding(puzzle, method, seed) for method in (LIGHT, USUAL)] for seed in SEEDS]
        alone, shared = (sum(times) / len(SEEDS) for times in zip(*runs, strict=True))
        table.add(name, duration(alone), *beside(alone, shared))
    return [table]


def deciding(puzzle, method, seed):
    result, seconds = timed(partial(solve_within, replace(puzzle), Budget(seed=seed), 2, method))
    assert result.status == "unique"
    return seconds
