"""`cpmodels nonogram explain`."""

from pathlib import Path

import click

from cpmodels.cli import exits
from cpmodels.cli.nonogram.inputs import load, puzzle_argument
from cpmodels.cli.nonogram.pictures import check_picture_path, picture_option
from cpmodels.cli.options import budget_options, example, json_option
from cpmodels.cli.output import is_terminal, say, show, show_json
from cpmodels.nonogram import display
from cpmodels.nonogram.analysis.conflicts import explain
from cpmodels.nonogram.analysis.explaining.explanation import Explanation, Fix
from cpmodels.nonogram.analysis.phrases import clue_name
from cpmodels.nonogram.clues import blocks_of_clue
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.text import counted

EXIT_CODES = {"solvable": exits.FOUND, "impossible": exits.NONE_EXISTS, "unknown": exits.UNDECIDED}

MOST_SHOWN = 20  # fixes: nobody checks more than this against a magazine
SLIPS = {
    "changed": "a wrong number",
    "recoloured": "a wrong colour",
    "missing": "a missing number",
    "extra": "an extra number",
    "swapped": "two numbers swapped",
}
VERDICTS = {True: "one solution", False: "several solutions", None: "one solution or more"}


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
    check_picture_path(output, source)
    answer = explain(puzzle, time_limit=time_limit, workers=workers, seed=seed)
    if as_json:
        show_json({"name": name, **answer.to_dict()})
    else:
        _report(answer)
    if output:
        display.save(answer, output)
    return EXIT_CODES[answer.status]


def _report(answer: Explanation) -> None:
    if answer.cause == "conflict":
        show(display.text(answer, terminal=is_terminal()))
    say(f"{answer.status}: {answer.reason}")
    if answer.cause == "conflict":
        proved = "Without any one of them, the rest can be met."
        say(proved if answer.minimal else "It is not proved that the clash needs them all.")
    if answer.status == "impossible":
        _report_fixes(answer)


def _report_fixes(answer: Explanation) -> None:
    if not answer.fixes:
        proved = "No single edit of one clue makes the puzzle solvable."
        say(proved if answer.complete else "No fix was found, but the search did not finish.")
        return
    found = counted(len(answer.fixes), "edit")
    others = "no other does" if answer.complete else "the search for more did not finish"
    say(f"{found} of one clue would make the puzzle solvable, and {others}:")
    for fix in answer.fixes[:MOST_SHOWN]:
        say(f"  {_describe(answer.puzzle, fix)}")
    if rest := answer.fixes[MOST_SHOWN:]:
        say(f"  and {len(rest):,} more, which --json lists")


def _describe(puzzle: Puzzle, fix: Fix) -> str:
    typed = (puzzle.rows if fix.axis == "row" else puzzle.columns)[fix.index]
    old, new = (clue_name(puzzle.palette, blocks_of_clue(clue)) for clue in (typed, fix.clue))
    return f"{fix.axis} {fix.index + 1}: {old} -> {new} ({SLIPS[fix.slip]}; {VERDICTS[fix.unique]})"
