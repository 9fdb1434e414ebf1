"""`cpmodels nonogram explain`."""

from dataclasses import replace
from pathlib import Path

import click

from cpmodels.budget import Budget
from cpmodels.cli import exits
from cpmodels.cli.nonogram.inputs import how_read, load, puzzle_argument, read_as_field
from cpmodels.cli.nonogram.outputs import (
    check_answer_path,
    check_puzzle_path,
    explanation_option,
    save_puzzle,
)
from cpmodels.cli.options import budget_options, example, json_option
from cpmodels.cli.output import is_terminal, note, save_first, say, show, show_json
from cpmodels.errors import InputError
from cpmodels.nonogram import display
from cpmodels.nonogram.explaining.diagnosis import explain_within
from cpmodels.nonogram.explaining.result import Explanation
from cpmodels.text import counted

EXIT_CODES = {"solvable": exits.FOUND, "impossible": exits.NONE_EXISTS, "unknown": exits.UNDECIDED}


@click.command(
    "explain",
    epilog=example(
        "cpmodels nonogram explain example:typo",
        "cpmodels nonogram explain example:typo --trust 'rows 1-3' --apply 1 -o mended.non",
    ),
)
@puzzle_argument
@click.option(
    "--trust",
    multiple=True,
    metavar="LINES",
    help="Lines that you have checked against the page, as in 'rows 1-5, 8, column 3' or r1-5,c3. "
    "No edit touches them. May be repeated.",
)
@click.option(
    "--apply",
    "number",
    type=click.IntRange(1),
    metavar="N",
    help="Make the edits of answer N in the list, and save the mended puzzle with -o.",
)
@explanation_option
@json_option
@budget_options
def command(
    source: str,
    format: str | None,
    index: int | None,
    trust: tuple[str, ...],
    number: int | None,
    output: Path | None,
    as_json: bool,
    time_limit: float | None,
    workers: int,
    seed: int,
) -> int:
    """Say why a puzzle is impossible, and find the typos.

    Lists every edit of one clue that makes the puzzle solvable, the likeliest first. Shows the
    closest solvable puzzle, even if it is several slips away: numbers wrong, missing, extra,
    swapped or run together, and lines skipped, typed twice or swapped. Names the lines to check.
    If the clues have a solution in reverse order, such as with the rows from the bottom up, that
    comes first.

    Exit code: 0 solvable as it is, or mended by --apply; 1 impossible; 2 bad input; 3 out of time.
    """
    budget = Budget(time_limit)
    name, puzzle = load(source, format, index)
    if output and number:
        check_puzzle_path(output, puzzle)
    elif output:
        check_answer_path(output)
    elif number:
        raise click.UsageError("--apply needs -o, with the file to save the mended puzzle in")
    answer = explain_within(puzzle, trust, budget.part(workers=workers, seed=seed))
    if output and number:
        save_first(_apply, answer, number, output)
    elif output:
        save_first(display.save, answer, output)
    if as_json:
        show_json({"name": name, **answer.to_dict()} | read_as_field(answer.status == "impossible"))
    else:
        _report(answer)
    return exits.FOUND if number else EXIT_CODES[answer.status]


def _apply(answer: Explanation, number: int, output: Path) -> None:
    if number > len(answer.answers):
        found = f"the list has {counted(len(answer.answers), 'answer')}"
        why = "the puzzle is solvable as it is" if answer.status == "solvable" else found
        raise InputError(f"--apply {number}: {why}, so {output} was not written")
    chosen = answer.answers[number - 1]
    is_text = output.suffix.lower() == ".txt"  # which holds nothing but the picture
    save_puzzle(replace(chosen.puzzle, goal=chosen.solution) if is_text else chosen.puzzle, output)
    note(f"saved {output} with answer {number}: {chosen}")


def _report(answer: Explanation) -> None:
    for line in str(answer).split("\n"):
        say(line)
    if answer.status == "impossible":
        say(f"The puzzle was {how_read()}.")
    if answer.reversals:
        say("The puzzle of answer 1:")
    elif answer.closest:
        say("The closest solvable puzzle, with the lines to check:")
    if answer.answers or (answer.cause == "conflict" and is_terminal()):
        show(display.text(answer, terminal=is_terminal()))
