"""`cpmodels tetromino solve`."""

import sys
from pathlib import Path

import click

from cpmodels.arguments import EXAMPLE, contents_of, name_of
from cpmodels.cli import exits
from cpmodels.cli.options import budget_options, engine_option, example, json_option
from cpmodels.cli.output import error_fields, note
from cpmodels.cli.tetromino.report import report, write
from cpmodels.files import check_destination
from cpmodels.tetromino import examples
from cpmodels.tetromino.formats import FORMATS, grid_in
from cpmodels.tetromino.grid import Grid
from cpmodels.tetromino.puzzle import Puzzle
from cpmodels.tetromino.solving import Engine, solve

EXIT_CODES = {"impossible": exits.NONE_EXISTS, "unknown": exits.UNDECIDED}


@click.command(
    "solve",
    epilog=example(
        "cpmodels tetromino solve < grid.txt",
        "cpmodels tetromino solve example:statement --pieces T,L:2 --show",
    ),
)
@click.argument("source", metavar="[FILE]", default="-")
@click.option(
    "--pieces",
    metavar="SPEC",
    help="How many of any kind (5), or which (I,O,T or T:2,L:any). One by default.",
)
@click.option("--at-most", is_flag=True, help="Allow fewer pieces; without --pieces, any number.")
@click.option("--no-flip", is_flag=True, help="Keep mirror images apart: J and L, Z and S.")
@click.option("--no-rotate", is_flag=True, help="Neither turn nor flip the pieces.")
@click.option("--minimize", is_flag=True, help="Cover the smallest sum.")
@click.option("--cover", is_flag=True, help="Cover every free cell; without --pieces, any number.")
@click.option(
    "--top", type=click.IntRange(min=1), default=1, metavar="K", help="List the K best answers."
)
@click.option("--show", is_flag=True, help="Draw the pieces on the grid.")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path, readable=False),
    metavar="FILE",
    help="Also save the answer: .svg, .png, .pdf, .json, or else as text.",
)
@click.option(
    "--format",
    type=click.Choice(FORMATS, case_sensitive=False),
    help="Read it as this, instead of telling from the content. Only judge has the `n m` line.",
)
@click.option("--no-presolve", is_flag=True, help="Give CP-SAT every placement.")
@engine_option
@budget_options
@json_option
def command(
    *,
    source: str,
    pieces: str | None,
    at_most: bool,
    no_flip: bool,
    no_rotate: bool,
    minimize: bool,
    cover: bool,
    top: int,
    show: bool,
    output: Path | None,
    format: str | None,
    no_presolve: bool,
    engine: Engine,
    time_limit: float | None,
    workers: int,
    seed: int,
    as_json: bool,
) -> int:
    """Print the largest sum that the pieces can cover.

    FILE holds rows of integers, with x for a blocked cell, under an optional `n m` line. It may
    also be CSV, TSV, JSON or example:statement. By default it is standard input.
    """
    if output is not None:
        check_destination(output, source)
    puzzle = Puzzle(
        _load(source, format),
        pieces,
        at_most=at_most,
        flip=not no_flip,
        rotate=not no_rotate,
        minimize=minimize,
        cover=cover,
    )
    result = solve(
        puzzle,
        top=top,
        engine=engine,
        presolve=not no_presolve,
        time_limit=time_limit,
        workers=workers,
        seed=seed,
    )
    report(result, top=top, drawn=show, as_json=as_json)
    if output is not None:
        write(result, output)
    return EXIT_CODES.get(result.status, exits.FOUND)


def _load(source: str, format: str | None) -> Grid:
    name = error_fields["name"] = name_of(source)
    if source.startswith(EXAMPLE):
        return examples.example(source.removeprefix(EXAMPLE)).grid
    if source == "-" and sys.stdin and sys.stdin.isatty():
        note("Type the grid, then Ctrl-D; or name a FILE.")
    return grid_in(contents_of(source), name, format)
