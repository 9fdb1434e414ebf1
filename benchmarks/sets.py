"""Whole sets of nonograms through `cpmodels nonogram check`, start-up and reading included."""

import json
import tempfile
from pathlib import Path
from statistics import mean

from benchmarks.families import (
    grids_with_unknown_lengths,
    random_grids,
    sparse_colour_grids,
    sparse_drawings,
)
from benchmarks.report import (
    CORPUS,
    Table,
    beside,
    beside_release,
    duration,
    memory,
    release_heading,
)
from cpmodels import nonogram
from cpmodels_reference.nonogram import is_solution

SEEDS = range(3)


def tables():
    with tempfile.TemporaryDirectory() as folder:
        yield tournaments()
        yield other_sets(Path(folder))


def check(path, puzzles, *options, repeats=1):
    """Our run and its records, then any release's. Their pictures are checked again here."""
    command = ["-m", "cpmodels", "nonogram", "check", path, "--json", *options]
    checked = []
    for run in beside_release(command, repeats):
        records = [json.loads(line) for line in run.output.splitlines()]
        for puzzle, record in zip(puzzles, records, strict=True):
            for picture in record["solutions"]:
                chars = [colour.char for colour in puzzle.palette]
                cells = [[chars.index(char) for char in row] for row in picture]
                assert is_solution(puzzle.rows, puzzle.columns, cells)
        checked.append((run, records))
    return checked


def tournaments():
    headings = ["Set", "Command", "Slowest puzzle", "Memory", *release_heading()]
    table = Table("Tournament sets, one solution each, on one job; mean of three seeds", headings)
    for name, file in (("TAAI 2014", "taai2014.txt"), ("ICGA 2020", "icga2020.txt")):
        puzzles = nonogram.read_all(path := CORPUS / "tournament" / file)
        seeds = [check(path, puzzles, "--first", "--jobs", 1, "--seed", seed) for seed in SEEDS]
        ours, *others = (mean(run.seconds for run, _ in own) for own in zip(*seeds, strict=True))
        records = [record for (_, own), *_ in seeds for record in own]
        assert all(record["solutions"] for record in records)
        slowest, peak = max(r["seconds"] for r in records), max(s[0][0].mebibytes for s in seeds)
        table.add(name, *map(duration, (ours, slowest)), memory(peak), *beside(ours, *others))
    return table


def other_sets(folder):
    headings = ["Set", "Time limit", "Command", "Slowest puzzle", "Undecided", *release_heading()]
    table = Table("Generated sets, with uniqueness, on one job", headings)
    for name, puzzles, limit in (  # none of these seeds was used for tuning
        ("1000 random 30×30, half filled", random_grids(1000, seed=100), 5),
        ("24 sparse 30×30 in 2 to 4 colours", sparse_colour_grids(24, seed=100), 10),
        (
            "50 sparse 30×30, a fifth of the lengths unknown",
            grids_with_unknown_lengths(50, 100),
            10,
        ),
        ("50 sparse drawings, 40×40 to 100×60", sparse_drawings(50, seed=100), 5),
    ):
        nonogram.write(puzzles := list(puzzles), path := folder / "set.json")
        (run, records), *others = check(path, puzzles, "--jobs", 1, "--time-limit", limit)
        times = map(duration, (run.seconds, max(record["seconds"] for record in records)))
        release = [
            f"{beside(run.seconds, other.seconds)[0]}, {undecided(theirs)} undecided"
            for other, theirs in others
        ]
        table.add(name, f"{limit} s", *times, undecided(records), *release)
    return table


def undecided(records):
    return sum(record["status"] not in ("unique", "multiple") for record in records)
