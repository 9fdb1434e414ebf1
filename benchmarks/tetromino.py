"""Tetrominoes: whole commands, dense packing, and the cost of doing without pruning.

Set CPMODELS_LONG=1 to add a minute's packing of 60×60, and more grids of mixed signs.
"""

import json
import os
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.report import (
    Table,
    beside,
    beside_release,
    duration,
    memory,
    release_heading,
    timed,
)
from cpmodels import tetromino
from cpmodels.tetromino import families

AWKWARD = "####/#...:any,###/.#./.#.:any,#.#/###:any"
PENTOMINOES = (
    ".##/##./.#.,#####,####/#...,###./..##,###/##.,###/.#./.#.,"
    "#.#/###,#../#../###,#../##./.##,.#./###/.#.,####/.#..,##./.#./.##"
)


def noise(side, low=1, high=1000):
    return tetromino.Puzzle(np.random.default_rng(side).integers(low, high + 1, (side, side)))


def solve_file(puzzle, options, repeats=1):
    """Our run of the whole command on the puzzle's grid and any release's, and their results."""
    with tempfile.TemporaryDirectory() as folder:
        tetromino.write(puzzle, path := Path(folder) / "grid.txt")
        command = ["-m", "cpmodels", "tetromino", "solve", path, *options, "--json"]
        runs = beside_release(command, repeats)
    return runs, [json.loads(run.output) for run in runs]


def commands():
    release = [*release_heading(), *(f"{name}'s memory" for name in release_heading())]
    headings = ["Work", "Total", "Time", "Memory", *release]
    table = Table("Tetrominoes, whole command, proved optimal", headings)
    tilings = ["--cover", "--top", 100, "--pieces", PENTOMINOES]
    for name, puzzle, options, repeats in [
        ("One piece, 200×200", noise(200), [], 7),
        ("The same, by the reference", noise(200), ["--engine", "reference"], 3),
        ("One piece, 2000×2000", noise(2000), [], 1),
        ("50 pieces, random 200×200", noise(200), ["--pieces", 50], 1),
        ("50 pieces, smooth hill, 200×200", families.hill(200), ["--pieces", 50], 1),
        ("Every tiling of 3×20 by the pentominoes", families.plateau((3, 20)), tilings, 1),
    ]:
        (ours, *others), records = solve_file(puzzle, options, repeats)
        assert {(each["status"], each["total"]) for each in records} == {
            ("optimal", records[0]["total"])
        }
        theirs = beside(ours.seconds, *(run.seconds for run in others))
        theirs += [memory(run.mebibytes) for run in others]
        table.add(
            name, records[0]["total"], duration(ours.seconds), memory(ours.mebibytes), *theirs
        )
    return table


def dense_packing():
    headings = ["Any number of pieces", "Time limit", "Time", "Total", "Bound", "Gap"]
    table = Table("Dense packing", headings + [f"{name}'s gap" for name in release_heading()])
    jobs = [
        ("Three pentominoes, equal values, 32×32", families.plateau(32), ["--pieces", AWKWARD], 10),
        ("Tetrominoes, mixed signs, 50×50", noise(50, -100, 100), ["--at-most"], 10),
    ]
    if os.environ.get("CPMODELS_LONG"):
        for seed in (0, 1):
            mixed = families.noise(50, low=-100, high=100, seed=seed)
            jobs.append((f"The same, another grid (seed {seed})", mixed, ["--at-most"], 10))
        large = families.plateau(60)
        jobs.append(("Three pentominoes, equal values, 60×60", large, ["--pieces", AWKWARD], 60))
    for name, puzzle, options, seconds in jobs:
        (run, *_), records = solve_file(puzzle, [*options, "--time-limit", seconds])
        assert max(each["total"] for each in records) <= min(each["bound"] for each in records)
        total, bound = records[0]["total"], records[0]["bound"]
        table.add(name, f"{seconds} s", duration(run.seconds), total, bound, *map(gap, records))
    return table


def gap(record):
    """The bound less the total, and as a share of the bound."""
    difference = record["bound"] - record["total"]
    return f"{difference} ({difference / record['bound']:.2%})"


def without_pruning():
    headings = ["Random grid, 5 pieces", "`solve`", "`build_model`", "`Model.solve`"]
    table = Table("What a model of every placement costs, in process", headings)
    tetromino.build_model(tetromino.example()).solve()  # so that no row pays for loading OR-Tools
    for side in (20, 50):
        puzzle = families.noise(side, 5)
        model, building = timed(partial(tetromino.build_model, puzzle))
        pruned, full = tetromino.solve(puzzle), model.solve()
        assert (pruned.status, pruned.total) == (full.status, full.total)
        table.add(f"{side}×{side}", *map(duration, (pruned.seconds, building, full.seconds)))
    return table


def tables() -> list[Table]:
    return [commands(), dense_packing(), without_pruning()]


if __name__ == "__main__":
    print(*tables(), sep="\n")
