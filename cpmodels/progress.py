"""The progress display: one line on the terminal, drawn by rich, that leaves nothing behind.

A command that has been silent for a while shows a spinner, and the `Budget.stage` that it is in.
Work with many steps shows a bar instead. The line is erased before anything else is printed.
rich is imported only when there is something to draw, so a quick command does not pay for it.
"""

from __future__ import annotations

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from importlib import import_module
from typing import IO, TYPE_CHECKING, Any, TextIO, cast

from cpmodels.budget import LOADING, running_stages
from cpmodels.files import AWAITING_INPUT
from cpmodels.text import printable

if TYPE_CHECKING:
    from rich.progress import Progress

SILENCE_SECONDS = 1.5
REFRESH_SECONDS = 0.2  # drawing takes time from the work, which `compare` is measuring

ACTIVITIES = {
    LOADING: "loading the solver",
    "lines": "line logic",
    "messages": "belief propagation",
    "building": "building the model",
    "cpsat": "CP-SAT is searching",
}
"""Any other stage is shown by its own name."""


class Bar:
    """How far some work has come. The display reads this at each refresh."""

    def __init__(self, step: str = "") -> None:
        self.total: int | None = None
        self.done, self.step = 0, step

    def update(self, done: int, step: str) -> None:
        """Say how many steps are done, and what the next one is."""
        self.done, self.step = done, printable(step)


def has_screen() -> bool:
    """Whether standard error is a terminal on which a line can be redrawn."""
    return sys.stderr.isatty() and os.environ.get("TERM") != "dumb"


@contextmanager
def showing_progress() -> Iterator[_Display | None]:
    """Keep the display on standard error, if that is a terminal."""
    if isinstance(sys.stderr, _SharedStream):  # it is there already
        yield sys.stderr.display
    elif not has_screen():
        yield None
    else:
        display = _Display(sys.stderr)
        out, err = (cast(TextIO, _SharedStream(s, display)) for s in (sys.stdout, sys.stderr))
        threading.Thread(target=display.keep_drawing, daemon=True).start()
        try:
            with redirect_stdout(out), redirect_stderr(err):
                yield display
        finally:
            display.end()


@contextmanager
def progress_bar() -> Iterator[Bar]:
    """A bar, which is shown if there is a terminal or a notebook."""
    with ExitStack() as stack:
        bar = Bar()
        if "ipykernel" in sys.modules and import_module("rich.console").Console().is_jupyter:
            bar = _NotebookBar()
            stack.callback(bar.clear)
        elif display := stack.enter_context(showing_progress()):
            display.set_bar(bar)
            stack.callback(display.set_bar, None)
        yield bar


class _NotebookBar(Bar):
    """Plain HTML, since rich's bar is a widget, which a saved notebook shows as an error."""

    def __init__(self) -> None:
        super().__init__()
        display = import_module("IPython.display").display
        self._output = display({"text/plain": ""}, raw=True, display_id=True)

    def update(self, done: int, step: str) -> None:
        from html import escape

        text = f"{done}/{self.total} {printable(step)}"
        html = f'<progress value="{done}" max="{self.total}"></progress> {escape(text)}'
        self._output.update({"text/plain": text, "text/html": html}, raw=True)

    def clear(self) -> None:
        self._output.update({"text/plain": ""}, raw=True)


class _Display:
    """The line on the terminal. A thread redraws it, so that it keeps time through a long step."""

    def __init__(self, screen: TextIO) -> None:
        self._screen = screen
        self._lock, self._ended = threading.RLock(), threading.Event()
        self._start = self._last_output = time.monotonic()
        self._is_mid_line = False
        self._bar: Bar | None = None
        self._progress: Progress | None = None
        self._held: list[tuple[IO[Any], Any]] = []  # output that waits for the next refresh

    def keep_drawing(self) -> None:
        while not self._ended.wait(REFRESH_SECONDS):
            now, stage = time.monotonic(), (running_stages[-1:] or ["working"])[0]
            if stage == AWAITING_INPUT:  # someone may be typing
                self._start = self._last_output = now
            elif self._bar or now - self._last_output >= SILENCE_SECONDS:
                import_module("rich.progress")  # before taking the lock, which holds up output
                with self._lock, suppress(OSError):
                    self._draw(f"{now - self._start:.0f} s, {ACTIVITIES.get(stage, stage)}")

    def set_bar(self, bar: Bar | None) -> None:
        with self._lock:
            self._erase()
            self._bar, self._progress = bar, None

    def write(self, stream: IO[Any], text: Any) -> int:
        """Print something else, without garbling the display."""
        with self._lock:
            is_on_screen = stream.isatty()
            if self._bar and is_on_screen and isinstance(text, str):
                self._held.append((stream, text))  # to redraw for every line would slow a batch
            else:
                if is_on_screen or not self._bar:
                    self._erase()
                stream.write(text)
            if text:
                self._last_output = time.monotonic()
                if is_on_screen:
                    self._is_mid_line = text[-1:] not in ("\n", b"\n")
            return len(text)

    def end(self) -> None:
        with self._lock:
            self._ended.set()
            self._erase()

    def _draw(self, activity: str) -> None:
        if self._held:
            self._erase()
        if self._is_mid_line or self._ended.is_set() or not _is_in_foreground(self._screen):
            return
        bar = self._bar or Bar(step=activity)
        progress = self._progress = self._progress or _new_progress(self._screen, bool(self._bar))
        (task,) = progress.task_ids
        progress.update(task, total=bar.total, completed=bar.done, description=bar.step)
        if progress.live.is_started:
            progress.refresh()
        else:
            progress.start()
            progress.console.show_cursor()  # or Ctrl-Z would leave the shell without one

    def _erase(self) -> None:
        """Take the line off the screen, and print the output that was held."""
        if self._progress and self._progress.live.is_started:
            with suppress(OSError):
                self._progress.stop()
        held, self._held = self._held, []
        for stream, text in held:
            stream.write(text)


def _new_progress(screen: TextIO, has_bar: bool) -> Progress:
    from rich import progress
    from rich.console import Console
    from rich.table import Column

    bar = [
        progress.BarColumn(bar_width=24),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("spent,"),
        progress.TimeRemainingColumn(),
        progress.TextColumn("left"),
    ]
    the_rest = Column(ratio=1, no_wrap=True)
    display = progress.Progress(
        *(bar if has_bar else [progress.SpinnerColumn("line")]),
        progress.TextColumn("{task.description}", markup=False, table_column=the_rest),
        console=Console(file=screen),
        auto_refresh=False,
        expand=True,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    display.add_task("", total=None)
    return display


def _is_in_foreground(screen: TextIO) -> bool:
    with suppress(AttributeError, OSError):  # Windows has no jobs in the background
        return os.tcgetpgrp(screen.fileno()) == os.getpgrp()
    return True


class _SharedStream:
    """Standard output or error, whose writing goes through the display."""

    def __init__(self, stream: IO[Any], display: _Display) -> None:
        self._stream, self.display = stream, display

    def write(self, text: Any) -> int:
        return self.display.write(self._stream, text)

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._stream, name)
        return _SharedStream(value, self.display) if name == "buffer" else value
