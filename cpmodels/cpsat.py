"""The only place that runs a `CpSolver`: parameters, deadline, Ctrl-C and statuses.

Importing this module loads OR-Tools, which takes half a second. Import it where it is needed.
"""

import math
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass
from typing import Literal

from ortools.sat.python import cp_model

from cpmodels.budget import Budget
from cpmodels.errors import InputError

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

POLL_SECONDS = 0.02  # how soon Ctrl-C or a cancelled budget reaches the solver
GRACE_SECONDS = 0.25  # while it loads a huge model, CP-SAT does not notice a request to stop
MOST_WORKERS = 8  # with ten or more, CP-SAT has been reported to call a solvable model infeasible

_STATUSES: dict[object, Status] = {
    cp_model.OPTIMAL: "optimal",
    cp_model.FEASIBLE: "feasible",
    cp_model.INFEASIBLE: "infeasible",
    cp_model.UNKNOWN: "unknown",
}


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


def run(model: cp_model.CpModel, budget: Budget, parameters: Parameters | None = None) -> Outcome:
    """Solve `model` within `budget`."""
    return _run(model, budget, _solver(budget, parameters or {}), None)


def enumerate_solutions(
    model: cp_model.CpModel,
    budget: Budget,
    on_solution: OnSolution,
    parameters: Parameters | None = None,
) -> bool:
    """Pass each solution to `on_solution`, in the solver's thread. True if none was left out."""
    # With more than one worker, CP-SAT loses solutions and still reports that it has them all.
    complete = {**(parameters or {}), "enumerate_all_solutions": True, "num_workers": 1}
    listener = _Listener(on_solution)
    outcome = _run(model, budget, _solver(budget, complete), listener)
    return outcome.status in ("optimal", "infeasible") and not listener.stopped


class _Listener(cp_model.CpSolverSolutionCallback):
    def __init__(self, on_solution: OnSolution) -> None:
        super().__init__()
        self._on_solution = on_solution
        self.stopped = False

    def on_solution_callback(self) -> None:
        if not self.stopped and not self._on_solution(list(self.response_proto.solution)):
            self.stopped = True
            self.stop_search()


def _solver(budget: Budget, parameters: Parameters) -> cp_model.CpSolver:
    if not isinstance(parameters, Mapping):
        raise InputError(f"parameters: expected a dictionary, not {parameters!r:.40}")
    solver = cp_model.CpSolver()
    settings = {
        "num_workers": min(budget.workers, MOST_WORKERS),
        "random_seed": budget.seed,
        "absolute_gap_limit": 0.0,  # the default gap lets "optimal" be wrong above 2**53
        **parameters,
        "catch_sigint_signal": False,  # CP-SAT's own handler kills the process afterwards
    }
    for name, value in settings.items():
        try:
            _set_parameter(solver.parameters, name, value)
        except (AttributeError, TypeError):
            raise InputError(f"parameters: CP-SAT does not take {name}={value!r}") from None
    if (remaining := budget.remaining) < math.inf:
        own_limit = solver.parameters.max_time_in_seconds
        solver.parameters.max_time_in_seconds = min(own_limit, remaining)
    return solver


def _set_parameter(parameters: object, name: str, value: object) -> None:
    """A list extends a repeated field, and an enumeration's value may be given by name."""
    current = getattr(parameters, name)
    if isinstance(value, list):
        current.extend(value)
    elif isinstance(value, str) and not isinstance(current, str):
        setattr(parameters, name, getattr(type(current), value))
    else:
        setattr(parameters, name, value)


def _run(
    model: cp_model.CpModel, budget: Budget, solver: cp_model.CpSolver, listener: _Listener | None
) -> Outcome:
    if budget.expired:
        return Outcome("unknown")
    if not _solve_in_thread(model, budget, solver, listener):
        return Outcome("unknown")
    response = solver.response_proto
    if response.status not in _STATUSES:
        raise InputError(f"CP-SAT refused the model or its parameters: {response.solution_info}")
    status, work = _STATUSES[response.status], response.deterministic_time
    if status == "infeasible":
        core = list(response.sufficient_assumptions_for_infeasibility)
        return Outcome(status, core=core, work=work)
    if status == "unknown":
        return Outcome(status, work=work)
    return Outcome(status, list(response.solution), response.best_objective_bound, work=work)


def _solve_in_thread(
    model: cp_model.CpModel, budget: Budget, solver: cp_model.CpSolver, listener: _Listener | None
) -> bool:
    """Solve while this thread stays free for Ctrl-C. False if the solver was left to wind down."""
    finished: Future[object] = Future()

    def solve() -> None:
        try:
            finished.set_result(solver.solve(model, listener))
        except BaseException as error:
            finished.set_exception(error)

    def stop() -> None:
        # A request made before the search has started is lost, so keep asking.
        while not finished.done():
            solver.stop_search()
            wait([finished], POLL_SECONDS)

    try:
        threading.Thread(target=solve, name="cpsat").start()
        while not finished.done() and not budget.expired:
            wait([finished], POLL_SECONDS)
    finally:
        if not finished.done():
            threading.Thread(target=stop, name="cpsat-stop", daemon=True).start()
            wait([finished], GRACE_SECONDS)
    if not finished.done():
        return False
    finished.result()
    return True
