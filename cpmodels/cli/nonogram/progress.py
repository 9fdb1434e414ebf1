"""The lines of a batch, with a progress bar below them when standard error is a terminal."""

import contextlib
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator

from cpmodels.cli.output import say
from cpmodels.text import printable

REFRESH_SECONDS = 0.1


@contextlib.contextmanager
def reporter(count: Callable[[], int | None]) -> Iterator[Callable[[str], None]]:
    """A function that prints one puzzle's line. `count` may be slow, and may not know the total."""
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield say
        return
    bar = _Bar()
    threading.Thread(target=lambda: setattr(bar, "total", count()), daemon=True).start()
    drawing = threading.Thread(target=bar.draw, daemon=True)
    drawing.start()
    try:
        yield bar.report
    finally:
        bar.ended.set()
        drawing.join()


class _Bar:
    """Drawn by a thread of its own, so that it keeps time through a slow puzzle."""

    def __init__(self) -> None:
        self.total: int | None = None
        self.ended = threading.Event()
        self._done = 0
        self._lines: deque[str] = deque()
        self._shares_screen = os.path.sameopenfile(1, 2)

    def report(self, line: str) -> None:
        self._done += 1
        if self._shares_screen:
            self._lines.append(printable(line))  # to redraw for every line would slow the batch
        else:
            say(line)

    def draw(self) -> None:
        from rich import progress
        from rich.console import Console

        bar = progress.Progress(
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
            progress.TextColumn("spent,"),
            progress.TimeRemainingColumn(),
            progress.TextColumn("left"),
            console=Console(stderr=True, soft_wrap=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
        )
        task, is_last = bar.add_task("", total=None), False
        with bar:
            while not is_last:
                is_last = self.ended.wait(REFRESH_SECONDS)
                if lines := [self._lines.popleft() for _ in range(len(self._lines))]:
                    bar.console.out("\n".join(lines), highlight=False)
                bar.update(task, completed=self._done, total=self.total, refresh=True)
