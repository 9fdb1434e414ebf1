"""Every touch of CP-SAT's solver or of a model's proto: parameters, deadline, Ctrl-C, statuses.

`ortools.sat.python.cp_model` loads pandas, which takes longer than most puzzles do. So this module
calls what `CpSolver` itself calls, `cp_model_helper`, and imports even that only on first use. The
helper is not a documented interface: `tests/test_cpsat.py` pins what we use of it.
"""

from __future__ import annotations

import math
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain
from operator import mul
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, TextIO, cast

from cpmodels import process
from cpmodels.budget import LOADING, MICROSECOND, POLL_SECONDS, Budget, Stats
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

UNSOUND: Parameters = {
    "fix_variables_to_their_hinted_value": True,
    "use_exact_lp_reason": False,
    "use_optional_variables": True,
}
"""With any of these, CP-SAT may rule out true solutions. It can then find, but never prove."""

STOPPED = "CP-SAT stopped at a limit"

GRACE_SECONDS = 0.25  # while it loads a huge model, CP-SAT does not notice a request to stop
MOST_WORKERS = 8  # with ten or more, CP-SAT has been reported to call a solvable model infeasible
OBJECTIVE_BITS = 60  # CP-SAT refuses an objective that could come near 2**62
FIELDS_PER_LOAD = 1000  # a few milliseconds of parsing between looks at the clock

# Deterministic time leaves out starting a solver, and building and loading each constraint.
START_WORK, CONSTRAINT_WORK = 1000 * MICROSECOND, 5 * MICROSECOND

_logs: list[TextIO] = []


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


def add_constraints(
    model: HasProto, kind: str, groups: Sequence[list[int]], budget: Budget
) -> None:
    """Add a constraint such as `bool_or` over each group of literals.

    The quickest way in is protobuf's text format, with many constraints formatted in one go.
    """
    lengths = list(map(len, groups))
    templates = {n: "{" + kind + "{literals:[" + ",".join(["%d"] * n) + "]}}" for n in set(lengths)}
    for first in range(0, len(groups), FIELDS_PER_LOAD):
        budget.check()
        batch = slice(first, first + FIELDS_PER_LOAD)
        template = ",".join(map(templates.__getitem__, lengths[batch]))
        text = f"constraints:[{template}]" % tuple(chain.from_iterable(groups[batch]))
        if not model.proto.merge_text_format(text):
            raise AssertionError(f"CP-SAT could not parse {text[:200]}")


def add_booleans(model: HasProto, count: int, budget: Budget) -> None:
    """Add Booleans, numbered in order. Copying one is five times quicker than parsing them."""
    boolean = _helper().IntegerVariableProto()
    boolean.domain.extend([0, 1])
    for first in range(0, count, FIELDS_PER_LOAD):
        budget.check()
        model.proto.variables.extend([boolean] * min(FIELDS_PER_LOAD, count - first))


def name_variables(model: HasProto, names: Iterable[str]) -> None:
    """Give each variable its name, in order."""
    for variable, name in zip(model.proto.variables, names, strict=True):
        variable.name = name


def require_any(model: HasProto, literals: Sequence[int]) -> None:
    """At least one of the numbered literals is true."""
    model.proto.constraints.add().bool_or.literals.extend(literals)


def require_all(model: HasProto, literals: Sequence[int]) -> None:
    """Each of the numbered literals is true."""
    model.proto.constraints.add().bool_and.literals.extend(literals)


def require_sum(model: HasProto, weights: Mapping[int, int], least: int, most: int) -> None:
    """The weighted sum of the numbered variables is `least`, `most`, or something between."""
    linear = model.proto.constraints.add().linear
    linear.vars.extend(list(weights))
    linear.coeffs.extend(list(weights.values()))
    linear.domain.extend([least, most])


def minimise(model: HasProto, weights: Mapping[int, int], most: int | None = None) -> None:
    """Seek the least weighted sum of the numbered variables, from 0 to `most` if that is given."""
    model.proto.objective.domain.extend([] if most is None else [0, most])
    model.proto.objective.vars.extend(list(weights))
    model.proto.objective.coeffs.extend(list(weights.values()))


