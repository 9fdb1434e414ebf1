"""`cpmodels tetromino compare`."""

from functools import partial
from typing import Any

import click

from cpmodels.cli.options import example
from cpmodels.cli.racing import Outputs, parameter_sets, race_options, run_and_report
from cpmodels.cli.tetromino.inputs import MODEL_CHOICES, ModelType, load, puzzle_options
from cpmodels.tetromino.experiments.racing import Models, TetrominoRace
from cpmodels.tetromino.experiments.sources import puzzles_in
from cpmodels.tetromino.solving import OUR_MODEL


@click.command(
    "compare",
    epilog=example(
        "cpmodels tetromino compare example:statement --parameters lean --parameters defaults",
        "cpmodels tetromino compare grids/ --pieces 3 --model placements --model mine.py:path",
    ),
)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option(
    "--model",
    "models",
    type=ModelType(),
    multiple=True,
    default=[OUR_MODEL],
    help=f"A model to race: {MODEL_CHOICES}. Repeat it for each.",
)
@puzzle_options
@click.option("--presolve", is_flag=True, help="Let our model prune placements, as solve does.")
@race_options
def command(
    *,
    paths: tuple[str, ...],
    models: Models,
    parameters: tuple[str, ...],
    seeds: int,
    time_limit: float | None,
    workers: int,
    presolve: bool,
    output: str | None,
    plot: str | None,
    as_json: bool,
    **puzzle: Any,
) -> int:
    """Race CP-SAT models on some grids.

    PATH is a grid as for solve, or a folder of them. Each model runs on each grid with each set of
    parameters and each seed, one run at a time. The time limit is for each run, and one that
    reaches it is a row like any other. Ctrl-C keeps the rows so far.
    """
    outputs = Outputs(output, plot, as_json)
    sets = parameter_sets(parameters, TetrominoRace.PARAMETERS)
    puzzles = puzzles_in(paths, partial(load, **puzzle), outputs.files)
    race = TetrominoRace(puzzles, models, sets, seeds, time_limit, workers, presolve)
    return run_and_report(race, outputs)
