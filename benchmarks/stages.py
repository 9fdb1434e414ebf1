"""What each stage of the nonogram solver is worth, and the baseline that has none of them."""

from dataclasses import replace
from functools import partial

from benchmarks.families import random_grids, sparse_drawings
from benchmarks.report import CORPUS, Table, duration, timed
from cpmodels import nonogram
from cpmodels.budget import Budget
from cpmodels.nonogram.pipeline import PRESOLVE, Plan
from cpmodels.nonogram.solving import solve_within

SECONDS_EACH = 2


def baseline(puzzle, wanted):
    model = nonogram.build_model(puzzle, "automaton")
    return model.solve(max_solutions=wanted, time_limit=SECONDS_EACH, parameters={})


def with_stages(stages, model="runs"):
    plan = Plan(model, stages, head_start=0)
    return lambda puzzle, wanted: solve_within(puzzle, Budget(SECONDS_EACH), wanted, plan)


def tables():
    solvers = {
        "Every stage": with_stages(PRESOLVE),
        "No belief propagation": with_stages(PRESOLVE - {"messages"}),
        "No presolve, runs": with_stages(set()),
        "No presolve, automata": with_stages(set(), "automaton"),
        "Automata, default parameters": baseline,
    }
    survey = [nonogram.read(path) for path in sorted(CORPUS.glob("survey/webpbn-0*.non"))]
    samples = {
        "TAAI 2014, every 50th": (nonogram.read_all(CORPUS / "tournament/taai2014.txt")[::50], 1),
        "Survey": (survey, 2),
        "15 random 30×30": (list(random_grids(15, seed=100)), 2),
        "3 drawings": (list(sparse_drawings(3, seed=100)), 2),
    }
    return [compare("What each stage is worth", solvers, samples), lesser_stages(survey)]


def lesser_stages(survey):
    solvers = {"Every stage": with_stages(PRESOLVE)}
    solvers |= {f"No {stage}": with_stages(PRESOLVE - {stage}) for stage in ("probing", "swaps")}
    sets = {
        "Survey": (survey, 2),
        "200 random 30×30": (list(random_grids(200, seed=100)), 2),
        "200 random 25×25, 35% filled": (list(random_grids(200, 25, 0.35, seed=100)), 2),
    }
    return compare("Probing and swaps", solvers, sets)


def compare(title, solvers, workloads):
    table = Table(title, ["", *workloads])
    columns = [race(solvers.values(), *workload) for workload in workloads.values()]
    for row in zip(solvers, *columns, strict=True):
        table.add(*row)
    return table


def race(solvers, puzzles, wanted):
    """Each solver's total time, with its ratio to the first's. All the verdicts must agree."""
    runs = []
    for puzzle in puzzles:  # the solvers take turns, so that a machine's drift hits all alike
        runs.append([timed(partial(found, solver, puzzle, wanted)) for solver in solvers])
        assert len({count for count, _ in runs[-1]} - {None}) <= 1
    first = sum(run[0][1] for run in runs)
    for own in zip(*runs, strict=True):
        counts, times = zip(*own, strict=True)
        late = f", {counts.count(None)} timed out" if None in counts else ""
        yield f"{duration(sum(times))} ({sum(times) / first:,.1f}×{late})"


def found(solver, puzzle, wanted):
    """How many solutions there are, up to `wanted`, or None if time ran out."""
    result = solver(replace(puzzle), wanted)  # a copy, so that nothing is remembered
    return None if result.reason else len(result.solutions)