def limit_maximum(model: HasProto, least: int, most: int) -> None:
    """Allow only these values of what is maximised. The search ends at once on reaching `most`."""
    model.proto.objective.domain.extend([-most, -least])


def branching_in_order(model: HasProto, variables: Sequence[int]) -> BareModel:
    """A copy in which `FIXED_SEARCH` takes the variables in turn, largest value first."""
    copy = BareModel(model)
    strategy = copy.proto.search_strategy.add()
    strategy.variables.extend(variables)
    strategy.domain_reduction_strategy = type(strategy).SELECT_MAX_VALUE
    return copy


def assume(model: HasProto, literals: Sequence[int]) -> None:
    """Hold the literals true, and let an infeasible run name those that are to blame."""
    model.proto.assumptions.extend(literals)


def suggest(model: HasProto, literals: Iterable[int]) -> None:
    """Hint that the literals are true, in place of any other hint."""
    model.proto.clear_solution_hint()
    values = {max(literal, ~literal): int(literal >= 0) for literal in literals}
    model.proto.solution_hint.vars.extend(list(values))
    model.proto.solution_hint.values.extend(list(values.values()))


def branch_first_on(model: HasProto, variables: Sequence[int]) -> None:
    """Have a `PARTIAL_FIXED_SEARCH` decide the numbered variables before the rest."""
    model.proto.search_strategy.add().variables.extend(variables)


def without_objective(model: HasProto) -> BareModel:
    """A copy in which any solution will do."""
    copy = BareModel(model)
    copy.proto.clear_objective()
    copy.proto.clear_floating_point_objective()
    return copy


def starting_from(model: HasProto, values: Sequence[int]) -> BareModel:
    """A copy that hints at a whole solution, unless it has a hint already."""
    copy = BareModel(model)
    if not copy.proto.has_solution_hint():
        copy.proto.solution_hint.vars.extend(range(len(values)))
        copy.proto.solution_hint.values.extend(values)
    return copy


def has_objective(model: HasProto) -> bool:
    """Whether anything is to be minimised or maximised."""
    return model.proto.has_objective() or model.proto.has_floating_point_objective()


def has_strategy(model: HasProto) -> bool:
    """Whether the model says which variables to decide first."""
    return len(model.proto.search_strategy) > 0


def objective_text(model: HasProto) -> str:
    """The objective written out, to tell whether it has been changed. Empty if there is none."""
    if model.proto.has_floating_point_objective():
        return str(model.proto.floating_point_objective)
    return str(model.proto.objective) if model.proto.has_objective() else ""


def size(model: HasProto) -> tuple[int, int]:
    """How many variables and constraints the model has."""
    return len(model.proto.variables), len(model.proto.constraints)


class Outcome(NamedTuple):
    """What one run established. Only `optimal` and `infeasible` are proofs."""

    status: Status
    values: Sequence[int] = ()
    """The value of each variable, by its index. Empty unless a solution was found."""
    objective: float | None = None
    """The solution's objective, if the model has one. An exact integer where it can be."""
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
    if has_strategy(model):  # CP-SAT's usual search ignores it
        parameters = {"search_branching": "FIXED_SEARCH", **(parameters or {})}
    settings = _settings(budget, parameters or {}, work)
    if model.proto.has_floating_point_objective():
        return _run_with_float_objective(model, budget, settings)
    return _run(model, budget, settings, None)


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

    settings = _settings(budget, parameters or {}, work)
    # With more than one worker, CP-SAT loses solutions and still reports that it has them all.
    settings.enumerate_all_solutions, settings.num_workers = True, 1
    settings.clear_keep_all_feasible_solutions_in_presolve()  # so does presolve, if this is False
    outcome = _run(model, budget, settings, listener := Listener())
    return outcome.status in ("optimal", "infeasible") and not listener.stopped


