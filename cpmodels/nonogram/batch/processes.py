"""Our own pool of processes, each of which runs `worker.py`.

They are fresh interpreters that import only cpmodels. Each has its own pipes, so we know which
tasks a crash has lost. A library's pool will not do: one crash breaks all of it, and its workers
outlive a killed parent. The standard one also runs the user's script again. loky's does not, but
it starts two more processes, which doubles the cost of a small batch, and it cannot start in a
daemonic process.

Each worker loads the kernels for itself, which takes longer than a small batch does. So unless the
caller names a number of jobs, one worker begins alone. Others are added when there is enough to do,
and get no task until they have loaded, so the batch never waits for one.
"""

import contextlib
import logging
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
import warnings
from collections.abc import Iterator

from cpmodels.errors import InputError
from cpmodels.nonogram.batch.dispatch import Crash, Report
from cpmodels.nonogram.batch.tasks import WARM_UP, Notice, Results, Settings, Task
from cpmodels.nonogram.batch.user_models import pickled
from cpmodels.nonogram.models import is_built_in, name_of

FLUSH_SECONDS = 2  # the time that a worker gets to flush the files of a user's model, and exit
WORTH_SECONDS = 3  # of work that others could do; a worker takes about a second to start and load
USUAL_SECONDS = 0.002  # to solve a puzzle, until the batch's own pace is known

_PROGRAM = """\
import sys
sys.path[:] = sys.argv[1:]
from cpmodels.nonogram.batch.worker import serve
serve()
"""

Inbox = queue.SimpleQueue[tuple["_Worker", Results | Notice | None]]
"""What each worker has sent. None means that it died."""


class ProcessPool:
    """Up to `jobs` processes, each started when there is work for it. Every chunk runs alone."""

    def __init__(self, jobs: int, settings: Settings, *, gradually: bool) -> None:
        try:
            self._pickled_settings = pickle.dumps(settings)
        except Exception as error:
            raise InputError(
                f"model: {name_of(settings.model)} uses something that cannot be sent to a worker "
                f"process ({error}). Make that inside the function, or pass a ThreadPoolExecutor"
            ) from error
        self._jobs = 1 if gradually else jobs
        """How many chunks may run at once."""
        self._spare = jobs - self._jobs
        """How many more workers may be added."""
        self._start: float | None = None
        self._solved, self._solving_seconds = 1, USUAL_SECONDS
        self._runs_users_model = not is_built_in(settings.model)
        self._workers: list[_Worker] = []
        self._inbox = Inbox()
        self._logged: set[Notice] = set()

    def has_room(self, alone: bool) -> bool:
        return sum(bool(worker.tasks) for worker in self._workers) < self._jobs

    def grow_for(self, waiting: int) -> bool:
        if self._spare and self._start is not None:
            idle = self._spare * (time.perf_counter() - self._start)
            if idle + waiting * self._solving_seconds / self._solved >= WORTH_SECONDS:
                warming = sum(worker.is_warming for worker in self._workers)
                for _ in range(min(self._spare, waiting - warming)):
                    self._spare -= 1
                    worker = self._new_worker()
                    worker.is_warming = True
                    worker.send(pickle.dumps(WARM_UP))
        return self._spare > 0

    def submit(self, chunk: list[Task], alone: bool) -> None:
        self._start = self._start or time.perf_counter()
        idle = (worker for worker in self._workers if not worker.tasks and not worker.is_warming)
        worker = next(idle, None) or self._new_worker()
        worker.tasks = chunk
        worker.send(pickled(chunk))

    def collect(self, timeout: float) -> Report | Crash:
        try:
            worker, message = self._inbox.get(timeout=timeout)
        except queue.Empty:
            return Report()
        if isinstance(message, Results):
            if worker.is_warming:
                worker.is_warming = False
                self._jobs += 1
            self._solved += len(message.outcomes)
            self._solving_seconds += sum(outcome.checked.seconds for outcome in message.outcomes)
            return worker.report(message)
        if isinstance(message, Notice):
            self._pass_on(message)
            return Report()
        self._workers.remove(worker)
        code = worker.stop(0)
        cause = signal.strsignal(-code) if code < 0 else None
        return Crash(worker.tasks, cause or f"exit code {code}", was_alone=True)

    def close(self) -> None:
        for worker in self._workers:
            if self._runs_users_model:
                worker.close_input()  # which has it flush the model's files, and exit
            else:
                worker.process.kill()
        while self._workers:
            self._workers.pop().stop(FLUSH_SECONDS if self._runs_users_model else 0)

    def _new_worker(self) -> "_Worker":
        with _interrupts_blocked():
            self._workers.append(worker := _Worker(self._inbox))
        worker.send(self._pickled_settings)
        return worker

    def _pass_on(self, notice: Notice) -> None:
        if notice.logger is None:
            warnings.warn(notice.text, stacklevel=1)
        elif notice not in self._logged:  # every worker would repeat it
            self._logged.add(notice)
            logging.getLogger(notice.logger).log(notice.level, notice.text)


class _Worker:
    """A worker process, as its parent sees it."""

    def __init__(self, inbox: Inbox) -> None:
        self.tasks: list[Task] = []
        self.is_warming = False
        self.process = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={"OPENBLAS_NUM_THREADS": "1", **os.environ},  # numpy would start a thread a core
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # Windows' Ctrl-C
        )
        assert self.process.stdin
        assert self.process.stdout
        self._input, self._output = self.process.stdin, self.process.stdout
        threading.Thread(target=self._listen, args=(inbox,), daemon=True).start()

    def send(self, data: bytes) -> None:
        with contextlib.suppress(OSError):  # if it has died, the inbox will say so
            self._input.write(data)
            self._input.flush()

    def report(self, results: Results) -> Report:
        done = list(zip(self.tasks, results.outcomes, strict=False))
        rest = self.tasks[len(done) :]
        self.tasks = rest[: results.kept]
        return Report(done, results.seconds, rest[results.kept :])

    def close_input(self) -> None:
        with contextlib.suppress(OSError):
            self._input.close()

    def stop(self, patience: float) -> int:
        """Kill the process unless it exits within `patience` seconds. Returns its exit code."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(patience)
        self.process.kill()
        self.close_input()
        return self.process.wait()

    def _listen(self, inbox: Inbox) -> None:
        # A worker that dies in mid-message leaves half a pickle, which may raise anything.
        with self._output, contextlib.suppress(Exception):
            while True:
                inbox.put((self, pickle.load(self._output)))
        inbox.put((self, None))


@contextlib.contextmanager
def _interrupts_blocked() -> Iterator[None]:
    """Block Ctrl-C. A child started meanwhile inherits the block, so only the parent sees it."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
