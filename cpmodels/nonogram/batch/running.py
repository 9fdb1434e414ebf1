"""A batch from start to end."""

from __future__ import annotations

import contextlib
import os
import warnings
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor, Executor
from pathlib import Path

from cpmodels.budget import MAX_WORKERS, Budget
from cpmodels.checks import whole_number
from cpmodels.errors import InputError
from cpmodels.files import PathLike
from cpmodels.nonogram.batch.checked import Checked
from cpmodels.nonogram.batch.dispatch import Crew, Dispatcher
from cpmodels.nonogram.batch.executors import ExecutorCrew
from cpmodels.nonogram.batch.outputs import Outputs
from cpmodels.nonogram.batch.processes import ProcessCrew
from cpmodels.nonogram.batch.sources import Reader, Sources
from cpmodels.nonogram.batch.tasks import Done, Settings, Task


def check(
    puzzles: Sources,
    *,
    max_solutions: int = 2,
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
    With `confirm`, so has one that the other model decides differently.

    `output` names a JSON Lines file of results, and `solutions` a file in the tournaments' format.
    If they exist, ask to `resume` or to `overwrite`. Closing the iterator stops the workers.
    """
    Budget(time_limit)  # refuses a bad limit now, and not once a puzzle
    wanted = whole_number("max_solutions", max_solutions, 1)
    settings = Settings(wanted, time_limit, bool(confirm), Budget(None, workers, seed))
    jobs = _default_jobs(settings) if jobs is None else whole_number("jobs", jobs, 1)
    if executor is not None and not callable(getattr(executor, "submit", None)):
        raise InputError(f"executor: expected a concurrent.futures.Executor, not {executor!r:.40}")
    outputs = Outputs(output, solutions, resume, overwrite)
    tasks = Reader(format, outputs.paths).tasks(puzzles)
    if executor is None:
        return _run(tasks, ProcessCrew(min(jobs, MAX_WORKERS), settings), settings, outputs)
    return _run(tasks, ExecutorCrew(executor, jobs, settings), settings, outputs)


def _run(
    tasks: Iterator[Task], crew: Crew, settings: Settings, outputs: Outputs
) -> Generator[Checked, None, None]:
    with contextlib.ExitStack() as stack:
        journal, answers = outputs.open(settings, stack)
        writers = [writer for writer in (journal, answers) if writer]
        dispatcher = Dispatcher(journal.recall(tasks) if journal else tasks, crew)
        try:
            with contextlib.closing(dispatcher):
                for task, checked in _outlasting_executor(dispatcher, settings):
                    for writer in writers:
                        writer.write(task, checked)
                    yield checked
        except (KeyboardInterrupt, GeneratorExit, ConnectionError):
            if journal:
                journal.rescue(dispatcher.finished.values())
            raise
        for writer in writers:
            writer.finish()


def _outlasting_executor(dispatcher: Dispatcher, settings: Settings) -> Iterator[Done]:
    """One crash breaks a `ProcessPoolExecutor` for good, but must not cost the batch."""
    try:
        yield from dispatcher
    except BrokenExecutor as error:
        warnings.warn(f"{error} Going on in local processes.", stacklevel=1)
        dispatcher.change_crew(ProcessCrew(_default_jobs(settings), settings))
        yield from dispatcher


def _default_jobs(settings: Settings) -> int:
    """Enough to fill the cores that this process may use."""
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    with contextlib.suppress(OSError, ValueError):  # a container may have a smaller share
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores, -(-quota // period))
    return max(1, cores // settings.budget.workers)
