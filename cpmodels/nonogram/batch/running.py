"""A batch from start to end."""

import os
import warnings
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path

from cpmodels import cpsat
from cpmodels.budget import MAX_WORKERS, Budget
from cpmodels.errors import InputError, whole_number
from cpmodels.files import PathLike
from cpmodels.nonogram.batch.answers import Answers
from cpmodels.nonogram.batch.checked import Checked
from cpmodels.nonogram.batch.dispatch import Dispatcher, Pool
from cpmodels.nonogram.batch.executors import ExecutorPool
from cpmodels.nonogram.batch.growing_file import GrowingFile
from cpmodels.nonogram.batch.journal import Journal
from cpmodels.nonogram.batch.processes import ProcessPool
from cpmodels.nonogram.batch.sources import Reader, Sources
from cpmodels.nonogram.batch.tasks import Done, Settings, Task
from cpmodels.nonogram.models import ModelLike, as_model


def check(
    puzzles: Sources,
    *,
    max_solutions: int = 2,
    model: ModelLike = "runs",
    presolve: bool = True,
    time_limit: float | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    workers: int = 1,
    seed: int = 0,
    confirm: bool = False,
    format: str | None = None,
    output: PathLike | None = None,
    solutions: PathLike | None = None,
    resume: bool = False,
    overwrite: bool = False,
) -> Generator[Checked, None, None]:
    """Yield the verdict on each puzzle, in order. Nothing happens until you iterate.

    `puzzles` is a file, a folder or a `Puzzle`, or any iterable of them. `time_limit` is for each
    puzzle. `jobs` of them are solved at once, by default one a core, in processes of our own or
    on your `executor`. A puzzle that cannot be read, or crashes its worker, has status `error`.
    With `confirm`, so has one that the other model decides differently. `model` and `presolve` are
    as for `solve`. If your model raises, `error` has its traceback.

    `output` names a JSON Lines file of results, and `solutions` a file in the tournaments' format.
    If they exist, ask to `resume` or to `overwrite`. Closing the iterator stops the workers.
    """
    Budget(time_limit)  # refuses a bad limit now, rather than at each puzzle
    wanted = whole_number("max_solutions", max_solutions, 1)
    as_model(model)
    budget, log = Budget(None, workers, seed), cpsat.is_logging()
    settings = Settings(wanted, time_limit, bool(confirm), budget, model, bool(presolve), log)
    jobs = _default_jobs(settings) if jobs is None else whole_number("jobs", jobs, 1)
    if executor is not None and not callable(getattr(executor, "submit", None)):
        raise InputError(f"executor: expected a concurrent.futures.Executor, not {executor!r:.40}")
    outputs = Outputs(output, solutions, resume, overwrite)
    tasks = Reader(format, outputs.paths).tasks(puzzles)
    if executor is None:
        return _run(tasks, ProcessPool(min(jobs, MAX_WORKERS), settings), settings, outputs)
    return _run(tasks, ExecutorPool(executor, jobs, settings), settings, outputs)


@dataclass(frozen=True)
class Outputs:
    """Where results and solutions go, and what to do with those of an earlier run."""

    results: PathLike | None
    solutions: PathLike | None
    resume: bool
    overwrite: bool

    def __post_init__(self) -> None:
        for path in self.paths:
            if not isinstance(path, str | os.PathLike) or path in ("", "-"):
                raise InputError(f"output: expected the path of a file, not {path!r:.40}")
        if len({os.path.realpath(path) for path in self.paths}) < len(self.paths):
            raise InputError(f"{self.results}: results and solutions need a file each")
        if self.resume and self.results is None:
            raise InputError("--resume needs the results file: name it with --output")
        if self.resume and self.overwrite:
            raise InputError("expected --resume or --overwrite, not both")

    @property
    def paths(self) -> list[PathLike]:
        """The files that were asked for."""
        return [path for path in (self.results, self.solutions) if path is not None]

    def open(self, settings: Settings, stack: ExitStack) -> tuple[Journal | None, Answers | None]:
        """The writers of the files that were asked for. `stack` closes them."""
        journal = answers = None
        if self.results is not None:
            file = stack.enter_context(closing(GrowingFile(self.results)))
            journal = Journal(file, settings, resume=self.resume, overwrite=self.overwrite)
            stack.callback(journal.close)
        if self.solutions is not None:
            file = stack.enter_context(closing(GrowingFile(self.solutions)))
            answers = Answers(file, may_replace=self.resume or self.overwrite)
            stack.callback(answers.close)
        return journal, answers


def _run(
    tasks: Iterator[Task], pool: Pool, settings: Settings, outputs: Outputs
) -> Generator[Checked, None, None]:
    with ExitStack() as stack:
        journal, answers = outputs.open(settings, stack)
        writers = [writer for writer in (journal, answers) if writer]
        dispatcher = Dispatcher(journal.recall(tasks) if journal else tasks, pool)
        try:
            with closing(dispatcher):
                for task, outcome in _finished_tasks(dispatcher, settings):
                    for writer in writers:
                        writer.write(task, outcome)
                    yield outcome.checked
        except (KeyboardInterrupt, GeneratorExit, ConnectionError):
            if journal:
                journal.rescue(dispatcher.finished.values())
            raise
        for writer in writers:
            writer.finish()


def _finished_tasks(dispatcher: Dispatcher, settings: Settings) -> Iterator[Done]:
    """The tasks in order. A crash breaks a `ProcessPoolExecutor`, so our own pool takes over."""
    try:
        yield from dispatcher
    except BrokenExecutor as error:
        warnings.warn(f"{error} Going on in local processes.", stacklevel=1)
        dispatcher.change_pool(ProcessPool(_default_jobs(settings), settings))
        yield from dispatcher


def _default_jobs(settings: Settings) -> int:
    """Enough to fill the cores that this process may use."""
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    with suppress(OSError, ValueError):  # a container may have a smaller share
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores, -(-quota // period))
    return max(1, cores // settings.budget.workers)
