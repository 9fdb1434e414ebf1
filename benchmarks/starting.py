"""Whole commands on puzzles so small that starting up is most of the time."""

import sys

from benchmarks.report import (
    OPTIONS,
    ROOT,
    Table,
    beside,
    beside_release,
    duration,
    release_heading,
    run_command,
)

EXAMPLES = ROOT / "cpmodels/nonogram/examples"
REPEATS = 11

# The least that any command could take, and the least for one that calls CP-SAT.
LIBRARIES = "import charset_normalizer, click"
SOLVER = "sys.setdlopenflags(os.RTLD_LAZY); import ortools.sat.python.cp_model_helper"
FLOORS = {"Python, click and the decoder": LIBRARIES, "With OR-Tools": f"{LIBRARIES}; {SOLVER}"}


def tables():
    pbnsolve = ["pbnsolve -u"] if "pbnsolve" in OPTIONS else []
    table = Table("`solve` from a file", ["Puzzle", "Command", *release_heading(), *pbnsolve])
    for name in ("lighthouse", "hard", "cat"):
        path = EXAMPLES / f"{name}.non"
        solve = ["-m", "cpmodels", "nonogram", "solve", path]
        beside_release(solve)  # caches the bytecode
        ours, *others = beside_release(solve, REPEATS)
        others += [run_command([OPTIONS["pbnsolve"], "-u", path], REPEATS)] if pbnsolve else []
        assert all("unique" in run.output.lower() for run in (ours, *others)), name
        rivals = beside(ours.seconds, *(run.seconds for run in others))
        table.add(f"`example:{name}`", duration(ours.seconds), *rivals)
    yield table

    table = Table("Importing the libraries alone", ["Libraries", "Time"])
    for name, imports in FLOORS.items():
        script = f"import gc, os, sys; gc.disable(); {imports}; os._exit(0)"
        run = run_command([sys.executable, "-c", script], REPEATS)
        assert run.code == 0
        table.add(name, duration(run.seconds))
    yield table