def fixed_variables(model: HasProto, budget: Budget) -> dict[int, int]:
    """The value of each variable that propagation alone decides, by its index."""
    at_the_root = {"stop_after_root_propagation": True, "fill_tightened_domains_in_response": True}
    settings = _settings(budget, {**LEAN, **at_the_root, "num_workers": 1}, math.inf)
    response = _solve_in_thread(model, budget, settings, None)
    domains = (
        [list(variable.domain) for variable in response.tightened_variables] if response else []
    )
    return {index: domain[0] for index, domain in enumerate(domains) if domain[0] == domain[-1]}


class Assignment:
    """The value of each variable of a user's `CpModel`, in one solution."""

    def __init__(self, model: HasProto, values: Sequence[int]) -> None:
        self._values = values
        self._proto = model.proto  # kept alive, so that no other model gets its id
        self._model_id = id(self._proto)

    def value(self, expression: object) -> int:
        """The value of a variable, a literal, or an integer sum of them."""
        with suppress(TypeError, ValueError, IndexError):
            flat = _helper().FlatIntExpr(expression)
            # CP-SAT finds a variable by its index, so another model's would give some number.
            if all(id(variable.model_proto) == self._model_id for variable in flat.vars):
                values = [self._values[variable.index] for variable in flat.vars]
                return int(flat.offset + sum(map(mul, flat.coeffs, values)))
        wanted = "a variable of the model that was solved, or a sum of them"
        raise InputError(f"variable: expected {wanted}, not {expression!r:.40}")

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_proto": None}  # a proto cannot be pickled


def check_parameters(parameters: Parameters | None) -> None:
    """Refuse parameters that CP-SAT does not know, even if it turns out not to be needed."""
    if parameters is not None:
        _settings(Budget(), parameters, math.inf)


@contextmanager
def logging_to(stream: TextIO) -> Iterator[None]:
    """Write the log of every run in this block, from any thread. The searches are unchanged."""
    _logs.append(stream)
    try:
        yield
    finally:
        _logs.remove(stream)


def is_logging() -> bool:
    """Whether `logging_to` is in force, for those who start other processes."""
    return bool(_logs)


def import_solver(budget: Budget) -> None:
    """Import OR-Tools now, so that the wait is counted as loading."""
    if "ortools.sat.python.cp_model_helper" not in sys.modules:
        with budget.stage(LOADING):
            _helper()


def _helper() -> Any:
    from ortools.sat.python import cp_model_helper

    return cp_model_helper


