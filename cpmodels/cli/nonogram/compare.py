"""`cpmodels nonogram compare`."""

from __future__ import annotations

import ast
import io
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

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
from cpmodels.files import write_atomically
from cpmodels.nonogram.batch.sources import Reader
from cpmodels.nonogram.experiments.plots import cactus_plot, is_finished, matplotlib
from cpmodels.nonogram.experiments.racing import DEFAULTS, TUNED, Race, Run, as_table
from cpmodels.nonogram.models import MODEL_NAMES
from cpmodels.text import printable

if TYPE_CHECKING:
    from pandas import DataFrame

NAME_COLUMNS = ("puzzle", "model", "parameters")  # these hold the user's text
NUMBER_FORMS = {"i": ",", "f": ",.3f"}  # by the kind of a column: integer or float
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
    _check_suffixes(output, plot)
    sets, wanted = [_parameter_set(text) for text in parameters], 1 if first else 2
    reader = Reader(options.pop("format"), [path for path in (output, plot) if path])
    race = Race(paths, parameters=sets, max_solutions=wanted, reader=reader, **options)
    try:
        with blaming_the_model():
            race.run(progress=True)
    except KeyboardInterrupt:
        note(race.interruption)
        raise
    finally:
        if race.runs:
            _report(race.runs, wanted, output, plot, as_json)
    return exits.FOUND


def _check_suffixes(output: str | None, plot: str | None) -> None:
    if output is not None and Path(output).suffix.lower() != ".csv":
        raise InputError(f"{output}: expected a name that ends in .csv")
    if plot is not None:
        if Path(plot).suffix.lower() not in PICTURE_SUFFIXES:
            raise InputError(f"{plot}: expected a name that ends in {', '.join(PICTURE_SUFFIXES)}")
        matplotlib("figure")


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


def _report(
    runs: list[Run], wanted: int, output: str | None, plot: str | None, as_json: bool
) -> None:
    table = as_table([_with_printable_names(run) for run in runs], wanted)
    if output:
        save_first(write_atomically, output, _csv(table))
    if plot:
        save_first(_save_plot, table, plot)
    if as_json:
        for run in runs:
            show_json(run._asdict())
    else:
        _print_table(table)
        say()
        _print_table(_totals(table))


def _with_printable_names(run: Run) -> Run:
    return run._replace(
        puzzle=printable(run.puzzle),
        model=printable(run.model),
        parameters=printable(run.parameters),
    )


def _totals(table: DataFrame) -> DataFrame:
    """A row for each model and set of parameters."""
    groups = table.assign(finished=is_finished(table)).groupby(["model", "parameters"], sort=False)
    totals = groups[["finished", "seconds", "conflicts", "deterministic_time"]].sum()
    totals["finished"] = totals["finished"].astype(str) + " of " + groups.size().astype(str)
    return totals.reset_index()


def _print_table(table: DataFrame) -> None:
    """Print text on the left of its column, and numbers on the right."""
    from rich.cells import cell_len

    columns = []
    for name, column in table.items():
        form = NUMBER_FORMS.get(column.dtype.kind, "")
        texts = [HEADINGS.get(name, name), *(format(cell, form) for cell in column)]
        width = max(map(cell_len, texts))
        padded = ((text, " " * (width - cell_len(text))) for text in texts)
        columns.append([padding + text if form else text + padding for text, padding in padded])
    for row in zip(*columns, strict=True):
        say("  ".join(row).rstrip())


def _csv(table: DataFrame) -> str:
    safe = table.assign(**{name: table[name].map(_as_text) for name in NAME_COLUMNS})
    return str(safe.to_csv(index=False, float_format="%.6f", lineterminator="\r\n"))


def _as_text(name: str) -> str:
    return f"'{name}" if name.lstrip().startswith(FORMULA_STARTS) else name


def _save_plot(table: DataFrame, path: str) -> None:
    figure = matplotlib("figure").Figure(layout="constrained")
    cactus_plot(table, axes=figure.subplots())
    figure.savefig(file := io.BytesIO(), format=Path(path).suffix[1:].lower(), dpi=PLOT_DPI)
    write_atomically(path, file.getvalue())
