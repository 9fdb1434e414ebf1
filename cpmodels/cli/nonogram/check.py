"""`cpmodels nonogram check`."""

import contextlib
import threading
import time
from collections import Counter
from collections.abc import Sequence
from typing import Any

import click

from cpmodels.budget import MAX_WORKERS
from cpmodels.cli import exits
from cpmodels.cli.nonogram.inputs import format_option
from cpmodels.cli.nonogram.models import MODEL_CHOICES, PlainModelType
from cpmodels.cli.options import budget_options, example, json_option
from cpmodels.cli.output import note, say
from cpmodels.nonogram.batch.checked import STATUSES, Checked, Status, json_line
from cpmodels.nonogram.batch.executors import connect
from cpmodels.nonogram.batch.running import check
from cpmodels.nonogram.batch.sources import Reader
from cpmodels.nonogram.formats.reading import ReadAs
from cpmodels.progress import Bar, has_screen, progress_bar
from cpmodels.text import counted, printable


@click.command(
    "check",
    epilog=example(
        "cpmodels nonogram check example:p98 example:ambiguous",
        "cpmodels nonogram check puzzles/ --time-limit 10 -o results.jsonl --resume",
    ),
)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--first", is_flag=True, help="Find one solution, and leave uniqueness open.")
@click.option("--model", type=PlainModelType(), default="runs", help=f"The model: {MODEL_CHOICES}.")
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
    options["presolve"] = not options.pop("no_presolve")
    shown_tracebacks: list[list[str]] = []
    reader = Reader(options["format"], own_files)
    try:
        with contextlib.ExitStack() as stack:
            if scheduler is not None:
                options["executor"], threads = stack.enter_context(connect(scheduler))
                options["jobs"] = options["jobs"] or threads
            results = check(paths, max_solutions=1 if first else 2, **options)
            bar = stack.enter_context(progress_bar())
            _count_meanwhile(bar, reader, paths)
            for checked in stack.enter_context(contextlib.closing(results)):
                tally[checked.status] += 1
                bar.done += 1
                _print(checked, as_json, shown_tracebacks)
    except KeyboardInterrupt:
        advice = ". Continue with --resume." if options["output"] else ""
        note(f"interrupted after {_summary(tally, start)}{advice}")
        raise
    (note if as_json else say)(_summary(tally, start))
    return _exit_code(tally, first)


def _describe(checked: Checked) -> list[str]:
    """The puzzle's line of output, then any lines that show how the user's model failed."""
    name = checked.name
    text = checked.error or (f"{name}: {checked.reason}" if checked.reason else name)
    if checked.status == "impossible" and (read_as := checked.to_dict().get("read_as")):
        text += f"; {ReadAs(**read_as)}"
    # A line break within a file's name does not start a new line.
    end_of_name = len(name) if text.startswith(name) else len(text)
    return f"{checked.status:10}  {printable(text[:end_of_name])}{text[end_of_name:]}".split("\n")


def _print(checked: Checked, as_json: bool, shown: list[list[str]]) -> None:
    """Print a result. A broken model fails on many puzzles, so each traceback is shown once."""
    line, *details = _describe(checked)
    say(json_line(checked) if as_json else line)
    if details and (calls := checked.to_dict().get("raised_at")):
        if calls in shown:
            return
        shown.append(calls)
    for detail in details:
        note(detail)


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


def _count_meanwhile(bar: Bar, reader: Reader, paths: Sequence[str]) -> None:
    """Give the bar its total. That means reading every file, so the batch does not wait for it."""

    def count() -> None:
        bar.total = reader.count(paths)

    if has_screen():
        threading.Thread(target=count, daemon=True).start()
