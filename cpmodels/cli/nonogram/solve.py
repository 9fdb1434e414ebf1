"""`cpmodels nonogram solve`."""

from dataclasses import replace
from pathlib import Path

import click

from cpmodels.budget import Budget
from cpmodels.cli import exits
from cpmodels.cli.nonogram.inputs import how_read, load, puzzle_argument, read_as_field
from cpmodels.cli.nonogram.models import MODEL_CHOICES, ModelType, blaming_the_model
from cpmodels.cli.nonogram.outputs import ANSWER_SUFFIXES, check_answer_path, save_answer
from cpmodels.cli.options import budget_options, engine_option, example, json_option
from cpmodels.cli.output import is_terminal, note, save_first, say, show, show_json
from cpmodels.nonogram import display
from cpmodels.nonogram.engine import Method
from cpmodels.nonogram.models import ModelLike
from cpmodels.nonogram.result import Result
from cpmodels.nonogram.solving import confirmed, solve_by_reference, solve_within
from cpmodels.text import counted

EXIT_CODES = {"impossible": exits.NONE_EXISTS, "unknown": exits.UNDECIDED}

STAGE_NAMES = {
    "clues": "adding up the clues",
    "lines": "line logic",
    "probing": "probing",
    "messages": "belief propagation",
    "swaps": "belief propagation and a swap",
    "cpsat": "CP-SAT",
    "reference": "the reference",
}


@click.command(
    "solve",
    epilog=example(
        "cpmodels nonogram solve example:hard",
        "cpmodels nonogram solve example:flower -o flower.png",
    ),
)
@puzzle_argument
@click.option("--first", is_flag=True, help="Stop at one solution, without deciding uniqueness.")
@click.option(
    "--model",
    type=ModelType(),
    default="runs",
    show_default=True,
    help=f"The CP-SAT model: {MODEL_CHOICES}.",
)
@click.option("--no-presolve", is_flag=True, help="Give CP-SAT the whole puzzle.")
@click.option("--confirm", is_flag=True, help="Decide again with the other model and no presolve.")
@engine_option
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also save the answer as .svg, .png, .pdf, .json or .txt, or as a .non or .xml goal.",
)
@json_option
@budget_options
def command(
    source: str,
    format: str | None,
    index: int | None,
    first: bool,
    model: ModelLike,
    no_presolve: bool,
    confirm: bool,
    engine: str,
    output: Path | None,
    as_json: bool,
    time_limit: float | None,
    workers: int,
    seed: int,
) -> int:
    """Solve a puzzle, and decide whether the solution is the only one.

    PUZZLE is a file, - for standard input, example:NAME, a Tatham game ID or a puzz.link URL.

    Exit code: 0 solved, 1 impossible, 2 bad input, 3 out of time.
    """
    budget = Budget(time_limit, workers, seed)
    name, puzzle = load(source, format, index)
    if output:
        check_answer_path(output, suffixes=ANSWER_SUFFIXES, like=puzzle)
    wanted = 1 if first else 2
    if engine == "reference":
        result = solve_by_reference(puzzle, budget.part(), wanted)
        result = confirmed(result, budget, model) if confirm else result
    else:
        method = Method(model, presolve=not no_presolve)
        with blaming_the_model():
            result = solve_within(puzzle, budget.part(), wanted, method, confirm)
    if result.status == "impossible":
        result = _with_reversal_note(result, budget)
    if output:
        save_first(save_answer, result, name, output)
    if as_json:
        show_json({"name": name, **result.to_dict()} | read_as_field(result.status == "impossible"))
    else:
        report(result)
    if result.status == "impossible":
        note(f"To find the fault, run: {_explain_command(source, format, index)}")
    return EXIT_CODES.get(result.status, exits.FOUND)


def _with_reversal_note(result: Result, budget: Budget) -> Result:
    """Adds to the reason that the clues have a solution in reverse order, if they do."""
    from cpmodels.nonogram.explaining.reversals import reversal_note

    remark = reversal_note(result.puzzle, budget)
    return replace(result, reason="; ".join(filter(None, [result.reason, remark])) or None)


def report(result: Result) -> None:
    """Print the pictures and the verdict."""
    if result.puzzle.title and is_terminal():
        say(result.puzzle.title)
    if result.status != "impossible":
        show(display.text(result, terminal=is_terminal()))
    stage = f"{STAGE_NAMES[result.decided_by]}, " if result.decided_by else ""
    say(f"{result.status}: {_verdict(result)} ({stage}{result.seconds:.3f} s)")


def _verdict(result: Result) -> str:
    """What the status means for this puzzle."""
    if result.deduced:
        return f"{result.reason}, with {counted(result.deduced.undecided, 'cell')} undecided"
    if result.status == "multiple":
        differences = result.solutions[0].differences(result.solutions[1])
        return f"these two solutions differ in {counted(len(differences), 'cell')}"
    if result.status == "solved":
        return "there may be other solutions" + (
            f", since {result.reason}" if result.reason else ""
        )
    parts = [
        "this is the only solution" if result.status == "unique" else None,
        result.reason,
        str(how_read()) if result.status == "impossible" else None,
        "confirmed by the other model" if result.confirmed else None,
    ]
    return "; ".join(filter(None, parts))


def _explain_command(source: str, format: str | None, index: int | None) -> str:
    import shlex

    words = ["cpmodels", "nonogram", "explain", source]
    words += ["--format", format] if format else []
    words += ["--index", str(index)] if index else []
    return shlex.join(words)
