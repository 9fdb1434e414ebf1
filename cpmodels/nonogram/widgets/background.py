"""Solving off the thread that takes the author's strokes."""

import atexit
import threading
from collections.abc import Callable

from cpmodels.budget import Budget


class Job:
    """Work on a thread of its own, which stops soon after its budget is cancelled."""

    def __init__(self, work: Callable[[Budget], None], budget: Budget, after: "Job | None") -> None:
        """Start `work` once the job `after` has ended, so that only one solver runs at a time."""
        self.budget = budget
        self._after = after
        self._thread = threading.Thread(target=self._run, args=[work], daemon=True)
        atexit.register(self._stop)  # a solver still running when Python ends would abort it
        self._thread.start()

    def wait(self) -> None:
        """Block until the work has ended."""
        self._thread.join()

    def _run(self, work: Callable[[Budget], None]) -> None:
        try:
            if self._after:
                self._after.wait()
                self._after = None
            work(self.budget)
        finally:
            atexit.unregister(self._stop)

    def _stop(self) -> None:
        self.budget.cancel()
        self.wait()
