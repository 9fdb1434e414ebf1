"""What the two `compare` commands share: their options, and printing and saving a race."""

from __future__ import annotations

import ast
import io
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cpmodels import cpsat
from cpmodels.budget import MAX_SEED
from cpmodels.cli import exits
from cpmodels.cli.options import Command, json_option, log_option, time_limit_option, workers_option
from cpmodels.cli.output import note, save_first, say, show_json
from cpmodels.cli.own_models import blaming_the_model
from cpmodels.drawing import PICTURE_SUFFIXES
from cpmodels.errors import InputError
from cpmodels.experiments.plots import cactus_plot, matplotlib
from cpmodels.experiments.racing import DEFAULTS, TUNED, Race
from cpmodels.experiments.tables import summary
from cpmodels.files import write_atomically
from cpmodels.text import printable, spreadsheet_text

if TYPE_CHECKING:
    from pandas import DataFrame

NAME_COLUMNS = ("puzzle", "model", "parameters")  # these hold the user's text
NUMBER_FORMS = {"i": ",", "f": ",.3f"}  # by the kind of a column: integer or float
HEADINGS = {"build_seconds": "building", "deterministic_time": "det. time", "par2": "PAR2"}
PLOT_DPI = 150

MACHINE = "cpmodels {cpmodels}, OR-Tools {ortools}, Python {python}, {system}, {processor}"

_OPTIONS = (
    click.option(
        "--parameters",
        metavar="SET",
        multiple=True,
        default=[TUNED],
        help=f"CP-SAT's parameters: {TUNED} (ours), {DEFAULTS} (its own), or changes such as "
        f"symmetry_level=2 or {DEFAULTS},linearization_level=0. Repeat it for each set.",
    ),
    click.option(
        "--seeds", type=click.IntRange(1, MAX_SEED), default=1, metavar="N", help="Runs of each."
    ),
    click.option("-o", "--output", metavar="FILE", help="Also save the table as CSV."),
    click.option("--plot", metavar="FILE", help="Save a cactus plot as .png, .svg or .pdf."),
    time_limit_option,
    workers_option,
    log_option,
    json_option,
)


def race_options(command: Command) -> Command:
    """Add the options that every race has."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@dataclass(frozen=True)
class Outputs:
    """Where a race is reported. A bad name is refused now, before the work."""

    csv: str | None
    plot: str | None
    as_json: bool

    def __post_init__(self) -> None:
        if self.csv is not None and Path(self.csv).suffix.lower() != ".csv":
            raise InputError(f"{self.csv}: expected a name that ends in .csv")
        if self.plot is not None:
            if Path(self.plot).suffix.lower() not in PICTURE_SUFFIXES:
                suffixes = ", ".join(PICTURE_SUFFIXES)
                raise InputError(f"{self.plot}: expected a name that ends in {suffixes}")
            matplotlib("figure")

    @property
    def files(self) -> list[str]:
        """The files that will be written."""
        return [path for path in (self.csv, self.plot) if path]


def run_and_report(race: Race[Any, Any], outputs: Outputs) -> int:
    """Run the race. Whatever ends it, the rows so far are saved and printed."""
    try:
        with blaming_the_model():
            race.run(progress=True)
    except KeyboardInterrupt:
        note(race.interruption)
        raise
    finally:
        if race.rows:
            _report(race, outputs)
    return exits.FOUND


def parameter_sets(texts: Iterable[str], tuned: cpsat.Parameters) -> list[cpsat.Parameters]:
    """What each `--parameters` stands for."""
    return [_parameter_set(text, tuned) for text in texts]


def _parameter_set(text: str, tuned: cpsat.Parameters) -> cpsat.Parameters:
    """`NAME=VALUE,...` changes our parameters, or after `defaults,` those of CP-SAT."""
    words = [word.strip() for word in re.split(r",(?![^[]*\])", text)]  # a list keeps its commas
    base = words.pop(0) if words[0] in (TUNED, DEFAULTS) else TUNED
    parameters = dict(tuned if base == TUNED else {})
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


def _report(race: Race[Any, Any], outputs: Outputs) -> None:
    table = race.table()
    table = table.assign(**{name: table[name].map(printable) for name in NAME_COLUMNS})
    conditions = race.conditions
    if outputs.csv:
        save_first(write_atomically, outputs.csv, _csv(table.assign(**conditions)))
    if outputs.plot:
        save_first(_save_plot, table, outputs.plot)
    if outputs.as_json:
        for row in race.rows:
            show_json({**row, **conditions})
    else:
        _print_table(table)
        say()
        say(MACHINE.format_map(conditions))
        totals = summary(table).reset_index()
        totals["solved"] = totals["solved"].astype(str) + " of " + totals.pop("runs").astype(str)
        _print_table(totals)


def _print_table(table: DataFrame) -> None:
    """Print text on the left of its column, and numbers on the right."""
    from rich.cells import cell_len

    columns = []
    for name, column in table.items():
        form = NUMBER_FORMS.get(column.dtype.kind, "")
        texts = [HEADINGS.get(name, name), *(_text(cell, form) for cell in column)]
        width = max(map(cell_len, texts))
        padded = ((text, " " * (width - cell_len(text))) for text in texts)
        columns.append([padding + text if form else text + padding for text, padding in padded])
    for row in zip(*columns, strict=True):
        say("  ".join(row).rstrip())


def _text(cell: object, form: str) -> str:
    from pandas import isna

    return "-" if isna(cell) else format(cell, form)


def _csv(table: DataFrame) -> str:
    safe = table.assign(**{name: table[name].map(spreadsheet_text) for name in NAME_COLUMNS})
    return str(safe.to_csv(index=False, float_format="%.6f", lineterminator="\r\n"))


def _save_plot(table: DataFrame, path: str) -> None:
    figure = matplotlib("figure").Figure(layout="constrained")
    cactus_plot(table, axes=figure.subplots())
    figure.savefig(file := io.BytesIO(), format=Path(path).suffix[1:].lower(), dpi=PLOT_DPI)
    write_atomically(path, file.getvalue())
