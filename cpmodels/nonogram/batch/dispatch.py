"""Spreading tasks over workers, and putting their results back in order.

Most puzzles take about a millisecond and a few take minutes. So tasks travel in chunks, sized by
the recent pace, and a worker that meets a slow puzzle hands the rest of its chunk back. Results
that are ready before a slow puzzle's wait here for their turn.

When a worker dies, each task that was lost is run again alone, to find the one that kills it.
"""

import heapq
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from cpmodels.nonogram.batch.checked import Checked, crash
from cpmodels.nonogram.batch.tasks import SLICE_SECONDS, Done, Outcome, Task

CHUNK_SECONDS = SLICE_SECONDS / 2  # so that few chunks are cut short
MAX_CHUNK = 128  # at this size, even the easiest puzzles take far longer than the round trip
WINDOW = 8192  # the most tasks that are begun but not yet yielded, which bounds the memory
POLL_SECONDS = 0.1  # an endless wait would not see Ctrl-C on Windows


class Report(NamedTuple):
    """What has become of some tasks that a pool was given."""

    done: Sequence[Done] = ()
    seconds: float = 0.0
    """The time that `done` took."""
    returned: Sequence[Task] = ()
    """Tasks that were not begun."""


class Crash(NamedTuple):
    """The death of a worker."""

    lost: Sequence[Task]
    cause: str
    was_alone: bool
    """Whether only the `lost` tasks can have caused it."""


class Pool(Protocol):
    """Some workers. Every task that they are given comes back once: done, returned or lost."""

    def has_room(self, alone: bool) -> bool:
        """Whether a chunk may be submitted now."""

    def grow_for(self, waiting: int) -> bool:
        """Add workers if so many tasks are worth it. Returns whether more tasks could add more."""

    def submit(self, chunk: list[Task], alone: bool) -> None:
        """Start work on a chunk. If `alone`, run it where no other chunk's crash can reach it."""

    def collect(self, timeout: float) -> Report | Crash:
        """Wait for the next report, which is empty if `timeout` seconds pass first."""

    def close(self) -> None:
        """Stop all work now."""


class Dispatcher:
    """Iterates over finished tasks in their order, and keeps the pool busy as it does."""

    def __init__(self, tasks: Iterator[Task], pool: Pool) -> None:
        self.finished: dict[int, Done] = {}
        """The finished tasks that have not been yielded yet, by number."""
        self._tasks = tasks
        self._pool = pool
        self._running: dict[int, Task] = {}
        self._ready: list[Task] = []  # a heap, since the earliest holds up the output
        self._suspects: list[Task] = []  # lost in a crash, and waiting to be run alone
        self._taken = self._yielded = 0
        self._exhausted = False
        self._chunk_size = 1

    def __iter__(self) -> Iterator[Done]:
        while not self._exhausted or self._yielded < self._taken:
            self._fill_pool()
            if self._yielded < self._taken:
                is_busy = self._yielded in self.finished or self._look_further()
                self._collect(0 if is_busy else POLL_SECONDS)
                self._fill_pool()
            while self._yielded in self.finished:
                yield self.finished[self._yielded]
                del self.finished[self._yielded]
                self._yielded += 1

    def change_pool(self, pool: Pool) -> None:
        """Give all unfinished work to another pool. Iterating again goes on from there."""
        self._take_report(Report(returned=list(self._running.values())))
        self._pool = pool

    def close(self) -> None:
        """Stop the pool."""
        self._pool.close()

    def _fill_pool(self) -> None:
        while self._suspects and self._pool.has_room(alone=True):
            self._submit([self._suspects.pop(0)], alone=True)
        self._read_ahead(self._chunk_size)  # so that no worker waits while files are read
        while self._ready and not self._suspects and self._pool.has_room(alone=False):
            size = min(self._chunk_size, len(self._ready))
            self._submit([heapq.heappop(self._ready) for _ in range(size)], alone=False)
            self._read_ahead(self._chunk_size)

    def _submit(self, chunk: list[Task], alone: bool) -> None:
        self._running.update((task.number, task) for task in chunk)
        self._pool.submit(chunk, alone)

    def _look_further(self) -> bool:
        """Read one more task, if the pool's size depends on how many there are. True if it did."""
        taken = self._taken
        if self._pool.grow_for(len(self._ready)):
            self._read_ahead(len(self._ready) + 1)
        return self._taken > taken

    def _read_ahead(self, wanted: int) -> None:
        while len(self._ready) < wanted and (task := self._next_task()):
            if not isinstance(task.work, Checked):
                heapq.heappush(self._ready, task)
                continue
            self.finished[task.number] = (task, Outcome(task.work))
            if self._yielded in self.finished and len(self.finished) >= MAX_CHUNK:
                break  # a long run of known results should flow through, not fill the window

    def _next_task(self) -> Task | None:
        if self._exhausted or self._taken - self._yielded >= WINDOW:
            return None
        task = next(self._tasks, None)
        self._exhausted = task is None
        self._taken += task is not None
        return task

    def _collect(self, timeout: float) -> None:
        match self._pool.collect(timeout):
            case Report() as report:
                self._take_report(report)
            case Crash(lost=[task], cause=cause, was_alone=True):
                self._take_report(Report([(task, Outcome(crash(task.name, cause)))]))
            case Crash(lost=lost):
                self._suspects += [self._running.pop(task.number) for task in lost]

    def _take_report(self, report: Report) -> None:
        for task, outcome in report.done:
            self.finished[task.number] = (self._running.pop(task.number), outcome)
        for task in report.returned:
            heapq.heappush(self._ready, self._running.pop(task.number))
        if report.done and report.seconds:
            fitting = int(len(report.done) * CHUNK_SECONDS / report.seconds)
            self._chunk_size = max(1, min(fitting, 2 * self._chunk_size, MAX_CHUNK))
