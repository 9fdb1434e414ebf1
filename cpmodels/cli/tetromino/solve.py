"""`cpmodels tetromino solve`."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from cpmodels.budget import Budget
from cpmodels.cli import exits
from cpmodels.cli.options import budget_options, engine_option, example, json_option
from cpmodels.cli.output import error_fields, is_terminal, note, save_first, show, show_json
from cpmodels.cli.own_models import blaming_the_model
from cpmodels.cli.tetromino.inputs import MODEL_CHOICES, ModelType, load, puzzle_options
from cpmodels.files import name_of, write_atomically
from cpmodels.tetromino.board import Board
from cpmodels.tetromino.result import Result, digits
from cpmodels.tetromino.solving import OUR_MODEL, Engine, solve
from cpmodels.text import counted

EXIT_CODES = {"impossible": exits.NONE_EXISTS, "unknown": exits.UNDECIDED}


@click.command(
    "solve",
    epilog=example(
        "cpmodels tetromino solve < grid.txt",
        "cpmodels tetromino solve example:statement --pieces T,L:2 --show",
    ),
)
@click.argument("source", metavar="[FILE]", default="-")
@puzzle_options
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
    "--model", type=ModelType(), default=OUR_MODEL, help=f"The CP-SAT model: {MODEL_CHOICES}."
)
@click.option("--no-presolve", is_flag=True, help="Give CP-SAT every placement.")
@engine_option
@budget_options
@json_option
def command(
    *,
    source: str,
    top: int,
    show: bool,
    output: Path | None,
    model: Any,
    no_presolve: bool,
    engine: Engine,
    time_limit: float | None,
    workers: int,
    seed: int,
    as_json: bool,
    **puzzle: Any,
) -> int:
    """Print the largest sum that the pieces can cover.

    FILE holds rows of integers, with x for a blocked cell, under an optional `n m` line. It may
    also be CSV, TSV, JSON, a board drawn in # and ., or example:statement. By default it is
    standard input.
    """
    budget = Budget(time_limit)  # reading counts too
    error_fields["name"] = name_of(source)
    with blaming_the_model():
        result = solve(
            load(source, **puzzle),
            top=top,
            model=model,
            engine=engine,
            presolve=not no_presolve,
            time_limit=budget.remaining,
            workers=workers,
            seed=seed,
        )
    if output is not None:
        save_first(_write, result, output)
    drawn = show or (result.puzzle.cover and is_terminal())
    _report(result, top=top, drawn=drawn, as_json=as_json)
    return EXIT_CODES.get(result.status, exits.FOUND)


def _report(result: Result, *, top: int, drawn: bool, as_json: bool) -> None:
    """Print the totals alone, as a judge expects. Any caveat goes to standard error."""
    if as_json:
        with _long_numbers():
            show_json(result.to_dict())
        return
    if result.answers:
        show(_text(result, drawn=drawn, terminal=is_terminal()))
    if result.status != "optimal":
        note(_caveat(result))
    elif len(result.answers) < top:
        note(f"note: the puzzle has only {counted(len(result.answers), 'answer')}")


def _write(result: Result, path: Path) -> None:
    """Save the result in the form that the suffix asks for."""
    from cpmodels.drawing import PICTURE_SUFFIXES
    from cpmodels.tetromino.saving import save

    suffix = path.suffix.lower()
    if suffix == ".json":
        with _long_numbers():
            write_atomically(path, json.dumps(result.to_dict()) + "\n")
    elif not result.answers:
        note(f"note: {path} was not written, since there is no answer")
    elif suffix in PICTURE_SUFFIXES:
        save(result, path)
    else:
        write_atomically(path, _text(result, drawn=True, terminal=False) + "\n")


def _text(result: Result, *, drawn: bool, terminal: bool) -> str:
    if not drawn:
        return "\n".join(digits(answer.total) for answer in result.answers)
    from cpmodels.tetromino import display  # importing it would add a tenth to a plain run

    drawings = []
    for answer in result.answers:
        board = Board(result.puzzle.grid, result.puzzle.cover, answer.placements)
        drawings.append(f"{digits(answer.total)}\n{display.text(board, terminal=terminal)}")
    return "\n\n".join(drawings)


def _caveat(result: Result) -> str:
    caveat = f"{result.status}: {result.reason}"
    if result.bound is None:
        return caveat
    if result.bound == result.total:
        return f"{caveat}; the first total is the best, but the search did not finish"
    limit = "at least" if result.puzzle.minimize else "at most"
    return f"{caveat}; the best total is {limit} {digits(result.bound)}"


@contextmanager
def _long_numbers() -> Iterator[None]:
    """Lift Python's limit on the digits of a number, which `json` has no other way round."""
    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        yield
    finally:
        sys.set_int_max_str_digits(limit)
