"""How any worker does a task. Only workers import this, so the batch's own process stays light."""

import sys
import threading
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple, TextIO, cast

from cpmodels.budget import Budget
from cpmodels.errors import ModelRaisedError
from cpmodels.nonogram import engine
from cpmodels.nonogram.batch import extras
from cpmodels.nonogram.batch.checked import Checked, failure, from_dict, model_failure
from cpmodels.nonogram.batch.tasks import Outcome, Settings, Task, digest_of_puzzle
from cpmodels.nonogram.formats.reading import ReadAs
from cpmodels.nonogram.models import blaming, is_built_in, name_of
from cpmodels.nonogram.picture import as_picture
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.result import Result
from cpmodels.nonogram.solving import solve_within
from cpmodels.process import running_as
from cpmodels.text import printable

COLD_SECONDS = 0.5  # ample for an easy puzzle, and about what loading takes

_is_warm = threading.Event()


def perform(task: Task, settings: Settings) -> Outcome:
    """Read and solve one puzzle. Whatever goes wrong is an error of this one alone."""
    try:
        log = _logging(task.name) if settings.log else nullcontext()
        # With no presolve, the kernels are not worth loading just to check a user's verdict.
        with log, running_as("batch" if settings.presolve else "program"):
            outcome = _within_the_limit(task, settings)
        engine.finish_loading(settings.budget)  # a worker is stopped as soon as its batch ends
    except ModelRaisedError as error:
        return Outcome(model_failure(task.name, name_of(settings.model), error.__cause__ or error))
    except Exception as error:
        return Outcome(failure(task.name, error))
    return outcome


def warm_up(settings: Settings) -> None:
    """Load all that the batch's puzzles may need."""
    # Our own model checks the verdicts of a user's, and it finds the extras.
    if settings.extras or not is_built_in(settings.model):
        engine.prepare(engine.USUAL, settings.budget)
    if settings.confirm:
        engine.prepare(engine.Method("automaton", presolve=False), settings.budget)
    engine.prepare(engine.Method(settings.model, settings.presolve), settings.budget)
    _is_warm.set()


def _within_the_limit(task: Task, settings: Settings) -> Outcome:
    """The outcome of a try that had all of the time limit, and spent none of it on loading.

    Easy puzzles need nothing loaded. So a worker first tries each briefly, and warms up only when
    one needs longer. A user's model is spared that, since it would be called twice.
    """
    if settings.time_limit is not None:
        if not _is_warm.is_set() and is_built_in(settings.model):
            brief = settings.budget.part(min(settings.time_limit, COLD_SECONDS))
            outcome = _attempt(task, settings, brief)
            if not brief.expired:
                return outcome
        warm_up(settings)
    return _attempt(task, settings, settings.budget.part(settings.time_limit))


def _attempt(task: Task, settings: Settings, budget: Budget) -> Outcome:
    assert not isinstance(task.work, Checked)
    puzzle, record = task.work(), dict(task.known or {})
    if "status" not in record:
        method = engine.Method(blaming(settings.model), settings.presolve)
        solving = budget.part()  # reading counts against the limit, but not in `seconds`
        result = solve_within(puzzle, solving, settings.max_solutions, method, settings.confirm)
        record = {"name": task.name} | result.to_dict() | record
        if result.status == "impossible" and task.format:
            record["read_as"] = ReadAs(task.format, puzzle.width, puzzle.height)._asdict()
    if missing := [name for name in settings.extras if name not in record]:
        result = _as_result(record, puzzle)
        record |= {name: extras.FINDERS[name](result, budget) for name in missing}
    return Outcome(from_dict(record), digest_of_puzzle(puzzle))


def _as_result(record: dict[str, Any], puzzle: Puzzle) -> Result:
    """The verdict in a record, which an earlier run may have found."""
    solutions = tuple(as_picture(rows, puzzle.palette) for rows in record["solutions"])
    return Result(puzzle, record["status"], solutions, record["decided_by"], record["seconds"])


def _logging(name: str) -> AbstractContextManager[None]:
    from cpmodels import cpsat  # an easy puzzle needs none of it

    return cpsat.logging_to(cast(TextIO, _Log(name)))


class _Log(NamedTuple):
    """Standard error, with the puzzle's name before each line, since all workers write there."""

    name: str

    def write(self, text: str) -> None:
        sys.stderr.write(
            "".join(f"{printable(self.name)}: {line}" for line in text.splitlines(True))
        )
