"""Spreading tasks over workers, and putting their results back in order.

Most puzzles take about a millisecond and a few take minutes. So tasks travel in chunks sized by
the recent pace, and a worker that meets a slow puzzle hands the rest of its chunk back. Whatever
is finished behind a slow puzzle waits here, up to a fixed number.
"""

import heapq
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from cpmodels.nonogram.batch.checked import Checked, with_traceback
from cpmodels.nonogram.batch.tasks import SLICE_SECONDS, Done, Task

CHUNK_SECONDS = SLICE_SECONDS / 2  # so that few chunks are cut short
MAX_CHUNK = 128  # by this size, the round trip is lost in the time of the easiest puzzles
WINDOW = 8192  # tasks begun but not yet yielded: some 15 MiB of results at 25x25
POLL_SECONDS = 0.1  # an endless wait would not see Ctrl-C on Windows


class Progress(NamedTuple):
    """News from a crew."""

    done: Sequence[Done] = ()
    seconds: float = 0.0
    """What `done` took."""
    returned: Sequence[Task] = ()
    """Tasks to assign again."""


class Crew(Protocol):
    """Some workers. Every task assigned to them comes back once, done or returned."""

    def has_room(self) -> bool:
        """Whether another chunk may be assigned now."""

    def assign(self, chunk: list[Task]) -> None:
        """Start work on a chunk."""

    def collect(self, timeout: float) -> Progress:
        """Wait for the next news, which is empty if `timeout` seconds pass first."""

    def close(self) -> None:
        """Stop all work now."""


class Dispatcher:
    """Iterates over finished tasks in their order, and keeps the crew busy as it does."""

    def __init__(self, tasks: Iterator[Task], crew: Crew) -> None:
        self.finished: dict[int, Done] = {}
        """By number, whatever has not been yielded yet."""
        self._tasks = tasks
        self._crew = crew
        self._assigned: dict[int, Task] = {}
        self._ready: list[Task] = []  # a heap, since the earliest holds up the output
        self._taken = self._yielded = 0
        self._exhausted = False
        self._chunk_size = 1

    def __iter__(self) -> Iterator[Done]:
        while not self._exhausted or self._yielded < self._taken:
            self._assign()
            if self._yielded < self._taken:
                in_hand = self._yielded in self.finished
                self._absorb(self._crew.collect(0 if in_hand else POLL_SECONDS))
                self._assign()
            while self._yielded in self.finished:
                yield self.finished[self._yielded]
                del self.finished[self._yielded]
                self._yielded += 1

    def change_crew(self, crew: Crew) -> None:
        """Give all unfinished work to another crew. Iterating again goes on from there."""
        self._absorb(Progress(returned=list(self._assigned.values())))
        self._crew = crew

    def close(self) -> None:
        """Stop the crew."""
        self._crew.close()

    def _assign(self) -> None:
        self._read_ahead()
        while self._ready and self._crew.has_room():
            size = min(self._chunk_size, len(self._ready))
            chunk = [heapq.heappop(self._ready) for _ in range(size)]
            self._assigned.update((task.number, task) for task in chunk)
            self._crew.assign(chunk)
            self._read_ahead()

    def _read_ahead(self) -> None:
        """Have a chunk ready, so that no worker waits while files are read."""
        while len(self._ready) < self._chunk_size and (task := self._take()):
            if not isinstance(task.work, Checked):
                heapq.heappush(self._ready, task)
                continue
            self.finished[task.number] = (task, task.work)
            if self._yielded in self.finished:
                break  # a long run of known outcomes should flow through, not fill the window

    def _take(self) -> Task | None:
        if self._exhausted or self._taken - self._yielded >= WINDOW:
            return None
        task = next(self._tasks, None)
        self._exhausted = task is None
        self._taken += task is not None
        return task

    def _absorb(self, progress: Progress) -> None:
        for task, checked in progress.done:
            self.finished[task.number] = (self._assigned.pop(task.number), with_traceback(checked))
        for task in progress.returned:
            heapq.heappush(self._ready, self._assigned.pop(task.number))
        if progress.done and progress.seconds:
            fitting = int(len(progress.done) * CHUNK_SECONDS / progress.seconds)
            self._chunk_size = max(1, min(fitting, 2 * self._chunk_size, MAX_CHUNK))
