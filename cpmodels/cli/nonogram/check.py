"""`cpmodels nonogram check`."""

import contextlib
import os
import sys
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from typing import Any

import click

from cpmodels.budget import MAX_WORKERS
from cpmodels.cli import exits
from cpmodels.cli.nonogram.inputs import format_option
from cpmodels.cli.nonogram.models import MODEL_CHOICES, ModelType
from cpmodels.cli.options import budget_options, example, json_option
from cpmodels.cli.output import note, say
from cpmodels.nonogram.batch.checked import STATUSES, TRACEBACK, Checked, Status, json_line
from cpmodels.nonogram.batch.executors import connect
from cpmodels.nonogram.batch.running import check
from cpmodels.nonogram.batch.sources import Reader
from cpmodels.nonogram.formats.reading import ReadAs
from cpmodels.text import counted, printable

REFRESH_SECONDS = 0.1  # of the progress bar


@click.command(
    "check",
    epilog=example(
        "cpmodels nonogram check example:p98 example:ambiguous",
        "cpmodels nonogram check puzzles/ --time-limit 10 -o results.jsonl --resume",
    ),
)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--first", is_flag=True, help="Find one solution, and leave uniqueness open.")
@click.option("--model", type=ModelType(), default="runs", help=f"The model: {MODEL_CHOICES}.")
@click.option("--no-presolve", is_flag=True, help="Give CP-SAT each whole puzzle.")
@click.option("--confirm", is_flag=True, help="Decide again with the other model and no presolve.")
@click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1, MAX_WORKERS),
    metavar="N",
    help="Puzzles to solve at once; by default, one for each core.",
)
@click.option("-o", "--output", metavar="FILE", help="Write JSON Lines as results come.")
@click.option("--solutions", metavar="FILE", help="Write solutions in the tournaments' format.")
@click.option("--resume", is_flag=True, help="Keep the results in the output, and do the rest.")
@click.option("--overwrite", is_flag=True, help="Replace the results of an earlier run.")
@click.option("--scheduler", metavar="ADDRESS", help="Solve on this Dask cluster.")
@format_option
@budget_options
@json_option
def command(
    paths: tuple[str, ...], first: bool, scheduler: str | None, as_json: bool, **options: Any
) -> int:
    """Check many puzzles, on every core.

    PATH is a file of one or many puzzles, a folder, - or example:NAME. The time limit is for each
    puzzle. Exits with 2 if some puzzle could not be read, else 1 if some is multiple or
    impossible, else 3 if some is undecided, else 0.
    """
    start, tally = time.perf_counter(), Counter[Status]()
    own_files = [path for name in ("output", "solutions") if (path := options[name])]
    options["presolve"], tracebacks = not options.pop("no_presolve"), set[str]()
    reader = Reader(options["format"], own_files)
    try:
        with contextlib.ExitStack() as stack:
            if scheduler is not None:
                options["executor"], threads = stack.enter_context(connect(scheduler))
                options["jobs"] = options["jobs"] or threads
            results = check(paths, max_solutions=1 if first else 2, **options)
            report = stack.enter_context(_reporter(lambda: reader.count(paths)))
            for checked in stack.enter_context(contextlib.closing(results)):
                tally[checked.status] += 1
                report(json_line(checked) if as_json else _line(checked))
                _note_traceback(checked, tracebacks)
    except KeyboardInterrupt:
        advice = ". Continue with --resume." if options["output"] else ""
        note(f"interrupted after {_summary(tally, start)}{advice}")
        raise
    (note if as_json else say)(_summary(tally, start))
    return _exit_code(tally, first)


def _line(checked: Checked) -> str:
    reason = f": {checked.reason}" if checked.reason else ""
    if checked.status == "impossible" and (read_as := checked.to_dict().get("read_as")):
        reason += f"; {ReadAs(**read_as)}"
    error = (checked.error or "").partition(TRACEBACK)[0]
    return f"{checked.status:10}  {error or checked.name + reason}"


def _note_traceback(checked: Checked, shown: set[str]) -> None:
    """A broken model fails on many puzzles, so each place in it is shown once."""
    _, heading, rest = (checked.error or "").partition(TRACEBACK)
    place = "".join(line for line in rest.splitlines() if line.startswith("  File"))
    if heading and place not in shown:
        shown.add(place)
        for line in (heading + rest).strip().splitlines():
            note(line)


def _summary(tally: Counter[Status], start: float) -> str:
    total = f"{counted(tally.total(), 'puzzle')} in {time.perf_counter() - start:.2f} s"
    parts = [
        counted(number, status) if status == "error" else f"{number:,} {status}"
        for status in STATUSES
        if (number := tally[status])
    ]
    return f"{total}: {', '.join(parts)}" if parts else total


def _exit_code(tally: Counter[Status], first: bool) -> int:
    if tally["error"]:
        return exits.BAD_INPUT
    if tally["multiple"] or tally["impossible"]:
        return exits.NONE_EXISTS
    if tally["unknown"] or (tally["solved"] and not first):
        return exits.UNDECIDED
    return exits.FOUND


@contextlib.contextmanager
def _reporter(count: Callable[[], int | None]) -> Iterator[Callable[[str], None]]:
    """A function that prints one puzzle's line, above a progress bar if there is a terminal.

    `count` may be slow, and may not know the total.
    """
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
