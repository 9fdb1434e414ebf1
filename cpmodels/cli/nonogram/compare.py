"""`cpmodels nonogram compare`."""

import ast
import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from cpmodels import cpsat
from cpmodels.budget import MAX_SEED
from cpmodels.cli import exits
from cpmodels.cli.nonogram.inputs import format_option
from cpmodels.cli.nonogram.models import MODEL_CHOICES, ModelType, blaming_the_model
from cpmodels.cli.options import example, json_option, log_option, time_limit_option, workers_option
from cpmodels.cli.output import note, save_first, say, show_json
from cpmodels.drawing import PICTURE_SUFFIXES
from cpmodels.errors import InputError
from cpmodels.files import check_destination, write_atomically
from cpmodels.nonogram.experiments.plots import cactus_plot, matplotlib, unfinished_statuses
from cpmodels.nonogram.experiments.racing import DEFAULTS, TUNED, Heat, Race
from cpmodels.nonogram.models import MODEL_NAMES
from cpmodels.text import printable

HEADINGS = {"build_seconds": "building", "deterministic_time": "det. time"}
FORMULA_STARTS = ("=", "+", "-", "@")  # a spreadsheet would run a cell that starts with one
PLOT_DPI = 150


@click.command(
    "compare",
    epilog=example(
        "cpmodels nonogram compare example:p98 example:lighthouse",
        "cpmodels nonogram compare puzzles/ --model runs --model mine.py:starts -o race.csv",
        "cpmodels nonogram compare example:p98 --parameters lean --parameters symmetry_level=2",
    ),
)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option(
    "--model",
    "models",
    type=ModelType(),
    multiple=True,
    default=MODEL_NAMES,
    help=f"A model to race: {MODEL_CHOICES}. Repeat it for each; by default, both of ours.",
)
@click.option(
    "--parameters",
    metavar="SET",
    multiple=True,
    default=[TUNED],
    help=f"CP-SAT's parameters: {TUNED} (ours), {DEFAULTS} (its own), or changes such as "
    f"symmetry_level=2 or {DEFAULTS},linearization_level=0. Repeat it for each set.",
)
@click.option(
    "--seeds", type=click.IntRange(1, MAX_SEED), default=1, metavar="N", help="Runs of each."
)
@click.option("--first", is_flag=True, help="Find one solution, and leave uniqueness open.")
@click.option("--presolve", is_flag=True, help="Deduce and guess as well, as solve does.")
@click.option("-o", "--output", metavar="FILE", help="Also save the table as CSV.")
@click.option("--plot", metavar="FILE", help="Save a cactus plot as .png, .svg or .pdf.")
@format_option
@time_limit_option
@workers_option
@log_option
@json_option
def command(
    paths: tuple[str, ...],
    parameters: tuple[str, ...],
    first: bool,
    output: str | None,
    plot: str | None,
    as_json: bool,
    **options: Any,
) -> int:
    """Race CP-SAT models on some puzzles.

    PATH is as for check. Each model runs on each puzzle with each set of parameters and each
    seed, one run at a time. The time limit is for each run, and one that reaches it is a row like
    any other. Ctrl-C keeps the rows so far.
    """
    _check_outputs(paths, output, plot)
    sets, wanted = [_parameter_set(text) for text in parameters], 1 if first else 2
    race = Race(paths, parameters=sets, max_solutions=wanted, **options)
    try:
        with blaming_the_model():
            race.run(progress=True)
    except KeyboardInterrupt:
        note(race.interruption)
        raise
    finally:
        if race.heats:
            _report(race, wanted, output, plot, as_json)
    return exits.FOUND


def _check_outputs(paths: Sequence[str], output: str | None, plot: str | None) -> None:
    if output is not None and Path(output).suffix.lower() != ".csv":
        raise InputError(f"{output}: expected a name that ends in .csv")
    if plot is not None:
        if Path(plot).suffix.lower() not in PICTURE_SUFFIXES:
            raise InputError(f"{plot}: expected a name that ends in {', '.join(PICTURE_SUFFIXES)}")
        matplotlib("figure")
    for destination in filter(None, [output, plot]):
        for path in paths:
            check_destination(destination, path)


def _parameter_set(text: str) -> cpsat.Parameters:
    """`NAME=VALUE,...` changes our parameters, or after `defaults,` those of CP-SAT."""
    words = [word.strip() for word in re.split(r",(?![^[]*\])", text)]  # a list keeps its commas
    base = words.pop(0) if words[0] in (TUNED, DEFAULTS) else TUNED
    parameters = dict(cpsat.LEAN if base == TUNED else {})
    for word in words:
        name, equals, value = map(str.strip, word.partition("="))
        if not equals:
            wanted = f"{TUNED}, {DEFAULTS} or NAME=VALUE"
            raise InputError(f"--parameters: expected {wanted}, not {word!r:.40}")
        try:
            parameters[name] = ast.literal_eval(value.title() if value.isalpha() else value)
        except (ValueError, SyntaxError):
            parameters[name] = value  # the name of an enumeration's value
    return parameters


def _report(race: Race, wanted: int, output: str | None, plot: str | None, as_json: bool) -> None:
    if output:
        save_first(write_atomically, output, _csv(race.heats))
    if plot:
        save_first(_save_plot, race, plot)
    if as_json:
        for heat in race.heats:
            show_json(heat._asdict())
        return
    _print_table([HEADINGS.get(name, name) for name in Heat._fields], race.heats)
    say()
    headings = ["model", "parameters", "finished", "seconds", "conflicts", "det. time"]
    _print_table(headings, _totals(race.heats, wanted))


def _totals(heats: Sequence[Heat], wanted: int) -> list[tuple[object, ...]]:
    entrants: dict[tuple[str, str], list[Heat]] = {}
    for heat in heats:
        entrants.setdefault((heat.model, heat.parameters), []).append(heat)
    return [
        (
            *entrant,
            f"{sum(run.status not in unfinished_statuses(wanted) for run in runs)} of {len(runs)}",
            sum(run.seconds for run in runs),
            sum(run.conflicts for run in runs),
            sum(run.deterministic_time for run in runs),
        )
        for entrant, runs in entrants.items()
    ]


def _print_table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Text on the left of its column, and numbers on the right."""
    from rich.cells import cell_len

    forms: dict[type, str] = {int: ",", float: ",.3f"}
    texts = [[printable(format(cell, forms.get(type(cell), ""))) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(headings, *texts, strict=True)]
    for row in (headings, *texts):
        cells = []
        for text, width, sample in zip(row, widths, rows[0], strict=True):
            padding = " " * (width - cell_len(text))
            cells.append(text + padding if isinstance(sample, str) else padding + text)
        say("  ".join(cells).rstrip())


def _csv(heats: Sequence[Heat]) -> str:
    writer = csv.writer(text := io.StringIO())
    writer.writerows([Heat._fields, *(map(_csv_cell, heat) for heat in heats)])
    return text.getvalue()


def _csv_cell(cell: object) -> object:
    if not isinstance(cell, str):
        return f"{cell:.6f}" if isinstance(cell, float) else cell
    text = printable(cell)
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) else text


def _save_plot(race: Race, path: str) -> None:
    figure = matplotlib("figure").Figure(layout="constrained")
    cactus_plot(race.table(), axes=figure.subplots())
    figure.savefig(file := io.BytesIO(), format=Path(path).suffix[1:].lower(), dpi=PLOT_DPI)
    write_atomically(path, file.getvalue())
