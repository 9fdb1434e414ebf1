"""The program of a worker process: chunks come on standard input, reports go to standard output."""

import logging
import os
import pickle
import queue
import sys
import threading
import time
import warnings
from collections import deque
from typing import BinaryIO, NamedTuple

from cpmodels.nonogram.batch.checked import Checked
from cpmodels.nonogram.batch.tasks import SLICE_SECONDS, Settings, Task, perform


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
    threading.Thread(target=_listen, args=(sys.stdin.buffer, orders), daemon=True).start()
    warnings.showwarning = lambda message, *_, **__: parent.send(Notice(str(message)))
    logger = logging.getLogger("cpmodels")
    logger.addHandler(parent)
    logger.setLevel(logging.INFO)
    while True:
        tasks, settings = orders.get()
        _Chunk(tasks, parent).run(settings)


def _listen(stream: BinaryIO, orders: Orders) -> None:
    """The stream ends when the parent does, however it died, and so then does this process."""
    try:
        while True:
            orders.put(pickle.load(stream))
    finally:
        os._exit(0)
