"""Our own worker processes: chunks go to their standard input, and reports come from their output.

They are fresh interpreters that import only cpmodels, and each has its own pipe, so a crash has
one address. A library's pool is not enough. One crash breaks all of it, and its workers outlive a
killed parent. The standard one also runs the user's script again. loky's does not, but it starts
two more processes, which doubles the cost of a small batch, and cannot start in a daemonic process.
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
import traceback
import warnings
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

import cloudpickle

from cpmodels.nonogram.batch.checked import Checked, crash
from cpmodels.nonogram.batch.dispatch import Progress
from cpmodels.nonogram.batch.tasks import SLICE_SECONDS, Settings, Task, perform

_PROGRAM = """\
import sys
sys.path[:] = sys.argv[1:]
from cpmodels.nonogram.batch.processes import serve
serve()
"""


class Report(NamedTuple):
    """The outcomes of the first tasks that a worker holds."""

    outcomes: list[Checked]
    seconds: float
    kept: int
    """How many of the following tasks it still holds. It hands back the others."""


class Notice(NamedTuple):
    """A warning, or with a `logger` a log message, for the parent to pass on."""

    text: str
    logger: str | None = None
    level: int = logging.WARNING


Inbox = queue.SimpleQueue[tuple["_Worker", Report | Notice | None]]
"""What each worker has said. None means that it died."""


class ProcessCrew:
    """Up to `jobs` processes, each started when there is work for it."""

    def __init__(self, jobs: int, settings: Settings) -> None:
        self._jobs = jobs
        self._settings = settings
        self._workers: list[_Worker] = []
        self._inbox = Inbox()
        self._suspects: list[Task] = []  # were in a chunk that crashed, so each is redone alone
        self._logged: set[Notice] = set()

    def has_room(self) -> bool:
        return sum(bool(worker.tasks) for worker in self._workers) < self._jobs

    def assign(self, chunk: list[Task]) -> None:
        if all(worker.tasks for worker in self._workers):
            with _interrupts_blocked():
                self._workers.append(_Worker(self._inbox))
        next(worker for worker in self._workers if not worker.tasks).give(chunk, self._settings)

    def collect(self, timeout: float) -> Progress:
        try:
            worker, message = self._inbox.get(timeout=timeout)
        except queue.Empty:
            return Progress()
        if isinstance(message, Notice):
            self._pass_on(message)
            return Progress()
        progress = self._bury(worker) if message is None else worker.account_for(message)
        while self._suspects and self.has_room():
            self.assign([self._suspects.pop(0)])
        return progress

    def close(self) -> None:
        for worker in self._workers:
            worker.process.kill()
        while self._workers:
            self._workers.pop().reap()

    def _bury(self, worker: "_Worker") -> Progress:
        self._workers.remove(worker)
        code = worker.reap()
        if len(worker.tasks) != 1:
            self._suspects += worker.tasks
            return Progress()
        (task,) = worker.tasks
        cause = signal.strsignal(-code) if code < 0 else f"exit code {code}"
        return Progress([(task, crash(task.name, cause))])

    def _pass_on(self, notice: Notice) -> None:
        if notice.logger is None:
            warnings.warn(notice.text, stacklevel=1)
        elif notice not in self._logged:  # every worker says the same of compiling the kernels
            self._logged.add(notice)
            logging.getLogger(notice.logger).log(notice.level, notice.text)


class _Worker:
    def __init__(self, inbox: Inbox) -> None:
        self.tasks: list[Task] = []
        self.process = subprocess.Popen(
            [sys.executable, "-c", _PROGRAM, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={"OPENBLAS_NUM_THREADS": "1", **os.environ},  # numpy would start a thread a core
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # Windows' Ctrl-C
        )
        assert self.process.stdin
        assert self.process.stdout
        self._orders, self._reports = self.process.stdin, self.process.stdout
        threading.Thread(target=self._listen, args=(inbox,), daemon=True).start()

    def give(self, chunk: list[Task], settings: Settings) -> None:
        self.tasks = chunk
        order = cloudpickle.dumps((chunk, settings))  # carries along what a notebook has defined
        with contextlib.suppress(OSError):  # if it has died, the inbox will say so
            self._orders.write(order)
            self._orders.flush()

    def account_for(self, report: Report) -> Progress:
        done = list(zip(self.tasks, report.outcomes, strict=False))
        rest = self.tasks[len(done) :]
        self.tasks = rest[: report.kept]
        return Progress(done, report.seconds, rest[report.kept :])

    def reap(self) -> int:
        self.process.kill()
        with contextlib.suppress(OSError):
            self._orders.close()
        return self.process.wait()

    def _listen(self, inbox: Inbox) -> None:
        # A worker that dies in mid-message leaves half a pickle, which may raise anything.
        with self._reports, contextlib.suppress(Exception):
            while True:
                inbox.put((self, pickle.load(self._reports)))
        inbox.put((self, None))


@contextlib.contextmanager
def _interrupts_blocked() -> Iterator[None]:
    """A child inherits the block, so Ctrl-C is the parent's alone, even while the child starts."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


