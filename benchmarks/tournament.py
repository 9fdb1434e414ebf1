"""TAAI 2014 beside LalaFrogKK, which takes a quarter of an hour. So both are given in CPU time."""

import statistics
import tempfile
from pathlib import Path

from benchmarks.report import CORPUS, OPTIONS, Table, duration, memory, ratio, run_command
from benchmarks.sets import check
from cpmodels import nonogram
from cpmodels_reference.nonogram import is_solution


def tables():
    if "lalafrog" not in OPTIONS:
        return []
    puzzles = nonogram.read_all(path := CORPUS / "tournament/taai2014.txt")
    with tempfile.TemporaryDirectory() as folder:
        theirs = lalafrog(path, puzzles, Path(folder))
    [(run, records), *_] = check(path, puzzles, "--first", "--jobs", 1, repeats=3)
    runs = {"cpmodels": (run, [record["seconds"] for record in records]), "LalaFrogKK": theirs}
    headings = ["Solver", "CPU time", "Ratio", "Median puzzle", "Slowest", "Memory"]
    table = Table("TAAI 2014, whole command", headings)
    for solver, (own, times) in runs.items():
        total = duration(own.cpu_seconds), ratio(own.cpu_seconds / run.cpu_seconds)
        spread = map(duration, (statistics.median(times), max(times)))
        table.add(solver, *total, *spread, memory(own.mebibytes))
    if "plot" in OPTIONS:
        plot({solver: times for solver, (_, times) in runs.items()}, OPTIONS["plot"])
    return [table]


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
