"""Whole sets of nonograms through `cpmodels nonogram check`, start-up and reading included."""

import json
import shutil
import statistics
import tempfile
from pathlib import Path

from benchmarks.families import random_grids, sparse_drawings
from benchmarks.report import CORPUS, CPMODELS, OPTIONS, Table, duration, memory, run_command
from cpmodels import nonogram
from cpmodels_reference.nonogram import is_solution

DRAWING_SECONDS = 10
PUBLISHED_COPIES = 2000


def tables():
    with tempfile.TemporaryDirectory() as folder:
        return [tournaments(Path(folder)), other_sets(Path(folder))]


def check(path, puzzles, *options, repeats=1):
    """Run the command, and check its pictures again here. Returns the run and its records."""
    run = run_command([*CPMODELS, "nonogram", "check", path, "--json", *options], repeats)
    records = [json.loads(line) for line in run.output.splitlines()]
    for puzzle, record in zip(puzzles, records, strict=True):
        for picture in record["solutions"]:
            cells = [[".#".index(char) for char in row] for row in picture]
            assert is_solution(puzzle.rows, puzzle.columns, cells)
    return run, records


def tournaments(folder):
    headings = ["Set", "Solver", "Command", "Ratio", "Median", "Slowest", "Memory"]
    table, curves = Table("Tournament sets, one solution each", headings), {}
    for name, file in (("TAAI 2014", "taai2014.txt"), ("ICGA 2020", "icga2020.txt")):
        path, runs = CORPUS / "tournament" / file, {}
        puzzles = nonogram.read_all(path)
        for jobs in (1, 2):
            run, records = check(path, puzzles, "--first", "--jobs", jobs, repeats=3)
            assert all(record["solutions"] for record in records)
            runs[f"--jobs {jobs}"] = run, [record["seconds"] for record in records]
        if name == "TAAI 2014":
            curves["cpmodels"] = runs["--jobs 1"][1]
            if "lalafrog" in OPTIONS:
                runs["LalaFrogKK"] = lalafrog(path, puzzles, folder)
                curves["LalaFrogKK"] = runs["LalaFrogKK"][1]
        for solver, (run, times) in runs.items():
            ratio = run.seconds / runs["--jobs 1"][0].seconds
            relative = f"{ratio:.0f}× slower" if ratio > 1 else f"{1 / ratio:.2f}×"
            spread = map(duration, (statistics.median(times), max(times)))
            table.add(name, solver, duration(run.seconds), relative, *spread, memory(run.mebibytes))
    if "plot" in OPTIONS:
        plot(curves, OPTIONS["plot"])
    return table


def lalafrog(path, puzzles, folder):
    """It reads input.txt, and writes solution.txt and a log of times, in its working folder."""
    (folder / "input.txt").write_text(path.read_text())
    run = run_command([OPTIONS["lalafrog"]], cwd=folder)
    answers = (folder / "solution.txt").read_text().split("$")[1:]
    for puzzle, answer in zip(puzzles, answers, strict=True):
        cells = [list(map(int, row.split())) for row in answer.strip().splitlines()[1:]]
        assert is_solution(puzzle.rows, puzzle.columns, cells)
    log = (folder / "log.txt").read_text().splitlines()
    return run, [float(line.split()[1]) for line in log if line.startswith("#")]


def plot(curves, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.subplots()
    for solver, times in curves.items():
        axes.plot(sorted(times), range(1, len(times) + 1), label=solver, linewidth=2)
    axes.set(xscale="log", xlabel="seconds for one puzzle", ylabel="puzzles solved within that")
    axes.set_title("TAAI 2014, one core")
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(path, dpi=110)


def other_sets(folder):
    headings = ["Set", "Command", "Each", "Slowest", "Undecided", "Memory"]
    table = Table("Other sets, with uniqueness, on one core", headings)

    def add(name, path, puzzles, *options):
        run, records = check(path, puzzles, "--jobs", 1, *options)
        undecided = sum(record["status"] not in ("unique", "multiple") for record in records)
        times = run.seconds, run.seconds / len(puzzles), max(r["seconds"] for r in records)
        table.add(name, *map(duration, times), undecided, memory(run.mebibytes))

    small = published_up_to_30(folder / "published")
    name = f"{len(set(small))} published to 30×30, as {len(small):,} files"
    add(name, folder / "published", small)
    for name, puzzles in (
        ("1000 random 30×30, half filled", random_grids(1000, seed=100)),
        ("50 sparse drawings, 40×40 to 100×60", sparse_drawings(50, seed=100)),
    ):
        nonogram.write(puzzles := list(puzzles), folder / "set.nonpack")
        add(name, folder / "set.nonpack", puzzles, "--time-limit", DRAWING_SECONDS)
    return table


def published_up_to_30(folder):
    """Copies of the few there are, so that start-up does not swamp the measurement."""
    read = {path: nonogram.read(path) for path in sorted(CORPUS.glob("published/*.non"))}
    paths = [path for path, puzzle in read.items() if max(puzzle.width, puzzle.height) <= 30]
    folder.mkdir()
    for number, path in enumerate(paths * PUBLISHED_COPIES):
        shutil.copyfile(path, folder / f"{number:06}.non")
    return [read[path] for path in paths] * PUBLISHED_COPIES
