"""What one call may spend: time and cores. Every stage of the call shares one `Budget`.

Stages share out work, not time, so that one seed gives one answer on any machine. The unit of
work is CP-SAT's deterministic second, in which every other stage estimates its own.
"""

from __future__ import annotations

import math
import numbers
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from cpmodels.errors import GaveUpError, InputError, whole_number

MICROSECOND, NANOSECOND = 1e-6, 1e-9  # of work
POLL_SECONDS = 0.02  # how soon a thread that waits notices Ctrl-C or the deadline

OUT_OF_TIME = "time ran out"
MAX_SEED = 2**31 - 1  # CP-SAT's seed is an int32
MAX_WORKERS = 1024
LOADING = "loading"  # the stage of importing a library or compiling the kernels

running_stages: list[str] = []
"""The stages that are under way in this process, the latest last, for showing progress."""


@dataclass
class Stats:
    """What a result cost. CP-SAT's figures are summed over its runs, and are 0 if it never ran."""

    conflicts: int = 0
    branches: int = 0
    deterministic_time: float = 0.0
    """CP-SAT's own count of work: roughly seconds, but the same on every run."""
    variables: int = 0
    """Of the largest model that CP-SAT was given, as are the `constraints`."""
    constraints: int = 0
    stages: dict[str, float] = field(default_factory=dict)
    """The seconds spent in each stage that ran."""

    def to_dict(self) -> dict[str, Any]:
        """The figures as `--json` prints them."""
        return vars(self) | {
            "deterministic_time": round(self.deterministic_time, 6),
            "stages": {stage: round(seconds, 6) for stage, seconds in self.stages.items()},
        }


class Budget:
    """A clock that starts now, with the workers and the seed that the caller asked for."""

    def __init__(self, time_limit: float | None = None, workers: int = 1, seed: int = 0) -> None:
        self.workers = whole_number("workers", workers, 1, MAX_WORKERS)
        self.seed = whole_number("seed", seed, 0, MAX_SEED)
        self.spent = 0.0
        """The work done so far, that of its parts included."""
        self._stats = Stats()
        self._start = time.perf_counter()
        self._end = self._start + _seconds(time_limit)
        self._parent: Budget | None = None
        self._payer: Budget | None = None

    @property
    def whole(self) -> Budget:
        """The budget of the whole call, of which this may be a part."""
        return self._parent.whole if self._parent else self

    @property
    def elapsed(self) -> float:
        """Seconds since the budget was made."""
        return time.perf_counter() - self._start

    @property
    def solving_time(self) -> float:
        """Those seconds, less the wait for libraries and kernels to load."""
        return self.elapsed - self._stats.stages.get(LOADING, 0.0)

    @property
    def stats(self) -> Stats:
        """What has been recorded so far, in this budget and its parts."""
        return replace(self._stats, stages=dict(self._stats.stages))

    @property
    def remaining(self) -> float:
        """Seconds left: never negative, and infinite when there is no limit."""
        own = max(0.0, self._end - time.perf_counter())
        return own if self._parent is None else min(own, self._parent.remaining)

    @property
    def expired(self) -> bool:
        """Whether the time is up, or the budget was cancelled."""
        return self.remaining == 0

    def check(self) -> None:
        """Raise `GaveUpError` if the time is up. Long loops call this as they go."""
        if self.expired:
            raise GaveUpError(OUT_OF_TIME)

    def spend(self, work: float) -> None:
        """Count some work."""
        self.spent += work
        if self._payer is not None:
            self._payer.spend(work)

    def record(self, cost: Stats) -> None:
        """Count a run of CP-SAT, or the time of some stages."""
        stats = self._stats
        stats.conflicts += cost.conflicts
        stats.branches += cost.branches
        stats.deterministic_time += cost.deterministic_time
        if (cost.constraints, cost.variables) > (stats.constraints, stats.variables):
            stats.variables, stats.constraints = cost.variables, cost.constraints
        for stage, seconds in cost.stages.items():
            stats.stages[stage] = stats.stages.get(stage, 0.0) + seconds
        if self._payer is not None:
            self._payer.record(cost)

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        """Time a block as a stage. Any loading inside it counts as a stage of its own."""
        start = self.solving_time
        running_stages.append(name)
        try:
            yield
        finally:
            running_stages.remove(name)
            self.record(Stats(stages={name: self.solving_time - start}))

    def cancel(self) -> None:
        """End the time now. Another thread may call this to stop the work."""
        self._end = -math.inf

    def part(
        self,
        time_limit: float | None = None,
        *,
        workers: int | None = None,
        seed: int | None = None,
        counted: bool = True,
    ) -> Budget:
        """A budget for one piece of the work, which ends no later than this one.

        Unless `counted`, its work and statistics are not added to this one's.
        """
        part = Budget(
            time_limit,
            self.workers if workers is None else workers,
            self.seed if seed is None else seed % (MAX_SEED + 1),
        )
        part._parent, part._payer = self, self if counted else None
        return part


def _seconds(time_limit: float | None) -> float:
    if time_limit is None:
        return math.inf
    is_number = isinstance(time_limit, numbers.Real) and type(time_limit) is not bool
    if is_number and time_limit >= 0:
        return math.inf if time_limit > sys.float_info.max else float(time_limit)
    raise InputError(f"time limit: expected seconds, zero or more, not {time_limit!r:.40}")
