"""The unit of work, and how any worker does it."""

import pickle
import sys
from collections.abc import Callable
from contextlib import nullcontext
from hashlib import blake2b
from typing import Any, NamedTuple, TextIO, cast

from cpmodels import cpsat
from cpmodels.budget import Budget
from cpmodels.errors import ModelRaisedError
from cpmodels.nonogram.batch.checked import Checked, failure, from_dict, model_failure
from cpmodels.nonogram.batch.user_models import pickled
from cpmodels.nonogram.formats.reading import ReadAs
from cpmodels.nonogram.models import ModelLike, blaming, is_built_in, name_of
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.result import Result
from cpmodels.process import running_as
from cpmodels.text import printable

SLICE_SECONDS = 0.1
"""After this long, a worker hands back the tasks of its chunk that it has not begun."""


class Task(NamedTuple):
    """One puzzle of a batch."""

    number: int
    """Its place in the batch, from 0."""
    name: str
    work: Callable[[], Puzzle] | Checked
    """A function that reads the puzzle, or the result if that is known without solving."""
    digest: str = ""
    """A digest of the input: a file's bytes, or a `Puzzle`."""
    file: str | None = None
    label: str | None = None
    """Its `$` number in a tournament file."""
    format: str | None = None
    """What it is read as, unless it came as a `Puzzle`."""
    recorded: bool = False
    """Whether its result comes from the results file."""


class Outcome(NamedTuple):
    """What came of a task."""

    checked: Checked
    puzzle_digest: str | None = None
    """A digest of the puzzle as it was read. None for an error."""


Done = tuple[Task, Outcome]


class Settings(NamedTuple):
    """How every puzzle of a batch is solved."""

    max_solutions: int
    time_limit: float | None
    confirm: bool
    budget: Budget
    """Holds the workers and the seed. Cancelling it stops the tasks that run in this process."""
    model: ModelLike
    presolve: bool
    log: bool

    def __reduce__(self) -> tuple[Any, ...]:
        # An executor's own pickler could not carry a model that a notebook has defined.
        return _unpickled_settings, (pickled(tuple(self)),)


def _unpickled_settings(data: bytes) -> Settings:
    return Settings(*pickle.loads(data))


def perform(task: Task, settings: Settings) -> Outcome:
    """Read and solve one puzzle. Whatever goes wrong costs only this one."""
    if isinstance(task.work, Checked):
        return Outcome(task.work)
    try:
        result = _solve(task.name, task.work, settings)
    except ModelRaisedError as error:
        return Outcome(model_failure(task.name, name_of(settings.model), error.__cause__ or error))
    except Exception as error:
        return Outcome(failure(task.name, error))
    puzzle, record = result.puzzle, {"name": task.name} | result.to_dict()
    if result.status == "impossible" and task.format:
        record["read_as"] = ReadAs(task.format, puzzle.width, puzzle.height)._asdict()
    return Outcome(from_dict(record), digest_of_puzzle(puzzle))


def _solve(name: str, read: Callable[[], Puzzle], settings: Settings) -> Result:
    # Only the workers need the solver, so the process that hands out the tasks stays light.
    from cpmodels.nonogram import engine
    from cpmodels.nonogram.solving import solve_within

    method = engine.Method(blaming(settings.model), settings.presolve)
    if settings.time_limit is not None:  # or the first puzzles would spend it on loading
        engine.prepare(method, settings.budget)
        if settings.confirm:
            engine.prepare(engine.Method("automaton", presolve=False), settings.budget)
        if not is_built_in(settings.model):  # our own model will check its verdicts
            engine.prepare(engine.Method(), settings.budget)
    time_limited = settings.budget.part(settings.time_limit)
    puzzle = read()
    budget = time_limited.part()  # reading counts against the limit, but not in `seconds`
    log = cpsat.logging_to(cast(TextIO, _Log(name))) if settings.log else nullcontext()
    # With no presolve, the kernels are not worth loading just to check a user's verdict.
    with log, running_as("batch" if settings.presolve else "program"):
        result = solve_within(puzzle, budget, settings.max_solutions, method, settings.confirm)
    engine.finish_loading(settings.budget)  # a worker is stopped as soon as its batch ends
    return result


class _Log(NamedTuple):
    """Standard error, with the puzzle's name before each line, since all workers write there."""

    name: str

    def write(self, text: str) -> None:
        sys.stderr.write(
            "".join(f"{printable(self.name)}: {line}" for line in text.splitlines(True))
        )


def digest_of_bytes(data: bytes, format: str = "") -> str:
    """A short digest. Results files hold these, so how they are made must never change."""
    return blake2b(data, digest_size=8, person=format.encode()[: blake2b.PERSON_SIZE]).hexdigest()


def digest_of_puzzle(puzzle: Puzzle) -> str:
    """A digest of all that a verdict depends on: the clues, the givens and the colours."""
    clues = [
        [block if isinstance(block, int) else (block.length, block.colour) for block in clue]
        for clue in puzzle.rows + puzzle.columns
    ]
    givens = None if puzzle.givens is None else puzzle.givens.cells
    chars = [colour.char for colour in puzzle.palette]
    return digest_of_bytes(ascii((puzzle.height, clues, givens, chars)).encode())
