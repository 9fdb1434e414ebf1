"""One nonogram at a time, with its uniqueness decided."""

import json
import sys
import tempfile
from statistics import geometric_mean

from benchmarks.report import (
    CORPUS,
    OPTIONS,
    ROOT,
    Table,
    beside,
    beside_release,
    duration,
    memory,
    release_heading,
    run_command,
)

EXAMPLES = ROOT / "cpmodels/nonogram/examples"
HARD, FOREVER = EXAMPLES / "hard.non", CORPUS / "survey/webpbn-06574.non"
KNOTTY, FAASE = CORPUS / "survey/knotty.non", CORPUS / "survey/faase.non"
SOLVE = ["-m", "cpmodels", "nonogram", "solve", "--json"]
PBNSOLVE_SECONDS = 10

# A name, its file, and its verdict.
COMMANDS = [
    ("`example:lighthouse`, 25×20", EXAMPLES / "lighthouse.non", "unique"),
    ("`example:hard`, 25×20", HARD, "unique"),
    ("webpbn 529, 45×45", CORPUS / "survey/webpbn-00529.non", "unique"),
    ("webpbn 27, 27×23", CORPUS / "survey/webpbn-00027.non", "unique"),
    ("webpbn 436, 40×35", CORPUS / "survey/webpbn-00436.non", "unique"),
    ("webpbn 803, 50×45", CORPUS / "survey/webpbn-00803.non", "unique"),
    ("Forever, 25×25", FOREVER, "unique"),
    ("Knotty, 40×40", KNOTTY, "multiple"),
    ("Faase, 80×95", FAASE, "multiple"),
]
CALLS = [
    ("`example:hard`", HARD, "unique", 5),
    ("Colour, webpbn 220", CORPUS / "survey/webpbn-color-00220.non", "unique", 5),
    ("Forever", FOREVER, "unique", 5),
    ("12 dominoes", CORPUS / "minizinc/dom_12.dzn", "unique", 3),
    ("MiniZinc non_med_4", CORPUS / "minizinc/non_med_4.dzn", "unique", 3),
    ("Knotty", KNOTTY, "multiple", 25),
    ("Faase", FAASE, "multiple", 5),
]

# It runs in the release too, so it uses public names only. The first two solves load everything.
TIME_CALLS = f"""
import sys, time
from cpmodels import nonogram

path, status, seeds, workers = sys.argv[1:]
for known in ({str(HARD)!r}, {str(KNOTTY)!r}):
    nonogram.solve(nonogram.read(known))
for seed in range(int(seeds)):
    puzzle, start = nonogram.read(path), time.perf_counter()
    assert nonogram.solve(puzzle, seed=seed, workers=int(workers)).status == status
    print(time.perf_counter() - start)
"""


def tables():
    return (table() for table in (commands, first_runs, calls))


def commands():
    pbnsolve = ["pbnsolve -u"] if "pbnsolve" in OPTIONS else []
    headings = ["Puzzle", "Decided by", "Command", "Memory", *release_heading(), *pbnsolve]
    table = Table("Whole commands", headings)
    beside_release([*SOLVE, KNOTTY])  # caches the kernels
    for name, path, status in COMMANDS:
        ours, *others = beside_release([*SOLVE, path], repeats=1 if path == FAASE else 5)
        record = json.loads(ours.output)
        assert all(json.loads(run.output)["status"] == status for run in (ours, *others))
        rivals = beside(ours.seconds, *(run.seconds for run in others))
        rivals += [by_pbnsolve(path, status, ours.seconds)] if pbnsolve else []
        cost = duration(ours.seconds), memory(ours.mebibytes)
        table.add(name, record["decided_by"], *cost, *rivals)
    return table


def by_pbnsolve(path, status, ours):
    command = [OPTIONS["pbnsolve"], "-u", f"-x{PBNSOLVE_SECONDS}", path]
    if run_command(command).seconds > 0.9 * PBNSOLVE_SECONDS:
        return f"over {PBNSOLVE_SECONDS} s"
    run = run_command(command, repeats=5)
    assert status.upper() in run.output
    return beside(ours, run.seconds)[0]


def first_runs():
    headings = ["Puzzle", "Command", "Memory", *release_heading()]
    table = Table("The first run, with no kernel cached", headings)
    for name, path in (("`example:hard`", HARD), ("Knotty, which compiles them", KNOTTY)):
        with tempfile.TemporaryDirectory() as empty:
            ours, *others = beside_release([*SOLVE, path], NUMBA_CACHE_DIR=empty)
        assert ours.code == 0
        release = beside(ours.seconds, *(run.seconds for run in others))
        table.add(name, duration(ours.seconds), memory(ours.mebibytes), *release)
    return table


def calls():
    headings = ["Puzzle", "Seeds", "Geometric mean", "Slowest", "2 workers", *release_heading()]
    table = Table("In process", headings)
    for name, path, status, seeds in CALLS:
        arguments = ["-c", TIME_CALLS, path, status, seeds]
        runs = [*beside_release([*arguments, 1]), run_command([sys.executable, *arguments, 2])]
        assert all(run.code == 0 for run in runs)
        times = [list(map(float, run.output.split())) for run in runs]
        ours, *others, two = map(geometric_mean, times)
        table.add(name, seeds, *map(duration, (ours, max(times[0]), two)), *beside(ours, *others))
    return table
