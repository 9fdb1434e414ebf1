"""`cpmodels nonogram hint`."""

from pathlib import Path

import click

from cpmodels.cli import exits
from cpmodels.cli.nonogram.inputs import load, load_progress, puzzle_argument
from cpmodels.cli.nonogram.outputs import check_answer_path, picture_option
from cpmodels.cli.options import budget_options, example, json_option
from cpmodels.cli.output import is_terminal, note, save_first, say, show, show_json
from cpmodels.errors import InputError
from cpmodels.nonogram import display
from cpmodels.nonogram.hinting.hints import hint
from cpmodels.nonogram.hinting.result import Hint

EXIT_CODES = {"impossible": exits.NONE_EXISTS, "unknown": exits.UNDECIDED}


@click.command(
    "hint",
    epilog=example(
        "cpmodels nonogram hint example:lighthouse",
        "cpmodels nonogram hint cat.non --progress so-far.txt",
    ),
)
@puzzle_argument
@click.option(
    "--progress",
    metavar="FILE",
    help="The grid so far: rows of # . and ? (undecided), or a puzzle file with a saved game. "
    "By default, the game saved in PUZZLE, if any.",
)
@picture_option
@json_option
@budget_options
def command(
    source: str,
    format: str | None,
    index: int | None,
    progress: str | None,
    output: Path | None,
    as_json: bool,
    time_limit: float | None,
    workers: int,
    seed: int,
) -> int:
    """Point out wrong cells, or else give the easiest next deduction.

    Exit code: 0 a hint or a solved grid, 1 impossible, 2 bad input, 3 out of time.
    """
    if source == progress == "-":
        raise InputError("--progress: standard input already holds the puzzle")
    name, puzzle = load(source, format, index)
    grid = None if progress is None else load_progress(progress, puzzle)
    if output:
        check_answer_path(output, source, progress)
    answer = hint(puzzle, grid, time_limit=time_limit, workers=workers, seed=seed)
    if output:
        save_first(display.save, answer, output)
    if as_json:
        show_json({"name": name, **answer.to_dict()})
    else:
        _report(answer)
    return EXIT_CODES.get(answer.kind, exits.FOUND)


def _report(answer: Hint) -> None:
    if answer.kind not in EXIT_CODES:
        show(display.text(answer, terminal=is_terminal()))
    say(answer.sentence)
    for reason in answer.reasons:
        say(f"  {reason}")
    if answer.kind == "impossible":
        note("To find the fault, run `cpmodels nonogram explain` on it.")
    elif answer.cells and not answer.proved:
        say("Not proved: time ran out before the grid was checked for mistakes.")
