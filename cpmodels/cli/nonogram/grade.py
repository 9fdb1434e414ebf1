"""`cpmodels nonogram grade`."""

import click

from cpmodels.budget import Budget
from cpmodels.cli import exits
from cpmodels.cli.nonogram.inputs import how_read, load, puzzle_argument, read_as_field
from cpmodels.cli.options import budget_options, example, json_option
from cpmodels.cli.output import note, say, show_json
from cpmodels.nonogram.grading import Grade, grade_within
from cpmodels.text import counted


@click.command("grade", epilog=example("cpmodels nonogram grade example:lighthouse"))
@puzzle_argument
@json_option
@budget_options
def command(
    source: str,
    format: str | None,
    index: int | None,
    as_json: bool,
    time_limit: float | None,
    workers: int,
    seed: int,
) -> int:
    """Say how hard a puzzle is.

    The grade is the weakest reasoning that solves it: overlap, lines, lookahead or search.

    Exit code: 0 graded, 1 impossible, 2 bad input, 3 undecided.
    """
    budget = Budget(time_limit, workers, seed)
    name, puzzle = load(source, format, index)
    result = grade_within(puzzle, budget.part())
    if as_json:
        show_json({"name": name, **result.to_dict()} | read_as_field(result.status == "impossible"))
    else:
        _report(result)
    if result.status == "impossible":
        note("To find the fault, run `cpmodels nonogram explain` on it.")
        return exits.NONE_EXISTS
    return exits.UNDECIDED if result.status == "unknown" else exits.FOUND


def _report(result: Grade) -> None:
    say(f"{result}; {how_read()}" if result.status == "impossible" else str(result))
    for level, cells in result.cells.items():
        rounds = f" in {counted(result.rounds[level], 'round')}" if result.rounds.get(level) else ""
        say(f"  {level:<10} {counted(cells, 'cell')}{rounds}")
