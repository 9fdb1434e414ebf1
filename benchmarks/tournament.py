"""TAAI 2014 beside LalaFrogKK, which takes a quarter of an hour. So both are given in CPU time."""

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
    [(ours, _), *_] = check(path, puzzles, "--first", "--jobs", 1, repeats=3)
    table = Table("TAAI 2014, whole command", ["Solver", "CPU time", "Ratio", "Memory"])
    for solver, run in (("cpmodels", ours), ("LalaFrogKK", theirs)):
        times = ratio(run.cpu_seconds / ours.cpu_seconds)
        table.add(solver, duration(run.cpu_seconds), times, memory(run.mebibytes))
    return [table]


def lalafrog(path, puzzles, folder):
    """It reads input.txt and writes solution.txt, in its working folder."""
    (folder / "input.txt").write_text(path.read_text())
    run = run_command([OPTIONS["lalafrog"]], cwd=folder)
    answers = (folder / "solution.txt").read_text().split("$")[1:]
    for puzzle, answer in zip(puzzles, answers, strict=True):
        cells = [list(map(int, row.split())) for row in answer.strip().splitlines()[1:]]
        assert is_solution(puzzle.rows, puzzle.columns, cells)
    return run
