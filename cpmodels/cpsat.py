"""Every touch of CP-SAT's solver or of a model's proto: parameters, deadline, Ctrl-C, statuses.

`ortools.sat.python.cp_model` loads pandas, which takes longer than most puzzles do. So this module
calls what `CpSolver` itself calls, `cp_model_helper`, and imports even that only on first use. The
helper is not a documented interface: `tests/test_cpsat.py` pins what we use of it.
"""

from __future__ import annotations

import math
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal, Protocol, cast

from cpmodels.budget import MICROSECOND, POLL_SECONDS, Budget
from cpmodels.errors import InputError

if TYPE_CHECKING:
    from ortools.sat.python.cp_model_helper import CpModelProto, CpSolverResponse, SatParameters

Status = Literal["optimal", "feasible", "infeasible", "unknown"]
Parameters = Mapping[str, object]
"""Fields of CP-SAT's `SatParameters`, by name."""

OnSolution = Callable[[Sequence[int]], bool]
"""Takes the value of every variable, by index, and says whether to go on."""

LEAN: Parameters = {
    "cp_model_presolve": False,
    "cp_model_probing_level": 0,
    "linearization_level": 0,
    "symmetry_level": 0,
    "use_sat_inprocessing": False,
}
"""For models of plain clauses, where everything but the SAT search costs more than it saves."""

GRACE_SECONDS = 0.25  # while it loads a huge model, CP-SAT does not notice a request to stop
MOST_WORKERS = 8  # with ten or more, CP-SAT has been reported to call a solvable model infeasible
FIELDS_PER_LOAD = 20_000  # about 30 ms of parsing between looks at the clock

# Deterministic time leaves out starting a solver, and building and loading each constraint.
START_WORK, CONSTRAINT_WORK = 1000 * MICROSECOND, 5 * MICROSECOND


class HasProto(Protocol):
    """A `CpModel`, or a `BareModel`."""

    @property
    def proto(self) -> CpModelProto: ...


class BareModel:
    """A model with no Python object for each variable. Its literals are plain numbers."""

    def __init__(self, original: HasProto | None = None) -> None:
        self.proto: CpModelProto = _helper().CpModelProto()
        if original:
            self.proto.copy_from(original.proto)


def load(model: HasProto, fields: Iterable[str], budget: Budget) -> None:
    """Add variables and constraints in protobuf's text format, the quickest way in."""
    remaining = iter(fields)
    while text := "".join(islice(remaining, FIELDS_PER_LOAD)):
        budget.check()
        if not model.proto.merge_text_format(text):
            raise AssertionError(f"CP-SAT could not parse {text[:200]}")


def require_any(model: HasProto, literals: Sequence[int]) -> None:
    """At least one of the numbered literals is true."""
    model.proto.constraints.add().bool_or.literals.extend(literals)


def require_all(model: HasProto, literals: Sequence[int]) -> None:
    """Each of the numbered literals is true."""
    model.proto.constraints.add().bool_and.literals.extend(literals)


def assume(model: HasProto, literals: Sequence[int]) -> None:
    """Hold the literals true, and let an infeasible run name those that are to blame."""
    model.proto.assumptions.extend(literals)


def suggest(model: HasProto, literals: Iterable[int]) -> None:
    """Hint that the literals are true."""
    values = {max(literal, ~literal): int(literal >= 0) for literal in literals}
    model.proto.solution_hint.vars.extend(list(values))
    model.proto.solution_hint.values.extend(list(values.values()))


def size(model: HasProto) -> tuple[int, int]:
    """How many variables and constraints the model has."""
    return len(model.proto.variables), len(model.proto.constraints)


@dataclass(frozen=True)
class Outcome:
    """What one run established. Only `optimal` and `infeasible` are proofs."""

    status: Status
    values: Sequence[int] = ()
    """The value of each variable, by its index. Empty unless a solution was found."""
    bound: float | None = None
    """The proved bound on the objective. A float, so inexact above 2**53."""
    core: Sequence[int] = ()
    """When infeasible, the literal indices of assumptions that are enough to make it so."""
    work: float = 0.0
    """CP-SAT's deterministic time: roughly seconds, but the same on every run."""

    @property
    def found(self) -> bool:
        """Whether there is a solution."""
        return self.status in ("optimal", "feasible")


def run(
    model: HasProto, budget: Budget, parameters: Parameters | None = None, work: float = math.inf
) -> Outcome:
    """Solve `model` within `budget`, searching for at most `work`."""
    return _run(model, budget, _settings(budget, parameters or {}, work), None)