# The rest runs in the worker.


class _Parent(logging.Handler):
    """The line to the parent. Any thread may send on it."""

    def __init__(self) -> None:
        super().__init__()
        self._stream = os.fdopen(os.dup(1), "wb")
        self._sending = threading.Lock()
        os.dup2(2, 1)  # a stray print must not garble the reports

    def send(self, message: Report | Notice) -> None:
        with self._sending:
            try:
                self._stream.write(pickle.dumps(message))
                self._stream.flush()
            except OSError:
                os._exit(0)

    def emit(self, record: logging.LogRecord) -> None:
        self.send(Notice(record.getMessage(), record.name, record.levelno))


class _Chunk:
    """Reports when it is done, and once before that if it outlasts its slice."""

    def __init__(self, tasks: list[Task], parent: _Parent) -> None:
        self._todo = deque(tasks)  # the first is the one being solved
        self._outcomes: list[Checked] = []
        self._parent = parent
        self._lock = threading.Lock()
        self._start = time.perf_counter()

    def run(self, settings: Settings) -> None:
        alarm = threading.Timer(SLICE_SECONDS, self._cut_short)
        alarm.start()
        while self._todo:
            outcome = perform(self._todo[0], settings)
            with self._lock:
                self._todo.popleft()
                self._outcomes.append(outcome)
        alarm.cancel()
        with self._lock:
            self._report()

    def _cut_short(self) -> None:
        with self._lock:
            if self._todo:
                while len(self._todo) > 1:
                    self._todo.pop()
                self._report()

    def _report(self) -> None:
        seconds = time.perf_counter() - self._start
        self._parent.send(Report(self._outcomes, seconds, len(self._todo)))
        self._outcomes = []


Orders = queue.SimpleQueue[tuple[list[Task], Settings]]


def serve() -> None:
    """Solve chunks until the parent goes away."""
    parent, orders = _Parent(), Orders()
    threading.Thread(target=_listen, args=(_take_standard_input(), orders), daemon=True).start()
    warnings.showwarning = lambda message, *_, **__: parent.send(Notice(str(message)))
    logger = logging.getLogger("cpmodels")
    logger.addHandler(parent)
    logger.setLevel(logging.INFO)
    while True:
        tasks, settings = orders.get()
        _Chunk(tasks, parent).run(settings)


def _take_standard_input() -> BinaryIO:
    """Move the pipe to a descriptor that no library knows of, and leave an empty input behind.

    On Windows, loading numpy inspects standard input, and that waits behind any thread's read of
    the same pipe (numpy issue 24290). Ours would never end, since the parent waits for us.
    """
    orders = os.fdopen(os.dup(0), "rb")
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return orders


def _listen(stream: BinaryIO, orders: Orders) -> None:
    """The stream ends when the parent does, however it died, and so then does this process."""
    try:
        with contextlib.suppress(EOFError, pickle.UnpicklingError):
            while True:
                orders.put(pickle.load(stream))
    except Exception:  # such as a module that the user's model needs, and that cannot be imported
        traceback.print_exc()
        os._exit(1)
    finally:
        os._exit(0)
