"""`cpmodels nonogram check` on folders: its jobs, its time limit, resuming and proving."""

import json
import os
import random
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.report import (
    CORPUS,
    OPTIONS,
    Table,
    beside,
    duration,
    median_run,
    memory,
    ratio,
    release_heading,
    run_command,
    timed,
)
from cpmodels import nonogram
from cpmodels.nonogram.findings import solves
from cpmodels.nonogram.picture import as_picture

SIDE = 20
DENSITY = 0.75  # line logic finishes most of these, as it does most published puzzles
DIFFERENT, FILES = 1_000, 10_000
COPIES = int(os.environ.get("CPMODELS_COPIES", "40"))  # of each published puzzle
AMBIGUOUS = ("faase", "knotty")  # made to be hard for solvers, and not for people
PROVING_SECONDS = 10


def tables():
    with tempfile.TemporaryDirectory() as scratch:
        scratch = Path(scratch)
        files, puzzles = _easy_files(scratch / "easy")
        return [
            default_jobs(scratch, files, puzzles),
            time_limit(scratch, files, puzzles),
            resuming(scratch, scratch / "easy"),
            *published(scratch),
        ]


def check(scratch, *arguments, python=sys.executable):
    """One run, away from the sources, so that a release loads its own code."""
    environment = os.environ if python == sys.executable else os.environ | {"PYTHONPATH": ""}
    command = [python, "-m", "cpmodels", "nonogram", "check", *arguments]
    run = run_command(command, cwd=scratch, env=environment)
    assert run.code != 2, run  # no file is unreadable
    return run


def in_turn(scratch, files, *variants):
    """The median run of each variant's options."""
    rounds = [[check(scratch, *files, "--json", *each) for each in variants] for _ in range(3)]
    return [median_run(own) for own in zip(*rounds, strict=True)]


def default_jobs(scratch, files, puzzles):
    table = Table(
        f"Random {SIDE}×{SIDE} puzzles at density {DENSITY}, a file each",
        ["Files", "One job", "Default jobs"],
    )
    for size in (100, DIFFERENT):
        one, default = in_turn(scratch, files[:size], ["--jobs", 1], [])
        for run in (one, default):
            _verify(run.output, puzzles[:size])
        table.add(f"{size:,}", duration(one.seconds), *beside(one.seconds, default.seconds))
    return table


def time_limit(scratch, files, puzzles):
    pairs = zip(files[:100], puzzles, strict=False)
    easy = [file for file, puzzle in pairs if nonogram.solve(puzzle).decided_by == "lines"]
    table = Table(f"{len(easy)} of them that line logic finishes", ["", "Command", "Memory"])
    runs = in_turn(scratch, easy, [], ["--time-limit", 10])
    for name, run in zip(("No limit", "--time-limit 10"), runs, strict=True):
        table.add(name, duration(run.seconds), memory(run.mebibytes))
    return table


def resuming(scratch, folder):
    table = Table(
        f"{FILES:,} such files, with -o and the default jobs", ["", "Command", *release_heading()]
    )
    first, again = [], []
    for number, python in enumerate(_pythons()):
        run = partial(check, scratch, folder, "-o", f"{number}.jsonl", "--resume", python=python)
        first.append(run().seconds)
        again.append(min(run().seconds for _ in range(2)))
    table.add("Checking", duration(first[0]), *beside(*first))
    table.add("Resuming when done", duration(again[0]), *beside(*again))
    return table


def published(scratch):
    paths = [*CORPUS.glob("published/*.non"), *CORPUS.glob("survey/*.non")]
    paths = sorted(path for path in paths if path.stem not in AMBIGUOUS)
    halves = [scratch / "published" / half for half in "ab"]
    for half in halves:
        half.mkdir(parents=True)
        for number, path in enumerate(paths * (COPIES // 2)):
            shutil.copyfile(path, half / f"{number:06}.non")

    one, *release = (check(scratch, *halves, "--jobs", 1, python=each) for each in _pythons())
    two = check(scratch, *halves, "--jobs", 2)
    assert one.code == two.code == 0
    with ThreadPoolExecutor(2) as pool:
        _, apart = timed(lambda: list(pool.map(lambda h: check(scratch, h, "--jobs", 1), halves)))
    speed = Table(
        f"{len(paths)} published puzzles, hard ones included, as {len(paths) * COPIES:,} files",
        ["One job", *release_heading(), "Two jobs", "Two commands, on a half each"],
    )
    speed.add(
        duration(one.seconds),
        *beside(one.seconds, *(run.seconds for run in release)),
        *(f"{duration(s)} ({ratio(one.seconds / s)} as fast)" for s in (two.seconds, apart)),
    )

    run = check(scratch, *paths, "--prove", "--grade", "--json", "--time-limit", PROVING_SECONDS)
    proved = sum(json.loads(line)["proved"] for line in run.output.splitlines())
    proofs = Table(
        f"The same, once each, with --prove --grade --time-limit {PROVING_SECONDS}",
        ["Command", "Proved"],
    )
    proofs.add(duration(run.seconds), f"{proved} of {len(paths)}")
    return speed, proofs


def _pythons():
    return [sys.executable, *([OPTIONS["release"]] if "release" in OPTIONS else [])]


def _easy_files(folder):
    """The first files are all different, and the rest are copies of those."""
    chance, puzzles = random.Random(0), []
    folder.mkdir()
    files = [folder / f"{number:05}.non" for number in range(FILES)]
    for file in files[:DIFFERENT]:
        picture = [[chance.random() < DENSITY for _ in range(SIDE)] for _ in range(SIDE)]
        puzzles.append(nonogram.Puzzle.from_picture(picture))
        nonogram.write(puzzles[-1], file)
    for number in range(DIFFERENT, FILES):
        shutil.copyfile(files[number % DIFFERENT], files[number])
    return files, puzzles


def _verify(output, puzzles):
    for line, puzzle in zip(output.splitlines(), puzzles, strict=True):
        record = json.loads(line)
        pictures = {as_picture(rows, puzzle.palette) for rows in record["solutions"]}
        assert len(pictures) == {"unique": 1, "multiple": 2}[record["status"]], record
        assert all(solves(puzzle, picture) for picture in pictures), record
