"""Whole sets of nonograms through `cpmodels nonogram check`, start-up and reading included."""

import json
import shutil
import tempfile
from pathlib import Path
from statistics import mean

from benchmarks.families import random_grids, sparse_drawings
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
DRAWING_SECONDS = 5
PUBLISHED_COPIES = 100  # of the few there are, so that start-up does not swamp the measurement


def tables():
    with tempfile.TemporaryDirectory() as folder:
        return [tournaments(), other_sets(Path(folder))]


def check(path, puzzles, *options, repeats=1):
    """Our run and its records, then any release's. Their pictures are checked again here."""
    command = ["-m", "cpmodels", "nonogram", "check", path, "--json", *options]
    checked = []
    for run in beside_release(command, repeats):
        records = [json.loads(line) for line in run.output.splitlines()]
        for puzzle, record in zip(puzzles, records, strict=True):
            for picture in record["solutions"]:
                cells = [[".#".index(char) for char in row] for row in picture]
                assert is_solution(puzzle.rows, puzzle.columns, cells)
        checked.append((run, records))
    return checked


def tournaments():
    headings = ["Set", "Jobs", "Command", "Slowest puzzle", "Memory", *release_heading()]
    table = Table("Tournament sets, one solution each, mean of three seeds", headings)
    for name, file, jobs in (
        ("TAAI 2014", "taai2014.txt", 1),
        ("ICGA 2020", "icga2020.txt", 1),
        ("ICGA 2020", "icga2020.txt", 2),
    ):
        puzzles = nonogram.read_all(path := CORPUS / "tournament" / file)
        seeds = [check(path, puzzles, "--first", "--jobs", jobs, "--seed", seed) for seed in SEEDS]
        ours, *others = (mean(run.seconds for run, _ in own) for own in zip(*seeds, strict=True))
        records = [record for (_, own), *_ in seeds for record in own]
        assert all(record["solutions"] for record in records)
        slowest, peak = max(r["seconds"] for r in records), max(s[0][0].mebibytes for s in seeds)
        table.add(name, jobs, *map(duration, (ours, slowest)), memory(peak), *beside(ours, *others))
    return table


def other_sets(folder):
    headings = ["Set", "Command", "Each", "Undecided", "Memory", *release_heading()]
    table = Table("Other sets, with uniqueness, on one job", headings)

    def add(name, path, puzzles, *options, repeats=1):
        (run, records), *others = check(path, puzzles, "--jobs", 1, *options, repeats=repeats)
        undecided = sum(record["status"] not in ("unique", "multiple") for record in records)
        times = map(duration, (run.seconds, run.seconds / len(puzzles)))
        release = beside(run.seconds, *(other.seconds for other, _ in others))
        table.add(name, *times, undecided, memory(run.mebibytes), *release)

    paths = sorted(CORPUS.glob("published/*.non"))
    published = list(map(nonogram.read, paths))
    for copies in (1, PUBLISHED_COPIES):
        (copied := folder / str(copies)).mkdir()
        for number, path in enumerate(paths * copies):
            shutil.copyfile(path, copied / f"{number:06}.non")
        name = f"{len(paths)} published" + f", as {len(paths) * copies:,} files" * (copies > 1)
        add(name, copied, published * copies, repeats=3)
    for name, puzzles in (
        ("1000 random 30×30, half filled", random_grids(1000, seed=100)),
        ("25 sparse drawings, 40×40 to 100×60", sparse_drawings(25, seed=100)),
    ):
        nonogram.write(puzzles := list(puzzles), folder / "set.nonpack")
        add(name, folder / "set.nonpack", puzzles, "--time-limit", DRAWING_SECONDS)
    return table
