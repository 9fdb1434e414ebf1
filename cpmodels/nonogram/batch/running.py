"""A batch from start to end."""

import os
import warnings
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from cpmodels import cpsat
from cpmodels.budget import MAX_WORKERS, Budget
from cpmodels.errors import InputError, whole_number
from cpmodels.files import PathLike
from cpmodels.nonogram.batch.checked import Checked
from cpmodels.nonogram.batch.dispatch import Dispatcher, Pool
from cpmodels.nonogram.batch.executors import ExecutorPool
from cpmodels.nonogram.batch.extras import Extra
from cpmodels.nonogram.batch.outputs import Outputs
from cpmodels.nonogram.batch.processes import ProcessPool
from cpmodels.nonogram.batch.sources import Reader, Sources
from cpmodels.nonogram.batch.tasks import Done, Settings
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
    prove: bool = False,
    grade: bool = False,
    format: str | None = None,
    output: PathLike | None = None,
    solutions: PathLike | None = None,
    resume: bool = False,
    overwrite: bool = False,
) -> Generator[Checked, None, None]:
    """Yield the verdict on each puzzle, in order. Nothing happens until you iterate.

    `puzzles` is a file, a folder or a `Puzzle`, or any iterable of them. `time_limit` is for each
    puzzle. `jobs` of them are solved at once, by default up to one a core, in processes of our own
    or on your `executor`. A puzzle that cannot be read, or crashes its worker, has status `error`.
    With `confirm`, so has one that the other model decides differently. `model` and `presolve` are
    as for `solve`. If your model raises, `error` has its traceback. `prove` and `grade` give each
    result its `proved` and its `grade`.

    `output` names a file of results: a spreadsheet if it ends in `.csv`, and otherwise JSON Lines.
    `solutions` names a file in the tournaments' format. If they exist, ask to `resume` or to
    `overwrite`. Closing the iterator stops the workers.
    """
    Budget(time_limit)  # refuses a bad limit now, rather than at each puzzle
    wanted = whole_number("max_solutions", max_solutions, 1)
    as_model(model)
    if prove and wanted == 1:
        raise InputError("expected --prove or --first, not both: a proof decides uniqueness")
    outputs = Outputs(output, solutions, resume, overwrite)
    has_sheet = outputs.sheet is not None
    # These share the time limit. Each of the last two may take it all, but not on the same puzzle.
    asked: dict[Extra, bool] = {
        "details": has_sheet,
        "grade": grade,
        "proved": prove,
        "ambiguous": has_sheet,
    }
    extras = tuple(name for name in asked if asked[name])
    budget, log = Budget(None, workers, seed), cpsat.is_logging()
    settings = Settings(
        wanted, time_limit, bool(confirm), budget, model, bool(presolve), log, extras
    )
    pool = _pool(jobs, executor, settings)
    return _run(puzzles, Reader(format, outputs.paths), pool, settings, outputs)


def _pool(jobs: int | None, executor: Executor | None, settings: Settings) -> Pool:
    most = _default_jobs(settings) if jobs is None else whole_number("jobs", jobs, 1)
    if executor is None:
        return ProcessPool(min(most, MAX_WORKERS), settings, gradually=jobs is None)
    if not callable(getattr(executor, "submit", None)):
        raise InputError(f"executor: expected a concurrent.futures.Executor, not {executor!r:.40}")
    return ExecutorPool(executor, most, settings)


def _run(
    puzzles: Sources, reader: Reader, pool: Pool, settings: Settings, outputs: Outputs
) -> Generator[Checked, None, None]:
    with ExitStack() as stack:
        journal, sheet, answers = outputs.open(settings, stack)
        writers = [writer for writer in (journal, sheet, answers) if writer]
        # A solution is written under its `$` number, which only its file can tell.
        tasks = reader.tasks(puzzles, journal.covers if journal and not answers else None)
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
                if sheet and journal.has_grown:
                    sheet.finish()
            raise
        for writer in reversed(writers):  # the spreadsheet reads the journal
            writer.finish()


def _finished_tasks(dispatcher: Dispatcher, settings: Settings) -> Iterator[Done]:
    """The tasks in order. A crash breaks a `ProcessPoolExecutor`, so our own pool takes over."""
    try:
        yield from dispatcher
    except BrokenExecutor as error:
        warnings.warn(f"{error} Going on in local processes.", stacklevel=1)
        dispatcher.change_pool(_pool(None, None, settings))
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
