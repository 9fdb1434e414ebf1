"""`cpmodels nonogram compare`."""

from typing import Any

import click

from cpmodels.cli.nonogram.inputs import format_option
from cpmodels.cli.nonogram.models import MODEL_CHOICES, ModelType
from cpmodels.cli.options import example
from cpmodels.cli.racing import Outputs, parameter_sets, race_options, run_and_report
from cpmodels.nonogram.batch.sources import Reader
from cpmodels.nonogram.experiments.racing import NonogramRace, puzzles_in
from cpmodels.nonogram.models import MODEL_NAMES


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
@click.option("--first", is_flag=True, help="Find one solution, and leave uniqueness open.")
@click.option("--presolve", is_flag=True, help="Deduce and guess as well, as solve does.")
@format_option
@race_options
def command(
    *,
    paths: tuple[str, ...],
    parameters: tuple[str, ...],
    first: bool,
    format: str | None,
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
    outputs = Outputs(output, plot, as_json)
    sets = parameter_sets(parameters, NonogramRace.PARAMETERS)
    puzzles = puzzles_in(paths, Reader(format, outputs.files))
    race = NonogramRace(puzzles, parameters=sets, max_solutions=1 if first else 2, **options)
    return run_and_report(race, outputs)
