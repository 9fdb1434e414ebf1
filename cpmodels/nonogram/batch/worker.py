"""The program of one of our worker processes.

It reads pickles from standard input: the batch's settings, and then chunks of tasks. It writes
pickles to standard output: results, and any warnings. It ends when its input does.
"""

import contextlib
import gc
import logging
import os
import pickle
import queue
import threading
import time
import traceback
import warnings
from collections import deque
from pathlib import Path
from typing import Any, BinaryIO

from cpmodels.files import flush_open_files
from cpmodels.nonogram.batch.performing import perform, warm_up
from cpmodels.nonogram.batch.tasks import (
    SLICE_SECONDS,
    WARM_UP,
    Notice,
    Outcome,
    Results,
    Settings,
    Task,
)


def serve() -> None:
    """Solve chunks until the parent closes the pipe, or dies."""
    gc.set_threshold(50_000)  # the libraries' many objects live on, and a puzzle's have few cycles
    parent, inbox = _Parent(), queue.SimpleQueue[Any]()
    threading.Thread(target=_listen, args=(_take_standard_input(), inbox), daemon=True).start()
    warnings.showwarning = lambda message, *_, **__: parent.send(Notice(str(message)))
    logger = logging.getLogger("cpmodels")
    logger.addHandler(parent)
    logger.setLevel(logging.INFO)
    settings = inbox.get()
    while True:
        if (message := inbox.get()) == WARM_UP:
            warm_up(settings)
            parent.send(Results([], 0.0, 0))
        else:
            _Chunk(message, parent).run(settings)


class _Parent(logging.Handler):
    """The pipe to the parent. Any thread may send on it."""

    def __init__(self) -> None:
        super().__init__()
        self._stream = os.fdopen(os.dup(1), "wb")
        self._sending = threading.Lock()
        os.dup2(2, 1)  # a stray print must not garble the pickles

    def send(self, message: Results | Notice) -> None:
        with self._sending, contextlib.suppress(OSError):  # `_listen` sees to a dead parent
            self._stream.write(pickle.dumps(message))
            self._stream.flush()

    def emit(self, record: logging.LogRecord) -> None:
        self.send(Notice(record.getMessage(), record.name, record.levelno))


class _Chunk:
    """Tasks in hand. Results are sent at the end, and once before if the slice of time runs out."""

    def __init__(self, tasks: list[Task], parent: _Parent) -> None:
        self._todo = deque(tasks)  # the first is the one being solved
        self._outcomes: list[Outcome] = []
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
        self._parent.send(Results(self._outcomes, seconds, len(self._todo)))
        self._outcomes = []


def _take_standard_input() -> BinaryIO:
    """Move the pipe to a descriptor that no library knows of, and leave an empty input behind.

    On Windows, loading numpy inspects standard input, and that waits behind any thread's read of
    the same pipe (numpy issue 24290). Ours would never end, since the parent waits for us.
    """
    pipe = os.fdopen(os.dup(0), "rb")
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return pipe


def _listen(pipe: BinaryIO, inbox: queue.SimpleQueue[Any]) -> None:
    """Pass on what the parent sends, and end the process with the pipe, even in mid-puzzle."""
    exit_code = 0
    try:
        with contextlib.suppress(EOFError, pickle.UnpicklingError):
            while True:
                inbox.put(pickle.load(pipe))
    except Exception:  # such as a module that the user's model needs, and that cannot be imported
        traceback.print_exc()
        exit_code = 1
    finally:
        flush_open_files()
        os._exit(exit_code)
