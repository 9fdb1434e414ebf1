"""`cpmodels nonogram repair`."""

from dataclasses import replace
from pathlib import Path

import click

from cpmodels.budget import Budget
from cpmodels.cli import exits
from cpmodels.cli.nonogram.inputs import load, puzzle_argument
from cpmodels.cli.nonogram.outputs import check_puzzle_path, puzzle_option, save_puzzle
from cpmodels.cli.options import budget_options, example, json_option
from cpmodels.cli.output import is_terminal, save_first, say, show, show_json
from cpmodels.errors import InputError
from cpmodels.nonogram import display
from cpmodels.nonogram.palette import EMPTY
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.repairing.repairs import MAX_EFFORT, METHODS, Method, Repair, repair_within


@click.command(
    "repair",
    epilog=example(
        "cpmodels nonogram repair example:ambiguous -o fixed.non",
        "cpmodels nonogram repair example:ambiguous --by reveal --logic -o fixed.json",
    ),
)
@puzzle_argument
@click.option(
    "--by",
    type=click.Choice(METHODS),
    default="flip",
    show_default=True,
    help="Change cells of the picture, or keep it and reveal cells as givens.",
)
@click.option("--logic", is_flag=True, help="Demand a puzzle that needs no guessing.")
@click.option(
    "--effort",
    type=click.IntRange(1, MAX_EFFORT),
    default=1,
    metavar="N",
    help="Look N times as long for a smaller repair.",
)
@puzzle_option
@json_option
@budget_options
def command(
    source: str,
    format: str | None,
    index: int | None,
    by: Method,
    logic: bool,
    effort: int,
    output: Path | None,
    as_json: bool,
    time_limit: float | None,
    workers: int,
    seed: int,
) -> int:
    """Make an ambiguous picture unique, with few changes.

    PUZZLE is a picture (text art, or an image with one pixel a cell) or a puzzle with a goal.

    Exit code: 0 unique, 2 bad input, 3 out of time.
    """
    budget = Budget(time_limit, workers, seed)
    name, puzzle = load(source, format, index)
    if output:
        with_givens = replace(puzzle, givens=Picture(((EMPTY,) * puzzle.width,) * puzzle.height))
        check_puzzle_path(output, with_givens if by == "reveal" else puzzle)
    try:
        result = repair_within(puzzle, budget, by=by, logic=logic, effort=effort)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    if output and result.unique:
        save_first(save_puzzle, result.puzzle, output)
    if as_json:
        show_json({"name": name, **result.to_dict()})
    else:
        _report(result)
    return exits.FOUND if result.unique else exits.UNDECIDED


def _report(result: Repair) -> None:
    if result.unique:
        show(display.text(result, terminal=is_terminal()))
    names = [colour.name or repr(colour.char) for colour in result.puzzle.palette]
    names = ["empty", *(names[1:] if result.puzzle.is_coloured else ["filled"])]
    for row, column in result.changes:
        before, after = names[result.original[row][column]], names[result.picture[row][column]]
        change = f"{before} becomes {after}" if result.by == "flip" else f"given as {after}"
        say(f"row {row + 1}, column {column + 1}: {change}")
    say(str(result))
