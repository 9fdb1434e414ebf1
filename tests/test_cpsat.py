"""The behaviours of CP-SAT that we rely on, so that a new release cannot change them unnoticed."""

import signal
import threading

import pytest
from ortools.sat.python import cp_model

from cpmodels import InputError, cpsat
from cpmodels.budget import Budget
from cpmodels.nonogram.models.clauses import Clauses


def matching(pigeons, holes):
    """Each pigeon in a hole of its own, as clauses: hopeless for a SAT search if it cannot be."""
    clauses = Clauses()
    sits = [[clauses.new_bool_var("") for _ in range(holes)] for _ in range(pigeons)]
    for pigeon, choices in enumerate(sits):
        clauses.add_exactly_one(choices)
        for other in sits[:pigeon]:
            for ours, theirs in zip(choices, other, strict=True):
                clauses.add_bool_or([~ours, ~theirs])
    return clauses.to_model(Budget())


@pytest.mark.parametrize("workers", [1, 8])
def test_enumeration_loses_nothing_whatever_the_workers(workers):
    found = []
    is_complete = cpsat.enumerate_solutions(
        matching(5, 5), Budget(workers=workers), lambda v: not found.append(tuple(v)), cpsat.LEAN
    )
    assert is_complete
    assert len(found) == len(set(found)) == 120


def test_an_enumeration_cut_short_is_not_complete():
    assert not cpsat.enumerate_solutions(matching(5, 5), Budget(), lambda _: False, cpsat.LEAN)
    assert not cpsat.enumerate_solutions(matching(15, 15), Budget(0.3), lambda _: True, cpsat.LEAN)
    limited = {**cpsat.LEAN, "max_deterministic_time": 0.001}
    assert not cpsat.enumerate_solutions(matching(15, 15), Budget(), lambda _: True, limited)
    assert not cpsat.enumerate_solutions(matching(16, 15), Budget(), lambda _: True, limited)


def test_infeasible_has_no_values():
    assert cpsat.run(matching(3, 2), Budget()).status == "infeasible"
    assert cpsat.run(matching(3, 2), Budget()).values == ()


def test_an_empty_clause_is_false():
    clauses = Clauses()
    clauses.add_bool_or([])
    assert cpsat.run(clauses.to_model(Budget()), Budget(), cpsat.LEAN).status == "infeasible"


def test_an_invalid_model_raises():
    model = cp_model.CpModel()
    model.new_int_var(1, 0, "empty")
    with pytest.raises(InputError, match="refused"):
        cpsat.run(model, Budget())


def test_the_optimum_is_exact_above_two_to_the_53():
    model = cp_model.CpModel()
    choices = [model.new_bool_var("") for _ in range(4)]
    model.add_exactly_one(choices)
    model.maximize(
        sum((2**58 + n) * choice for n, choice in zip([1, 3, 0, 2], choices, strict=True))
    )
    assert cpsat.run(model, Budget()).values == [0, 1, 0, 0]


def test_a_core_holds_literal_indices():
    model = cp_model.CpModel()
    _, x, y = (model.new_bool_var("") for _ in range(3))
    model.add_implication(x, y)
    model.add_assumptions([~y, x])
    assert sorted(cpsat.run(model, Budget(), cpsat.LEAN).core) == [~2, 1]


def test_cancelling_stops_the_solver_and_proves_nothing():
    budget = Budget()
    threading.Timer(0.2, budget.cancel).start()
    assert cpsat.run(matching(16, 15), budget, cpsat.LEAN).status == "unknown"


def test_ctrl_c_still_raises_after_a_solve():
    cpsat.run(matching(2, 2), Budget())
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        cpsat.run(matching(2, 2), Budget())
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
    finally:
        signal.signal(signal.SIGINT, previous)
