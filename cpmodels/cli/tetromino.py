"""`cpmodels tetromino solve`."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from cpmodels.budget import Budget
from cpmodels.cli import exits
from cpmodels.cli.options import budget_options, engine_option, example, json_option
from cpmodels.cli.output import error_fields, is_terminal, note, save_first, show, show_json
from cpmodels.files import EXAMPLE, contents_of, name_of, write_atomically
from cpmodels.tetromino.board import Board
from cpmodels.tetromino.formats import FORMATS, grid_in
from cpmodels.tetromino.grid import Grid
from cpmodels.tetromino.puzzle import Puzzle
from cpmodels.tetromino.puzzle import example as example_puzzle
from cpmodels.tetromino.result import Result, digits
from cpmodels.tetromino.solving import Engine, solve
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
    also be CSV, TSV, JSON, a board drawn in # and ., or example:statement. By default it is
    standard input.
    """
    budget = Budget(time_limit)  # reading counts too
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
        time_limit=budget.remaining,
        workers=workers,
        seed=seed,
    )
    if output is not None:
        save_first(_write, result, output)
    _report(result, top=top, drawn=show or (cover and is_terminal()), as_json=as_json)
    return EXIT_CODES.get(result.status, exits.FOUND)


def _load(source: str, format: str | None) -> Grid:
    name = error_fields["name"] = name_of(source)
    if source.startswith(EXAMPLE):
        return example_puzzle(source.removeprefix(EXAMPLE)).grid
    if source == "-" and sys.stdin and sys.stdin.isatty():
        note("Type the grid, then Ctrl-D; or name a FILE.")
    return grid_in(contents_of(source), name, format)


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
