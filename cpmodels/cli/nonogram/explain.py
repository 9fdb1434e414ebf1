"""`cpmodels nonogram explain`."""

from pathlib import Path

import click

from cpmodels.cli import exits
from cpmodels.cli.nonogram.inputs import load, puzzle_argument
from cpmodels.cli.nonogram.outputs import check_answer_path, picture_option
from cpmodels.cli.options import budget_options, example, json_option
from cpmodels.cli.output import is_terminal, save_first, say, show, show_json
from cpmodels.nonogram import display
from cpmodels.nonogram.explaining.diagnosis import explain
from cpmodels.nonogram.explaining.result import Explanation

EXIT_CODES = {"solvable": exits.FOUND, "impossible": exits.NONE_EXISTS, "unknown": exits.UNDECIDED}


@click.command("explain", epilog=example("cpmodels nonogram explain example:typo"))
@puzzle_argument
@picture_option
@json_option
@budget_options
def command(
    source: str,
    format: str | None,
    index: int | None,
    output: Path | None,
    as_json: bool,
    time_limit: float | None,
    workers: int,
    seed: int,
) -> int:
    """Say why a puzzle is impossible, and find the typo.

    Lists every edit of one clue that makes the puzzle solvable: a number changed, missing or
    extra, or two neighbours swapped. Those that give a unique solution come first.

    Exit code: 0 solvable as it is, 1 impossible, 2 bad input, 3 out of time.
    """
    name, puzzle = load(source, format, index)
    if output:
        check_answer_path(output, source)
    answer = explain(puzzle, time_limit=time_limit, workers=workers, seed=seed)
    if output:
        save_first(display.save, answer, output)
    if as_json:
        show_json({"name": name, **answer.to_dict()})
    else:
        _report(answer)
    return EXIT_CODES[answer.status]


def _report(answer: Explanation) -> None:
    if answer.cause == "conflict":
        show(display.text(answer, terminal=is_terminal()))
    for line in str(answer).split("\n"):
        say(line)
