"""The unit of work, and how any worker does it."""

from collections.abc import Callable
from typing import Final, NamedTuple

from cpmodels.budget import Budget
from cpmodels.nonogram.batch.checked import Checked, failure, from_record
from cpmodels.nonogram.puzzle import Puzzle

MODEL: Final = "runs"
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


def perform(task: Task, settings: Settings) -> Checked:
    """Read and solve one puzzle. Whatever goes wrong costs only this one."""
    # Only the workers need the solver, so the process that hands out the tasks stays light.
    from cpmodels.nonogram.pipeline import Plan
    from cpmodels.nonogram.solving import confirmed, solve_within

    if isinstance(task.work, Checked):
        return task.work
    try:
        puzzle = task.work()
        budget = settings.budget.part(settings.time_limit)
        result = solve_within(puzzle, budget, settings.max_solutions, Plan(head_start=0))
        if settings.confirm:
            result = confirmed(result, budget, MODEL)
        return from_record({"name": task.name} | result.to_dict())
    except Exception as error:
        return failure(task.name, error)
