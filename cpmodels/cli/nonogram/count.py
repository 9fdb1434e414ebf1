"""`cpmodels nonogram count`."""

from pathlib import Path

import click

from cpmodels.budget import Budget
from cpmodels.cli import exits
from cpmodels.cli.nonogram.inputs import how_read, load, puzzle_argument, read_as_field
from cpmodels.cli.nonogram.outputs import check_answer_path, picture_option
from cpmodels.cli.options import budget_options, example, json_option
from cpmodels.cli.output import is_terminal, save_first, say, show, show_json
from cpmodels.nonogram import display
from cpmodels.nonogram.counting.counts import DEFAULT_LIMIT, Count, count_within
from cpmodels.text import counted


@click.command(
    "count",
    epilog=example(
        "cpmodels nonogram count example:ambiguous",
        "cpmodels nonogram count example:ambiguous --limit 100 -o regions.png",
    ),
)
@puzzle_argument
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    default=DEFAULT_LIMIT,
    metavar="N",
    help=f"Count no further than this; {DEFAULT_LIMIT:,} by default.",
)
@picture_option
@json_option
@budget_options
def command(
    source: str,
    format: str | None,
    index: int | None,
    limit: int,
    output: Path | None,
    as_json: bool,
    time_limit: float | None,
    workers: int,
    seed: int,
) -> int:
    """Count the solutions, and show where they differ.

    Exit code: 0 some found, 1 impossible, 2 bad input, 3 out of time with none.
    """
    budget = Budget(time_limit, workers, seed)
    name, puzzle = load(source, format, index)
    if output:
        check_answer_path(output)
    answer = count_within(puzzle, limit, budget.part())
    if output:
        save_first(display.save, answer, output)
    if as_json:
        show_json(
            {"name": name, **answer.to_dict()} | read_as_field(answer.exact and not answer.count)
        )
    else:
        _report(answer)
    if answer.count:
        return exits.FOUND
    return exits.NONE_EXISTS if answer.exact else exits.UNDECIDED


def _report(answer: Count) -> None:
    if answer.count:
        show(display.text(answer, terminal=is_terminal()))
    say(f"{answer}; {how_read()}" if answer.exact and not answer.count else str(answer))
    if not (answer.count and answer.common and answer.common.undecided):
        return
    undecided, varying = answer.common.undecided, len(answer.varying)
    same = counted(answer.common.width * answer.common.height - undecided, "cell")
    unsettled = "" if answer.common_exact else f"; not proved either way: {undecided - varying:,}"
    say(f"the same in every solution: {same}; varying, and marked: {varying:,}{unsettled}")
