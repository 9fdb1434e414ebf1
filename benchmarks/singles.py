"""One nonogram at a time, with its uniqueness decided."""

import json
import os
import tempfile

from benchmarks.report import CORPUS, CPMODELS, OPTIONS, Table, duration, memory, run_command, timed
from cpmodels import nonogram

SEEDS = range(5)

# A name, where it is, and its verdict.
NAMED = [
    ("Line-solvable 25×20", "example:lighthouse", "unique"),
    ("Hard 25×20", "example:hard", "unique"),
    ("Colour, webpbn 47", "survey/webpbn-color-00047.non", "unique"),
    ("Colour, webpbn 220", "survey/webpbn-color-00220.non", "unique"),
    ("Forever", "survey/webpbn-06574.non", "unique"),
    ("14 dominoes", "minizinc/dom_14.dzn", "unique"),
    ("MiniZinc non_med_4, 60×60", "minizinc/non_med_4.dzn", "unique"),
    ("Knotty", "survey/knotty.non", "multiple"),
    ("Faase", "survey/faase.non", "multiple"),
]


def tables():
    return [named_puzzles(), survey(), first_run()]


def solving_time(load, status, **options):
    """Reading and solving, from a fresh `Puzzle` so that nothing is remembered."""
    result, seconds = timed(lambda: nonogram.solve(load(), **options))
    assert result.status == status
    return seconds


def loader(source):
    if source.startswith("example:"):
        return lambda: nonogram.example(source.removeprefix("example:"))
    return lambda: nonogram.read(source)


def named_puzzles():
    headings = ["Puzzle", "In process", "Slowest seed", "2 workers", "Command", "Memory"]
    table = Table("Single puzzles", headings)
    for name, place, status in NAMED:
        source = place if place.startswith("example:") else str(CORPUS / place)
        one, two = (
            sorted(solving_time(loader(source), status, seed=s, workers=workers) for s in SEEDS)
            for workers in (1, 2)
        )
        run = run_command([*CPMODELS, "nonogram", "solve", source, "--json"], repeats=3)
        assert json.loads(run.output)["status"] == status
        times = map(duration, (one[len(one) // 2], one[-1], two[len(two) // 2], run.seconds))
        table.add(name, *times, memory(run.mebibytes))
    return table


def survey():
    pbnsolve = OPTIONS.get("pbnsolve")
    rival = ["pbnsolve -u", "Ratio"] if pbnsolve else []
    table = Table("The webpbn survey", ["Puzzle", "Size", "Decided by", "In process", *rival])
    for path in sorted(CORPUS.glob("survey/webpbn-0*.non")):
        result, ours = timed(lambda path=path: nonogram.solve(nonogram.read(path)), repeats=9)
        assert result.status == "unique"
        assert result.solution.to_strings() == path.with_suffix(".solution").read_text().split()
        size = f"{result.puzzle.width}×{result.puzzle.height}"
        cells = [int(path.stem.split("-")[1]), size, result.decided_by, duration(ours)]
        if pbnsolve:
            run = run_command([pbnsolve, "-u", path], repeats=9)
            assert "UNIQUE" in run.output
            cells += [duration(run.seconds), f"{run.seconds / ours:.1f}×"]
        table.add(*cells)
    return table


def first_run():
    table = Table("The first run, which compiles the kernels", ["Command", "Memory"])
    with tempfile.TemporaryDirectory() as empty:
        command = [*CPMODELS, "nonogram", "solve", "example:hard"]
        run = run_command(command, env=os.environ | {"NUMBA_CACHE_DIR": empty})
    assert run.code == 0
    table.add(duration(run.seconds), memory(run.mebibytes))
    return table