def enumerate_solutions(
    model: HasProto,
    budget: Budget,
    on_solution: OnSolution,
    parameters: Parameters | None = None,
    work: float = math.inf,
) -> bool:
    """Pass each solution to `on_solution`, in the solver's thread. True if none was left out."""

    class Listener(_helper().SolutionCallback):  # type: ignore[misc]
        stopped = False

        def OnSolutionCallback(self) -> None:  # noqa: N802
            if not self.stopped and not on_solution(list(self.Response().solution)):
                self.stopped = True
                self.StopSearch()

    # With more than one worker, CP-SAT loses solutions and still reports that it has them all.
    complete = {**(parameters or {}), "enumerate_all_solutions": True, "num_workers": 1}
    outcome = _run(model, budget, _settings(budget, complete, work), listener := Listener())
    return outcome.status in ("optimal", "infeasible") and not listener.stopped


def _helper() -> Any:
    from ortools.sat.python import cp_model_helper

    return cp_model_helper


def _settings(budget: Budget, parameters: Parameters, work: float) -> SatParameters:
    if not isinstance(parameters, Mapping):
        raise InputError(f"parameters: expected a dictionary, not {parameters!r:.40}")
    settings: SatParameters = _helper().SatParameters()
    values = {
        "num_workers": min(budget.workers, MOST_WORKERS),
        "random_seed": budget.seed,
        "absolute_gap_limit": 0.0,  # the default gap lets "optimal" be wrong above 2**53
        **parameters,
        "catch_sigint_signal": False,  # CP-SAT's own handler kills the process afterwards
    }
    for name, value in values.items():
        try:
            _set_parameter(settings, name, value)
        except (AttributeError, TypeError):
            raise InputError(f"parameters: CP-SAT does not take {name}={value!r}") from None
    settings.max_time_in_seconds = min(settings.max_time_in_seconds, budget.remaining)
    settings.max_deterministic_time = min(settings.max_deterministic_time, max(work, 0.0))
    return settings


def _set_parameter(settings: object, name: str, value: object) -> None:
    """A list extends a repeated field, and an enumeration's value may be given by name."""
    current = getattr(settings, name)
    if isinstance(value, list):
        current.extend(value)
    elif isinstance(value, str) and not isinstance(current, str):
        setattr(settings, name, getattr(type(current), value))
    else:
        setattr(settings, name, value)


def _run(model: HasProto, budget: Budget, settings: SatParameters, listener: object) -> Outcome:
    if budget.expired or not (response := _solve_in_thread(model, budget, settings, listener)):
        return Outcome("unknown")
    if response.status.name == "MODEL_INVALID":
        raise InputError(f"CP-SAT refused the model or its parameters: {response.solution_info}")
    status, work = cast("Status", response.status.name.lower()), response.deterministic_time
    budget.spend(START_WORK + CONSTRAINT_WORK * size(model)[1] + work)
    if status == "infeasible":
        core = list(response.sufficient_assumptions_for_infeasibility)
        return Outcome(status, core=core, work=work)
    if status == "unknown":
        return Outcome(status, work=work)
    return Outcome(status, list(response.solution), response.best_objective_bound, work=work)


def _solve_in_thread(
    model: HasProto, budget: Budget, settings: SatParameters, listener: object
) -> CpSolverResponse | None:
    """Solve while this thread stays free for Ctrl-C. None if the solver was left to wind down."""
    solver = _helper().SolveWrapper()
    solver.set_parameters(settings)
    if listener:
        solver.add_solution_callback(listener)
    finished: Future[CpSolverResponse] = Future()

    def solve(_listener: object) -> None:  # the solver does not keep its listener alive
        try:
            finished.set_result(solver.solve(model.proto))
        except BaseException as error:
            finished.set_exception(error)

    def stop() -> None:
        # A request made before the search has started is lost, so keep asking.
        while not finished.done():
            solver.stop_search()
            wait([finished], POLL_SECONDS)

    try:
        threading.Thread(target=solve, args=[listener], name="cpsat").start()
        while not finished.done() and not budget.expired:
            wait([finished], POLL_SECONDS)
    finally:
        if not finished.done():
            threading.Thread(target=stop, name="cpsat-stop", daemon=True).start()
            wait([finished], GRACE_SECONDS)
    return finished.result() if finished.done() else None
