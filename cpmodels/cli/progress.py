"""A sign of life: when a command has been silent for a while, one line says what it is doing.

Every command has it, and names its work with `Budget.stage`. The line is rubbed out before
anything else is printed, and returns only after a new silence. So it keeps out of the way of
notices, of a log, and of a command's own progress bar.
"""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import IO, Any, TextIO, cast

from cpmodels.budget import LOADING, running_stages
from cpmodels.files import AWAITING_INPUT

SILENCE_SECONDS = 1.5
REFRESH_SECONDS = 0.2
SPINNER = "|/-\\"

ACTIVITIES = {
    LOADING: "loading the solver",
    "lines": "line logic",
    "messages": "belief propagation",
    "building": "building the model",
    "cpsat": "CP-SAT is searching",
}
"""Any other stage is shown by its own name."""


def has_screen() -> bool:
    """Whether standard error is a terminal on which a line can be redrawn."""
    return sys.stderr.isatty() and os.environ.get("TERM") != "dumb"


@contextmanager
def showing_progress() -> Iterator[None]:
    """Keep a status line on standard error, if that is a terminal."""
    if not has_screen():
        yield
        return
    line = _StatusLine(sys.stderr)
    threading.Thread(target=line.keep_drawing, name="progress", daemon=True).start()
    out, err = (cast(TextIO, _Watched(stream, line)) for stream in (sys.stdout, sys.stderr))
    try:
        with redirect_stdout(out), redirect_stderr(err):
            yield
    finally:
        line.end()


class _StatusLine:
    def __init__(self, screen: TextIO) -> None:
        self._screen = screen
        self._lock, self._ended = threading.RLock(), threading.Event()
        self._start = self._last_output = time.monotonic()
        self._width = 0  # of what is on the screen
        self._is_mid_line = False

    def keep_drawing(self) -> None:
        frame = 0
        while not self._ended.wait(REFRESH_SECONDS):
            with self._lock, suppress(OSError):
                now, stage = time.monotonic(), (running_stages[-1:] or ["working"])[0]
                if stage == AWAITING_INPUT:  # someone may be typing
                    self._start = self._last_output = now
                if now - self._last_output >= SILENCE_SECONDS and self._has_room():
                    frame += 1
                    activity, seconds = ACTIVITIES.get(stage, stage), now - self._start
                    self._draw(f"{SPINNER[frame % len(SPINNER)]} {seconds:.0f} s, {activity}")

    def write(self, stream: IO[Any], text: Any) -> int:
        """Print something else."""
        with self._lock:
            self._rub_out()
            written = stream.write(text)
            if text:
                self._last_output = time.monotonic()
                if stream.isatty():
                    self._is_mid_line = text[-1:] not in ("\n", b"\n")
            return written

    def end(self) -> None:
        with self._lock:
            self._ended.set()
            self._rub_out()

    def _has_room(self) -> bool:
        if self._is_mid_line or self._ended.is_set():
            return False
        with suppress(AttributeError, OSError):  # Windows has no jobs in the background
            return os.tcgetpgrp(self._screen.fileno()) == os.getpgrp()
        return True

    def _draw(self, text: str) -> None:
        columns = os.get_terminal_size(self._screen.fileno()).columns or 80
        text = text.ljust(self._width)[: columns - 1]  # a line that wraps cannot be rubbed out
        self._width = len(text)
        self._screen.write(f"\r{text}")
        self._screen.flush()

    def _rub_out(self) -> None:
        if self._width:
            with suppress(OSError):
                self._screen.write(f"\r{' ' * self._width}\r")
                self._screen.flush()
            self._width = 0


class _Watched:
    """A stream whose writing goes by way of the status line."""

    def __init__(self, stream: IO[Any], line: _StatusLine) -> None:
        self._stream, self._line = stream, line

    def write(self, text: Any) -> int:
        return self._line.write(self._stream, text)

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._stream, name)
        return _Watched(value, self._line) if name == "buffer" else value
