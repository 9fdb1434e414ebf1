"""`cpmodels nonogram prove`."""

import json
from pathlib import Path

import click

from cpmodels.budget import Budget
from cpmodels.cli import exits
from cpmodels.cli.nonogram.inputs import how_read, load, puzzle_argument
from cpmodels.cli.nonogram.outputs import check_answer_path
from cpmodels.cli.options import budget_options, example, json_option
from cpmodels.cli.output import is_terminal, note, save_first, say, show, show_json
from cpmodels.files import write_atomically
from cpmodels.nonogram import display
from cpmodels.nonogram.proving.proofs import prove_within
from cpmodels.nonogram.proving.result import Proof


@click.command(
    "prove",
    epilog=example(
        "cpmodels nonogram prove example:hard -o proof.json",
        "python -m cpmodels_reference proof.json",
    ),
)
@puzzle_argument
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also save the proof as .json, or draw it as .svg, .png or .pdf.",
)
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
    """Prove that a puzzle has one solution, several or none.

    The proof is a tree of suppositions, which a separate checker has accepted. With no
    --time-limit, the search for it gives up by itself.

    Exit code: 0 proved unique or multiple, 1 proved impossible, 2 bad input, 3 not proved.
    """
    budget = Budget(time_limit, workers, seed)
    _, puzzle = load(source, format, index)
    if output:
        check_answer_path(output, suffixes=(".json", *display.PICTURE_SUFFIXES))
    proof = prove_within(puzzle, budget.part())
    if output:
        save_first(_save, proof, output)
    if as_json:
        show_json(proof.to_dict())
    else:
        _report(proof)
    if proof.status == "impossible":
        note(f"It was {how_read()}. To find the fault, run `cpmodels nonogram explain` on it.")
    if not proof.proved:
        return exits.UNDECIDED
    return exits.FOUND if proof.solutions else exits.NONE_EXISTS


def _save(proof: Proof, output: Path) -> None:
    if not proof.proved:
        note(f"note: {output} was not written, since there is no proof to save")
    elif output.suffix.lower() == ".json":
        write_atomically(output, json.dumps(proof.to_dict()) + "\n")
    else:
        display.save(proof, output)


def _report(proof: Proof) -> None:
    if len(proof.solutions) > 1 or (proof.solutions and not proof.proved):
        # Two pictures are the proof, and one is part of the plain verdict.
        show(display.text(proof, terminal=is_terminal()))
    for line in str(proof).split("\n"):
        say(line)