def _settings(budget: Budget, parameters: Parameters, work: float) -> SatParameters:
    if not isinstance(parameters, Mapping):
        raise InputError(f"parameters: expected a dictionary, not {parameters!r:.40}")
    settings: SatParameters = _helper().SatParameters()
    values = {
        "num_workers": budget.workers,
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
    # `num_search_workers` is the older name, and CP-SAT refuses to have both. 0 means every core.
    if "num_search_workers" in parameters and "num_workers" not in parameters:
        settings.num_workers = settings.num_search_workers
    settings.num_search_workers = 0
    # If it does not expand an automaton or a table, CP-SAT says INFEASIBLE or aborts the process.
    settings.max_presolve_iterations = max(1, settings.max_presolve_iterations)
    settings.disable_constraint_expansion = False
    settings.num_workers = min(settings.num_workers or os.cpu_count() or 1, MOST_WORKERS)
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
    if not (response := _solve_in_thread(model, budget, settings, listener)):
        return Outcome("unknown")
    if response.status.name == "MODEL_INVALID":
        raise InputError(f"CP-SAT refused the model or its parameters: {response.solution_info}")
    status, work = cast("Status", response.status.name.lower()), response.deterministic_time
    variables, constraints = size(model)
    budget.spend(START_WORK + CONSTRAINT_WORK * constraints + work)
    budget.record(
        Stats(response.num_conflicts, response.num_branches, work, variables, constraints)
    )
    is_sound = not any(
        getattr(search, name) == value
        for search in (settings, *settings.subsolver_params)
        for name, value in UNSOUND.items()
    )
    if status == "infeasible" and is_sound:
        core = list(response.sufficient_assumptions_for_infeasibility)
        return Outcome(status, core=core, work=work)
    if status in ("infeasible", "unknown"):
        return Outcome("unknown", work=work)
    values = list(response.solution)
    if not has_objective(model):
        return Outcome(status if is_sound or not listener else "feasible", values, work=work)
    objective, is_closed = _objective(model, response, values)
    bound = response.best_objective_bound if is_sound else None
    return Outcome(
        status if is_sound and is_closed else "feasible", values, objective, bound, work=work
    )


def _objective(
    model: HasProto, response: CpSolverResponse, values: list[int]
) -> tuple[float, bool]:
    """Its value, and whether the bound meets it. CP-SAT also says OPTIMAL within a gap limit."""
    terms = model.proto.objective
    inner = sum(
        weight * (values[index] if index >= 0 else -values[~index])
        for index, weight in zip(terms.vars, terms.coeffs, strict=True)
    )
    is_closed = inner <= response.inner_objective_lower_bound
    scale = terms.scaling_factor or 1.0
    if not (scale.is_integer() and terms.offset.is_integer()):
        return response.objective_value, is_closed
    return int(scale) * (inner + int(terms.offset)), is_closed


def _run_with_float_objective(model: HasProto, budget: Budget, settings: SatParameters) -> Outcome:
    """Solve with the weights scaled to integers as finely as CP-SAT's sums allow.

    CP-SAT's own scaling keeps about six digits, and calls 1.0 optimal where 1.0000001 is possible.
    Ours is optimal only if the scaling lost less than adding up the floats would.
    """
    floats = model.proto.floating_point_objective
    terms = list(zip(floats.vars, floats.coeffs, strict=True))
    largest = {index: max(map(abs, model.proto.variables[index].domain)) for index, _ in terms}
    reach = sum(abs(weight) * max(1, largest[index]) for index, weight in terms)
    if not math.isfinite(reach + floats.offset):
        raise InputError("objective: expected finite numbers")
    unit = max(math.ldexp(1, math.frexp(reach)[1] - OBJECTIVE_BITS), sys.float_info.min)
    step = -unit if floats.maximize else unit
    scaled = without_objective(model)
    scaled.proto.objective.vars.extend(floats.vars)
    scaled.proto.objective.coeffs.extend([round(weight / step) for _, weight in terms])
    scaled.proto.objective.scaling_factor = step
    scaled.proto.objective.offset = floats.offset / step
    outcome = _run(scaled, budget, settings, None)
    if not outcome.found:
        return outcome
    reached = [weight * outcome.values[index] for index, weight in terms]
    lost = sum(abs(math.remainder(weight, unit)) * largest[index] for index, weight in terms)
    size = max(sum(map(abs, reached)), min((abs(weight) for _, weight in terms), default=0.0))
    is_exact = lost <= len(terms) * math.ulp(size)
    status = outcome.status if is_exact else "feasible"
    return outcome._replace(status=status, objective=math.fsum([floats.offset, *reached]))


def _solve_in_thread(
    model: HasProto, budget: Budget, settings: SatParameters, listener: object
) -> CpSolverResponse | None:
    """Solve while this thread stays free for Ctrl-C. None if the solver was left to wind down."""
    if budget.expired:
        return None
    solver = _helper().SolveWrapper()
    if _logs or (settings.log_search_progress and settings.log_to_stdout):
        # CP-SAT's own writing to standard output would bypass a notebook's cell.
        settings.log_search_progress, settings.log_to_stdout = True, False
        solver.add_log_callback(partial(_write_line, _logs[-1] if _logs else sys.stdout))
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
        with budget.stage("cpsat"):
            process.solvers.add(thread := threading.Thread(target=solve, args=[listener]))
            thread.start()
            while not finished.done() and not budget.expired:
                wait([finished], POLL_SECONDS)
    finally:
        if not finished.done():
            threading.Thread(target=stop, daemon=True).start()
            wait([finished], GRACE_SECONDS)
    return finished.result() if finished.done() else None


def _write_line(stream: TextIO, line: str) -> None:
    with suppress(OSError, ValueError):  # a closed pipe must not abort the solver's thread
        stream.write(f"{line}\n")
