"""What passes between a batch and its workers: tasks, settings and outcomes."""

import pickle
from collections.abc import Callable
from hashlib import blake2b
from typing import Any, NamedTuple

from cpmodels.budget import Budget
from cpmodels.nonogram.batch.checked import Checked
from cpmodels.nonogram.batch.extras import Extra
from cpmodels.nonogram.models import ModelLike
from cpmodels.nonogram.puzzle import Puzzle, is_plain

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
    known: dict[str, Any] | None = None
    """The fields of a recorded result that still hold, if they are not all that is asked for."""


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
    extras: tuple[Extra, ...]

    def __reduce__(self) -> tuple[Any, ...]:
        from cpmodels.nonogram.batch.user_models import pickled  # a worker starts sooner without

        # An executor's own pickler could not carry a model that a notebook has defined.
        return _unpickled_settings, (pickled(tuple(self)),)


def _unpickled_settings(data: bytes) -> Settings:
    return Settings(*pickle.loads(data))


WARM_UP = "warm up"
"""In place of a chunk of tasks. The worker loads what it may need, and sends empty `Results`."""


class Results(NamedTuple):
    """The outcomes of the first tasks that a worker process holds."""

    outcomes: list[Outcome]
    seconds: float
    kept: int
    """How many of the following tasks it still holds. It hands back the others."""


class Notice(NamedTuple):
    """A worker's warning, or with a `logger` its log message, for the parent to pass on."""

    text: str
    logger: str | None = None
    level: int = 0


def digest_of_bytes(data: bytes, format: str = "") -> str:
    """A short digest. Results files hold these, so how they are made must never change."""
    return blake2b(data, digest_size=8, person=format.encode()[: blake2b.PERSON_SIZE]).hexdigest()


def digest_of_puzzle(puzzle: Puzzle) -> str:
    """A digest of all that a verdict depends on: the clues, the givens and the colours."""
    clues: list[list[Any]] = list(map(list, puzzle.rows + puzzle.columns))
    if not is_plain(puzzle):
        clues = [
            [block if isinstance(block, int) else (block.length, block.colour) for block in clue]
            for clue in clues
        ]
    givens = None if puzzle.givens is None else puzzle.givens.cells
    chars = [colour.char for colour in puzzle.palette]
    return digest_of_bytes(ascii((puzzle.height, clues, givens, chars)).encode())
