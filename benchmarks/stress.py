"""Large boards: how time and memory grow, and how promptly the solver stops."""

import json
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.families import random_grids
from benchmarks.report import CPMODELS, Table, duration, memory, run_command, timed
from cpmodels import nonogram

PATHS = {
    "Tuned": ({}, []),
    "Tuned, 2 workers": ({"workers": 2}, ["--workers", "2"]),
    "Runs, no presolve": ({"presolve": False}, ["--no-presolve"]),
    "Automata, no presolve": (
        {"presolve": False, "model": "automaton"},
        ["--no-presolve", "--model", "automaton"],
    ),
}
MOMENTS = (0.3, 1.0, 2.0, 4.5)  # which fall in different stages


def tables():
    with tempfile.TemporaryDirectory() as folder:
        return [growth(Path(folder, "large.non")), stopping(Path(folder, "hopeless.non"))]


def growth(path):
    table = Table("The lighthouse, enlarged", ["Size", "In process", "A cell", "Command", "Memory"])
    picture = np.asarray(nonogram.solve(nonogram.example("lighthouse")).solution)
    for scale in (1, 10, 40):
        puzzle = nonogram.Puzzle.from_picture(picture.repeat(scale, 0).repeat(scale, 1))
        nonogram.write(nonogram.Puzzle(puzzle.rows, puzzle.columns), path)
        result, seconds = timed(lambda: nonogram.solve(nonogram.read(path)), repeats=3)
        assert (result.status, result.decided_by) == ("unique", "lines")
        run = run_command([*CPMODELS, "nonogram", "solve", path, "--json"], repeats=3)
        assert json.loads(run.output)["solutions"] == [puzzle.goal.to_strings()]
        each = f"{seconds / (puzzle.width * puzzle.height) * 1e6:.2f} µs"
        size = f"{puzzle.width}×{puzzle.height}"
        table.add(size, duration(seconds), each, duration(run.seconds), memory(run.mebibytes))
    return table


def stopping(path):
    headings = ["Path", "Past the time limit", "After Ctrl-C"]
    table = Table("Stopping on a random 200×200, worst of four moments", headings)
    puzzle = next(random_grids(1, 200, 0.5))
    nonogram.write(puzzle, path)
    for name, (options, flags) in PATHS.items():
        command = [*CPMODELS, "nonogram", "solve", path, *flags]
        delays = [interrupt(command, moment) for moment in MOMENTS]
        overruns = [overrun(puzzle, moment, options) for moment in MOMENTS]
        table.add(name, duration(max(0, *overruns)), duration(max(delays)))
    return table


def overrun(puzzle, limit, options):
    result, seconds = timed(lambda: nonogram.solve(puzzle, time_limit=limit, **options))
    assert result.status != "impossible"
    return seconds - limit


def interrupt(command, moment):
    """The seconds from Ctrl-C to the end of the process."""
    with subprocess.Popen(
        command,
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        time.sleep(moment)
        is_running = process.poll() is None
        process.send_signal(signal.SIGINT)
        code, seconds = timed(process.wait)
    assert code == 130 or not is_running
    return seconds
