"""One nonogram at a time, with its uniqueness decided."""

import json
import tempfile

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
PBNSOLVE_SECONDS = 5

# A name, its file, and its verdict.
COMMANDS = [
    ("webpbn 529, 45×45", CORPUS / "survey/webpbn-00529.non", "unique"),
    ("webpbn 27, 27×23", CORPUS / "survey/webpbn-00027.non", "unique"),
    ("webpbn 436, 40×35", CORPUS / "survey/webpbn-00436.non", "unique"),
    ("webpbn 803, 50×45", CORPUS / "survey/webpbn-00803.non", "unique"),
    ("Forever, 25×25", FOREVER, "unique"),
    ("Knotty, 40×40", KNOTTY, "multiple"),
    ("Faase, 80×95", FAASE, "multiple"),
]


def tables():
    return (table() for table in (commands, first_runs))


def commands():
    pbnsolve = ["pbnsolve -u"] if "pbnsolve" in OPTIONS else []
    headings = ["Puzzle", "Decided by", "Command", "Memory", *release_heading(), *pbnsolve]
    table = Table("Whole commands", headings)
    beside_release([*SOLVE, KNOTTY])  # caches the kernels
    for name, path, status in COMMANDS:
        ours, *others = beside_release([*SOLVE, path], repeats=3)
        record = json.loads(ours.output)
        assert all(json.loads(run.output)["status"] == status for run in (ours, *others))
        peers = beside(ours.seconds, *(run.seconds for run in others))
        peers += [by_pbnsolve(path, status, ours.seconds)] if pbnsolve else []
        cost = duration(ours.seconds), memory(ours.mebibytes)
        table.add(name, record["decided_by"], *cost, *peers)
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
