"""`cpmodels nonogram check`."""

import contextlib
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import click

from cpmodels.budget import MAX_WORKERS
from cpmodels.cli import exits
from cpmodels.cli.nonogram.inputs import format_option
from cpmodels.cli.nonogram.models import MODEL_CHOICES, PlainModelType
from cpmodels.cli.options import budget_options, example, json_option
from cpmodels.cli.output import note, say
from cpmodels.nonogram.batch.checked import STATUSES, Checked, Status, fields_of, json_line
from cpmodels.nonogram.batch.executors import connect
from cpmodels.nonogram.batch.outputs import Outputs
from cpmodels.nonogram.batch.running import check
from cpmodels.nonogram.batch.sources import Reader
from cpmodels.nonogram.formats.reading import ReadAs
from cpmodels.progress import Bar, has_screen, progress_bar
from cpmodels.text import counted, printable

UNCOUNTED_SECONDS = 1  # counting the puzzles would only slow a batch that ends sooner


@click.command(
    "check",
    epilog=example(
        "cpmodels nonogram check example:p98 example:ambiguous",
        "cpmodels nonogram check puzzles/ --time-limit 10 -o results.jsonl --resume",
        "cpmodels nonogram check puzzles/ --prove --grade -o report.csv",
    ),
)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--first", is_flag=True, help="Find one solution, and leave uniqueness open.")
@click.option("--model", type=PlainModelType(), default="runs", help=f"The model: {MODEL_CHOICES}.")
@click.option("--no-presolve", is_flag=True, help="Give CP-SAT each whole puzzle.")
@click.option("--confirm", is_flag=True, help="Decide again with the other model and no presolve.")
@click.option(
    "--prove", is_flag=True, help="Back each verdict with a proof, checked by the reference."
)
@click.option("--grade", is_flag=True, help="Say how hard each puzzle is.")
@click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1, MAX_WORKERS),
    metavar="N",
    help="Puzzles to solve at once; by default, up to one for each core.",
)
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    help="Write results as they come: a spreadsheet if FILE is .csv, else JSON Lines.",
)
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
    impossible, else 3 if some is undecided, or lacks the proof or grade asked for, else 0.
    """
    tally = _Tally(first, options["prove"], options["grade"])
    options["presolve"] = not options.pop("no_presolve")
    shown_tracebacks: list[list[str]] = []
    outputs = Outputs(*(options[name] for name in ("output", "solutions", "resume", "overwrite")))
    reader = Reader(options["format"], outputs.paths)
    try:
        with contextlib.ExitStack() as stack:
            if scheduler is not None:
                options["executor"], threads = stack.enter_context(connect(scheduler))
                options["jobs"] = options["jobs"] or threads
            results = check(paths, max_solutions=1 if first else 2, **options)
            bar = stack.enter_context(progress_bar())
            _count_meanwhile(bar, reader, paths)
            for checked in stack.enter_context(contextlib.closing(results)):
                tally.add(checked)
                bar.done += 1
                _print(checked, as_json, shown_tracebacks)
    except KeyboardInterrupt:
        advice = ". Continue with --resume." if options["output"] else ""
        note(f"interrupted after {tally}{advice}")
        raise
    (note if as_json else say)(str(tally))
    return tally.exit_code()


def _describe(checked: Checked) -> list[str]:
    """The puzzle's line of output, then any lines that show how the user's model failed."""
    name = checked.name
    text = checked.error or (f"{name}: {checked.reason}" if checked.reason else name)
    if checked.status == "impossible" and (read_as := fields_of(checked).get("read_as")):
        text += f"; {ReadAs(**read_as)}"
    if remarks := list(_remarks(checked)):
        text += f" ({', '.join(remarks)})"
    # A line break within a file's name does not start a new line.
    end_of_name = len(name) if text.startswith(name) else len(text)
    return f"{checked.status:10}  {printable(text[:end_of_name])}{text[end_of_name:]}".split("\n")


def _remarks(checked: Checked) -> Iterator[str]:
    if "grade" in fields_of(checked) and checked.status != "impossible":
        yield f"grade: {checked.grade}" if checked.grade else "not graded"
    if checked.proved is not None:
        yield "proved" if checked.proved else "not proved"


def _print(checked: Checked, as_json: bool, shown: list[list[str]]) -> None:
    """Print a result. A broken model fails on many puzzles, so each traceback is shown once."""
    line, *details = _describe(checked)
    say(json_line(checked) if as_json else line)
    if details and (calls := fields_of(checked).get("raised_at")):
        if calls in shown:
            return
        shown.append(calls)
    for detail in details:
        note(detail)


class _Tally:
    """The results so far, which print as the summary."""

    def __init__(self, first: bool, prove: bool, grade: bool) -> None:
        self._first, self._prove, self._grade = first, prove, grade
        self._start = time.perf_counter()
        self._statuses = Counter[Status]()
        self._proved = self._ungraded = 0

    def add(self, checked: Checked) -> None:
        self._statuses[checked.status] += 1
        self._proved += bool(checked.proved)
        self._ungraded += not checked.grade

    def exit_code(self) -> int:
        statuses = self._statuses
        if statuses["error"]:
            return exits.BAD_INPUT
        if statuses["multiple"] or statuses["impossible"]:
            return exits.NONE_EXISTS
        is_open = statuses["unknown"] or (statuses["solved"] and not self._first)
        lacks_proof = self._prove and self._proved < statuses.total()
        if is_open or lacks_proof or (self._grade and self._ungraded):
            return exits.UNDECIDED
        return exits.FOUND

    def __str__(self) -> str:
        seconds = time.perf_counter() - self._start
        total = f"{counted(self._statuses.total(), 'puzzle')} in {seconds:.2f} s"
        parts = [
            counted(number, status) if status == "error" else f"{number:,} {status}"
            for status in STATUSES
            if (number := self._statuses[status])
        ]
        proofs = f"; {self._proved:,} proved" if self._prove else ""
        return f"{total}: {', '.join(parts)}{proofs}" if parts else total


def _count_meanwhile(bar: Bar, reader: Reader, paths: Sequence[str]) -> None:
    """Give the bar its total. That means reading every file, so the batch does not wait for it."""

    def count() -> None:
        bar.total = reader.count(paths)

    if has_screen():
        timer = threading.Timer(UNCOUNTED_SECONDS, count)
        timer.daemon = True
        timer.start()
