"""Running a batch on a caller's `concurrent.futures.Executor`, or on a Dask cluster."""

import contextlib
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from functools import partial
from importlib import import_module

from cpmodels.errors import InputError
from cpmodels.nonogram.batch.dispatch import Crash, Report
from cpmodels.nonogram.batch.tasks import SLICE_SECONDS, Outcome, Settings, Task

CHUNKS_PER_JOB = 2  # one running and one queued, so that no worker waits for a round trip
CONNECT_SECONDS = 10  # Dask's own 30 is long to wait on a mistyped port

Outcomes = tuple[list[Outcome], float]


class ExecutorPool:
    """Runs a batch's tasks on the caller's Executor, which it never shuts down.

    One crash there may fail many futures, so a chunk is alone only when no other is running.
    """

    def __init__(self, executor: Executor, jobs: int, settings: Settings) -> None:
        self._executor = executor
        self._most_chunks = jobs * CHUNKS_PER_JOB
        self._settings = settings
        self._running: dict[Future[Outcomes], list[Task]] = {}
        self._is_alone = False  # whether the latest chunk was submitted to run alone

    def has_room(self, alone: bool) -> bool:
        return len(self._running) < (1 if alone or self._is_alone else self._most_chunks)

    def grow_for(self, waiting: int) -> bool:
        return False

    def submit(self, chunk: list[Task], alone: bool) -> None:
        self._running[self._start(chunk)] = chunk
        self._is_alone = alone

    def collect(self, timeout: float) -> Report | Crash:
        wait(self._running, timeout, FIRST_COMPLETED)
        # `wait` overlooks the futures that a shutdown has cancelled.
        future = next((future for future in self._running if future.done()), None)
        if future is None:
            return Report()
        chunk = self._running.pop(future)
        if future.cancelled():
            raise _stopped("its work was cancelled")
        if (error := future.exception()) is None:
            outcomes, seconds = future.result()
            return Report(list(zip(chunk, outcomes, strict=False)), seconds, chunk[len(outcomes) :])
        if isinstance(error, BrokenExecutor):
            raise _stopped(error) from error
        # If even an empty chunk fails, as where cpmodels is missing, no puzzle is at fault.
        if self._is_alone and (defect := self._start([]).exception()):
            raise _stopped(defect) from defect
        return Crash(chunk, type(error).__name__, self._is_alone)

    def close(self) -> None:
        self._settings.budget.cancel()
        for future in self._running:
            future.cancel()

    def _start(self, chunk: list[Task]) -> Future[Outcomes]:
        try:
            # Inside a partial, the chunk is hidden from Dask, which would search it for futures.
            return self._executor.submit(partial(_perform_some, chunk, self._settings))
        except Exception as error:
            raise _stopped(error) from error


def _stopped(cause: object) -> Exception:
    """The error for an executor that can do no more, through no known fault of a puzzle."""
    kind = BrokenExecutor if isinstance(cause, BrokenExecutor) else ConnectionError
    return kind(f"the executor stopped working: {cause}")


def _perform_some(chunk: list[Task], settings: Settings) -> Outcomes:
    """The outcomes of the tasks that begin within one slice, and the seconds they took."""
    from cpmodels.nonogram.batch.performing import perform

    start, outcomes = time.perf_counter(), []
    for task in chunk:
        outcomes.append(perform(task, settings))
        if time.perf_counter() - start > SLICE_SECONDS:
            break
    return outcomes, time.perf_counter() - start


@contextlib.contextmanager
def connect(address: str) -> Iterator[tuple[Executor, int]]:
    """The cluster whose scheduler is at `address`, and how many puzzles it can solve at once."""
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise InputError("--scheduler needs Dask: install cpmodels with its dask extra") from None
    if not address.strip():  # Dask would start a cluster of its own, or use a configured one
        raise InputError("--scheduler: expected an address such as tcp://127.0.0.1:8786")
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except OSError as error:
        raise InputError(f"{address}: no Dask scheduler answers there") from error
    except (ValueError, TypeError) as error:
        raise InputError(f"{address}: not a scheduler's address: {error}") from error
    try:
        if not client.nthreads():
            warnings.warn(f"{address} has no workers yet; waiting for one", stacklevel=1)
            client.wait_for_workers(1)
        yield client.get_executor(pure=False), sum(client.nthreads().values())
    finally:
        client.close()
