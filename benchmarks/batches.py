"""How the time and memory of `cpmodels nonogram check` grow with the batch."""

import json
import random
import tempfile
from pathlib import Path

from benchmarks.report import CPMODELS, Table, duration, memory, run_command
from cpmodels import nonogram
from cpmodels_reference.nonogram import is_solution

SIZES = (100, 1_000, 10_000)
SIDE = 20
DENSITY = 0.75  # line logic finishes most of these, as it does most published puzzles
FILES_A_FOLDER = 100


def tables() -> list[Table]:
    table = Table(
        f"Batches of random {SIDE}×{SIDE} puzzles at density {DENSITY}, a file each, with -o",
        ["Puzzles", "Jobs", "Whole command", "A puzzle", "Largest process", "Resuming when done"],
    )
    with tempfile.TemporaryDirectory() as scratch:
        puzzles, folders = _write_puzzles(Path(scratch))
        results = Path(scratch, "results.jsonl")
        check = [*CPMODELS, "nonogram", "check", "-o", results]
        run_command([*check, *folders[:10]])  # compiles the kernels, if they are not cached
        for size in SIZES:
            for jobs in (1, 2):
                results.unlink()
                command = [*check, *folders[: size // FILES_A_FOLDER], "--jobs", jobs]
                run, resumed = run_command(command), run_command([*command, "--resume"])
                _verify(results, puzzles[:size])
                times = duration(run.seconds), duration(run.seconds / size)
                again = f"{duration(resumed.seconds)}, {memory(resumed.mebibytes)}"
                table.add(f"{size:,}", jobs, *times, memory(run.mebibytes), again)
    return [table]


def _write_puzzles(scratch):
    chance, puzzles = random.Random(0), []
    folders = [scratch / f"{number:03}" for number in range(max(SIZES) // FILES_A_FOLDER)]
    for folder in folders:
        folder.mkdir()
        for number in range(FILES_A_FOLDER):
            picture = [[chance.random() < DENSITY for _ in range(SIDE)] for _ in range(SIDE)]
            puzzles.append(nonogram.Puzzle.from_picture(picture))
            nonogram.write(puzzles[-1], folder / f"{number:03}.non")
    return puzzles, folders


def _verify(results, puzzles):
    for line, puzzle in zip(results.read_text().splitlines(), puzzles, strict=True):
        record = json.loads(line)
        if record["status"] == "unique":
            assert record["solutions"] == [puzzle.goal.to_strings()], record
            continue
        first, second = record["solutions"]
        assert first != second, record
        for rows in (first, second):
            cells = [[int(char == "#") for char in row] for row in rows]
            assert is_solution(puzzle.rows, puzzle.columns, cells, None), record
