"""What each stage of the nonogram solver is worth, and the baseline that has none of them."""

from benchmarks.families import random_grids, sparse_drawings
from benchmarks.report import CORPUS, Table, duration, timed
from cpmodels import nonogram
from cpmodels.budget import Budget
from cpmodels.nonogram.pipeline import PRESOLVE
from cpmodels.nonogram.solving import solve_within

SECONDS_EACH = 3


def baseline(puzzle, wanted):
    model = nonogram.build_model(puzzle, "automaton")
    return model.solve(max_solutions=wanted, time_limit=SECONDS_EACH, parameters={})


def with_stages(stages, model="runs"):
    return lambda puzzle, wanted: solve_within(puzzle, Budget(SECONDS_EACH), wanted, model, stages)


def tables():
    tournament = nonogram.read_all(CORPUS / "tournament/taai2014.txt")
    survey = [nonogram.read(path) for path in sorted(CORPUS.glob("survey/webpbn-0*.non"))]
    grids, drawings = list(random_grids(300, seed=100)), list(sparse_drawings(10, seed=100))
    slow = {
        "Every stage": with_stages(PRESOLVE),
        "No message passing": with_stages(PRESOLVE - {"messages"}),
        "No presolve, runs": with_stages(set()),
        "No presolve, automata": with_stages(set(), "automaton"),
        "Baseline: automata, default parameters": baseline,
    }
    quick = {"Every stage": with_stages(PRESOLVE)} | {
        f"No {stage}": with_stages(PRESOLVE - {stage}) for stage in ("probing", "swaps", "steering")
    }
    samples = {
        "TAAI 2014, every 25th": (tournament[::25], 1),
        "Survey": (survey, 2),
        "15 random 30×30": (grids[:15], 2),
        "3 drawings": (drawings[:3], 2),
    }
    sets = {
        "TAAI 2014": (tournament, 1),
        "Survey": (survey, 2),
        "300 random 30×30": (grids, 2),
        "100 random 25×25, 35% filled": (list(random_grids(100, 25, 0.35, seed=100)), 2),
        "10 drawings": (drawings, 2),
    }
    return [
        compare("Against the baseline", slow, samples),
        compare("The other stages", quick, sets),
    ]


def compare(title, solvers, workloads):
    """Total times, each as a ratio to the first solver's. All the verdicts must agree."""
    table, first = Table(title, ["", *workloads]), {}
    for label, solver in solvers.items():
        cells = []
        for name, (puzzles, wanted) in workloads.items():
            counts, seconds = timed(lambda: [found(solver, p, wanted) for p in puzzles])  # noqa: B023
            known, quickest = first.setdefault(name, (counts, seconds))
            assert all(a == b or None in (a, b) for a, b in zip(counts, known, strict=True))
            late = f", {counts.count(None)} timed out" if None in counts else ""
            cells.append(f"{duration(seconds)} ({seconds / quickest:,.1f}×{late})")
        table.add(label, *cells)
    return table


def found(solver, puzzle, wanted):
    """How many solutions there are, up to `wanted`, or None if time ran out."""
    result = solver(puzzle, wanted)
    return None if result.reason else len(result.solutions)
