"""A caller's `concurrent.futures.Executor` as a crew, and a Dask cluster as such an executor."""

import contextlib
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from functools import partial
from importlib import import_module

from cpmodels.errors import InputError
from cpmodels.nonogram.batch.checked import Checked, crash
from cpmodels.nonogram.batch.dispatch import Progress
from cpmodels.nonogram.batch.tasks import SLICE_SECONDS, Settings, Task, perform

CHUNKS_PER_JOB = 2  # one running and one queued, so that no worker waits for a round trip
CONNECT_SECONDS = 10  # Dask's own 30 is long to wait on a mistyped port

Outcomes = tuple[list[Checked], float]


class ExecutorCrew:
    """Keeps `jobs` of the executor's workers busy. It never shuts the executor down."""

    def __init__(self, executor: Executor, jobs: int, settings: Settings) -> None:
        self._executor = executor
        self._room = jobs * CHUNKS_PER_JOB
        self._settings = settings
        self._running: dict[Future[Outcomes], list[Task]] = {}
        # One crash may fail many futures, so a task is blamed only if it fails with none beside it.
        self._suspects: list[Task] = []
        self._on_trial: Future[Outcomes] | None = None

    def has_room(self) -> bool:
        return len(self._running) < self._room and not self._suspects and not self._on_trial

    def assign(self, chunk: list[Task]) -> None:
        self._submit(chunk)

    def collect(self, timeout: float) -> Progress:
        if self._suspects and not self._running:
            self._on_trial = self._submit([self._suspects.pop(0)])
        wait(self._running, timeout, FIRST_COMPLETED)
        # `wait` overlooks the futures that a shutdown has cancelled.
        future = next((future for future in self._running if future.done()), None)
        return Progress() if future is None else self._account_for(future)

    def close(self) -> None:
        self._settings.budget.cancel()
        for future in self._running:
            future.cancel()

    def _submit(self, chunk: list[Task]) -> Future[Outcomes]:
        try:
            # As a partial, the chunk is opaque to Dask, which would search it for futures.
            future = self._executor.submit(partial(_perform_some, chunk, self._settings))
        except Exception as error:
            raise _lost(error) from error
        self._running[future] = chunk
        return future

    def _account_for(self, future: Future[Outcomes]) -> Progress:
        chunk = self._running.pop(future)
        was_alone, self._on_trial = future is self._on_trial, None
        if future.cancelled():
            raise _lost("its work was cancelled")
        if (error := future.exception()) is None:
            outcomes, seconds = future.result()
            done = list(zip(chunk, outcomes, strict=False))
            return Progress(done, seconds, chunk[len(done) :])
        if isinstance(error, BrokenExecutor):
            raise _lost(error) from error
        if not was_alone:
            self._suspects += chunk
            return Progress()
        self._require_working()
        (task,) = chunk
        return Progress([(task, crash(task.name, type(error).__name__))])

    def _require_working(self) -> None:
        """If even an empty chunk fails, as where cpmodels is missing, no puzzle is at fault."""
        future = self._submit([])
        del self._running[future]
        try:
            future.result()
        except Exception as error:
            raise _lost(error) from error


def _lost(cause: object) -> Exception:
    """The executor can do no more. No puzzle is known to be at fault, so none is reported."""
    kind = BrokenExecutor if isinstance(cause, BrokenExecutor) else ConnectionError
    return kind(f"the executor stopped working: {cause}")


def _perform_some(chunk: list[Task], settings: Settings) -> Outcomes:
    """The outcomes of the tasks that begin within one slice, and the seconds they took."""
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
