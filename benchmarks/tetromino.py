"""Tetrominoes: whole commands, the three solvers side by side, and harder grids."""

import json
import os
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.report import CPMODELS, OPTIONS, Table, duration, memory, run_command, timed
from cpmodels import cpsat, tetromino
from cpmodels_reference import tetromino as reference

TIME_LIMIT = 10
WAYS = {"Pruned": {}, "Full model": {"presolve": False}, "Reference": {"engine": "reference"}}

ROWS, COLUMNS = np.mgrid[:200, :200]
EQUAL = np.ones((200, 200), int)
HILL = 40_000 - (ROWS - 100) ** 2 - (COLUMNS - 100) ** 2
PENTOMINOES = (
    ".##/##./.#.,#####,####/#...,###./..##,###/##.,###/.#./.#.,"
    "#.#/###,#../#../###,#../##./.##,.#./###/.#.,####/.#..,##./.#./.##"
)


def noise(side, low=1, high=1000):
    return np.random.default_rng(side).integers(low, high + 1, (side, side))


def best_single_piece(grid):
    """The reference's shapes, slid with numpy: its own scan takes minutes on the largest grid."""
    best = []
    for _, drawing in reference.shapes(reference.FIVE):
        mask = np.array([[mark == "#" for mark in line] for line in drawing])
        windows = np.lib.stride_tricks.sliding_window_view(grid, mask.shape)
        best.append(sum(windows[:, :, row, column] for row, column in np.argwhere(mask)).max())
    return max(best)


def solve_file(grid, options, program=CPMODELS):
    """The whole command, run away from this checkout so that a release loads its own code."""
    ours = {} if program == CPMODELS else {"env": {**os.environ, "PYTHONPATH": ""}}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "grid.txt"
        np.savetxt(path, grid, "%d", header="{} {}".format(*grid.shape), comments="")
        command = [*program, "tetromino", "solve", path, *options, "--json"]
        run = run_command(command, repeats=3, cwd=folder, **ours)
    return run, json.loads(run.output)


def commands():
    table = Table("Tetrominoes, whole command", ["Work", "Total", "Time", "Memory"])
    jobs = [
        ("One piece, 200×200", noise(200), 1, "cpsat"),
        ("The same, by the reference", noise(200), 1, "reference"),
        ("One piece, 2000×2000", noise(2000), 1, "cpsat"),
        ("50 pieces, random 200×200", noise(200), 50, "cpsat"),
        ("10 pieces, equal values", EQUAL, 10, "cpsat"),
        ("10 pieces, smooth hill", HILL, 10, "cpsat"),
    ]
    for name, grid, pieces, engine in jobs:
        run, record = solve_file(grid, ["--pieces", pieces, "--engine", engine])
        check(grid, pieces, record)
        table.add(name, record["total"], duration(run.seconds), memory(run.mebibytes))
    return table


def against_the_release(python):
    headings = ["Work", "Time", "Memory", "Release's time", "Release's memory", "Speed-up"]
    table = Table("Tetrominoes beside the release, whole command", headings)
    tilings = ["--cover", "--top", 100, "--pieces", PENTOMINOES]
    for name, grid, options, answers in [
        ("One piece, 200×200", noise(200), [], 1),
        ("Every tiling of 3×20 by the pentominoes", EQUAL[:3, :20], tilings, 8),
    ]:
        ours, record = solve_file(grid, options)
        theirs, expected = solve_file(grid, options, [python, "-m", "cpmodels"])
        assert record["status"] == expected["status"] == "optimal"
        assert (record["total"], len(record["answers"])) == (expected["total"], answers)
        costs = [(duration(run.seconds), memory(run.mebibytes)) for run in (ours, theirs)]
        table.add(name, *costs[0], *costs[1], f"{theirs.seconds / ours.seconds:.1f}×")
    return table


def building():
    table = Table("`build_model`, in process", ["Random grid, 5 pieces", "Placements", "Time"])
    for side in (20, 200):
        model, seconds = timed(partial(tetromino.build_model, tetromino.Puzzle(noise(side), 5)))
        assert len(model.covering(side // 2, side // 2)) == 19 * 4
        table.add(f"{side}×{side}", f"{cpsat.size(model.cp)[0]:,}", duration(seconds))
    return table


def check(grid, pieces, record):
    placed = [(each["piece"], list(map(tuple, each["cells"]))) for each in record["placements"]]
    rows = grid.tolist()
    assert reference.is_answer(rows, placed, reference.Rules([(reference.FIVE, pieces)]))
    assert record["status"] == "optimal"
    assert record["total"] == record["bound"] == reference.total(rows, placed)
    assert pieces > 1 or record["total"] == best_single_piece(grid)


def side_by_side():
    table = Table("Three solvers, in process", ["Random grid", "Pieces", "Total", *WAYS])
    for side, pieces in [(6, 3), (20, 1), (20, 5), (50, 5), (100, 1)]:
        puzzle = tetromino.Puzzle(noise(side), pieces)
        best, *others = results = [solved(puzzle, **way) for way in WAYS.values()]
        assert best.status == "optimal"
        for other in others:
            assert other.total is None or other.total <= best.total <= other.bound
        table.add(f"{side}×{side}", pieces, best.total, *map(outcome, results))
    return table


def harder():
    table = Table("Harder grids, in process", ["Work", "Total", "Bound", "Time"])
    puzzles = {
        "500 pieces, random 200×200": tetromino.Puzzle(noise(200), 500),
        "50 pieces, smooth hill": tetromino.Puzzle(HILL, 50),
        "Two of each kind, smooth hill": tetromino.Puzzle(HILL, dict.fromkeys("IOTSL", 2)),
        "10 pieces, ridge": tetromino.Puzzle(-abs(ROWS - COLUMNS), 10),
        "10 pieces, chessboard": tetromino.Puzzle((ROWS + COLUMNS) % 2, 10),
        "Any number, mixed signs, 20×20": tetromino.Puzzle(noise(20, -100, 100), at_most=True),
        "Any number, mixed signs, 50×50": tetromino.Puzzle(noise(50, -100, 100), at_most=True),
        "Tile 16×16 with T": tetromino.Puzzle(EQUAL[:16, :16], "T:any", cover=True),
    }
    for name, puzzle in puzzles.items():
        result = solved(puzzle)  # `solve` has the reference check every answer
        assert result.total <= result.bound
        table.add(name, result.total, result.bound, outcome(result))
    return table


def solved(puzzle, **way):
    return tetromino.solve(puzzle, time_limit=TIME_LIMIT, **way)


def outcome(result):
    proved = result.status == "optimal"
    return duration(result.seconds) if proved else f"{result.status} after {TIME_LIMIT} s"


def tables() -> list[Table]:
    tetromino.build_model(tetromino.example()).solve()  # so that no row pays for loading OR-Tools
    beside = [against_the_release(OPTIONS["release"])] if OPTIONS.get("release") else []
    return [commands(), *beside, building(), side_by_side(), harder()]


if __name__ == "__main__":
    print(*tables(), sep="\n")
