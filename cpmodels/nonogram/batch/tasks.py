"""The unit of work, and how any worker does it."""

import io
import marshal
import sys
from collections.abc import Callable
from contextlib import nullcontext
from types import CodeType
from typing import Any, NamedTuple, TextIO, cast

import cloudpickle

from cpmodels import cpsat
from cpmodels.budget import Budget
from cpmodels.nonogram.batch.checked import Checked, failure, from_record, model_failure
from cpmodels.nonogram.formats.reading import ReadAs
from cpmodels.nonogram.models import ModelLike, frames_in_model, is_built_in, name_of
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.process import running_as
from cpmodels.text import printable

SLICE_SECONDS = 0.1
"""After this long, a worker hands back the part of its chunk that it has not begun."""


class Task(NamedTuple):
    """One puzzle of a batch."""

    number: int
    """Its place in the batch, from 0."""
    name: str
    work: Callable[[], Puzzle] | Checked
    """How a worker gets the puzzle, or the outcome if that is known without solving."""
    digest: str = ""
    """Changes if the input does."""
    label: str | None = None
    """Its `$` number in a tournament file."""
    format: str | None = None
    """What it is read as, unless it came as a `Puzzle`."""
    recorded: bool = False
    """Whether its outcome comes from the results file."""


Done = tuple[Task, Checked]


class Settings(NamedTuple):
    """How every puzzle of a batch is solved."""

    max_solutions: int
    time_limit: float | None
    confirm: bool
    budget: Budget
    """Has the workers and the seed. Cancelling it stops the tasks that run in this process."""
    model: ModelLike = "runs"
    presolve: bool = True
    log: bool = False

    def __reduce__(self) -> tuple[Any, ...]:
        # An executor's own pickle could not carry a model that a notebook has defined.
        _CodePickler(data := io.BytesIO()).dump(tuple(self))
        return _unpickled_settings, (data.getvalue(),)


class _CodePickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Keeps the name of each function's file, which cloudpickle drops and a traceback needs."""

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, CodeType):
            return marshal.loads, (marshal.dumps(thing),)
        return super().reducer_override(thing)


def _unpickled_settings(data: bytes) -> Settings:
    return Settings(*cloudpickle.loads(data))


def perform(task: Task, settings: Settings) -> Checked:
    """Read and solve one puzzle. Whatever goes wrong costs only this one."""
    # Only the workers need the solver, so the process that hands out the tasks stays light.
    from cpmodels.nonogram import engine
    from cpmodels.nonogram.solving import solve_within

    if isinstance(task.work, Checked):
        return task.work
    try:
        method = engine.Method(settings.model, settings.presolve)
        if settings.time_limit is not None:  # or the first puzzles would spend it on loading
            engine.prepare(method, settings.budget)
            if settings.confirm:
                engine.prepare(engine.Method("automaton", presolve=False), settings.budget)
        budget = settings.budget.part(settings.time_limit)
        puzzle = task.work()
        log = cpsat.logging_to(cast(TextIO, _Log(task.name))) if settings.log else nullcontext()
        with log, running_as("batch"):
            result = solve_within(puzzle, budget, settings.max_solutions, method, settings.confirm)
        engine.finish_loading(settings.budget)  # a worker is stopped as soon as its batch ends
        record = {"name": task.name} | result.to_dict()
        if result.status == "impossible" and task.format:
            record["read_as"] = ReadAs(task.format, puzzle.width, puzzle.height)._asdict()
        return from_record(record)
    except Exception as error:
        if is_built_in(settings.model) or (frames := frames_in_model(error)) is None:
            return failure(task.name, error)
        return model_failure(task.name, name_of(settings.model), error, frames)


class _Log(NamedTuple):
    """Workers share standard error, so each line of a log says whose it is."""

    name: str

    def write(self, text: str) -> None:
        sys.stderr.write(
            "".join(f"{printable(self.name)}: {line}" for line in text.splitlines(True))
        )
