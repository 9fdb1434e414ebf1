"""What each stage of the nonogram solver is worth, and the baseline that has none of them."""

from dataclasses import replace
from functools import partial

from benchmarks.families import random_grids, sparse_drawings
from benchmarks.report import CORPUS, Table, duration, timed
from cpmodels import nonogram
from cpmodels.budget import Budget
from cpmodels.nonogram.engine import Method
from cpmodels.nonogram.solving import solve_within
from cpmodels.process import running_as

SECONDS_EACH = 2


def baseline(puzzle, wanted):
    model = nonogram.build_model(puzzle, "automaton")
    return model.solve(max_solutions=wanted, time_limit=SECONDS_EACH, parameters={})


def in_a_batch(*arguments, **options):
    def solve(puzzle, wanted):
        with running_as("batch"):
            return solve_within(puzzle, Budget(SECONDS_EACH), wanted, Method(*arguments, **options))

    return solve


def tables():
    solvers = {
        "Every stage": in_a_batch(),
        "No probing": in_a_batch(without={"probing"}),
        "No swaps": in_a_batch(without={"swaps"}),
        "No belief propagation": in_a_batch(without={"messages"}),
        "No presolve, runs": in_a_batch(presolve=False),
        "No presolve, automata": in_a_batch("automaton", presolve=False),
        "Automata, default parameters": baseline,
    }
    survey = [nonogram.read(path) for path in sorted(CORPUS.glob("survey/webpbn-0*.non"))]
    samples = {
        "ICGA 2020, every 50th": (nonogram.read_all(CORPUS / "tournament/icga2020.txt")[::50], 1),
        "Survey": (survey, 2),
    }
    yield compare("What each stage is worth", solvers, samples)
    generated = {
        "300 random 25×25, 35% filled": (list(random_grids(300, 25, 0.35, seed=100)), 2),
        "40 sparse drawings": (list(sparse_drawings(40, seed=101)), 2),
    }
    yield compare("Probing and swaps", dict(list(solvers.items())[:3]), generated)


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
