"""What the tetromino commands share: the grid, the rules and the model."""

import sys
from typing import Any

import click

from cpmodels.cli.options import Command
from cpmodels.cli.output import note
from cpmodels.cli.own_models import OWN, ModelOption
from cpmodels.files import contents_of, name_of
from cpmodels.tetromino.formats import FORMATS, grid_in
from cpmodels.tetromino.puzzle import Puzzle, named_example
from cpmodels.tetromino.solving import OUR_MODEL

MODEL_CHOICES = f"{OUR_MODEL}, or {OWN}"

_PUZZLE_OPTIONS = (
    click.option(
        "--pieces",
        metavar="SPEC",
        help="How many of any kind (5), or which (I,O,T or T:2,L:any). One by default.",
    ),
    click.option(
        "--at-most", is_flag=True, help="Allow fewer pieces; without --pieces, any number."
    ),
    click.option("--no-flip", is_flag=True, help="Keep mirror images apart: J and L, Z and S."),
    click.option("--no-rotate", is_flag=True, help="Neither turn nor flip the pieces."),
    click.option("--minimize", is_flag=True, help="Cover the smallest sum."),
    click.option(
        "--cover", is_flag=True, help="Cover every free cell; without --pieces, any number."
    ),
    click.option(
        "--format",
        type=click.Choice(FORMATS, case_sensitive=False),
        help="Read it as this, instead of telling from the content. Only judge has the `n m` line.",
    ),
)


class ModelType(ModelOption):
    """A model for this process to run, inside `blaming_the_model`."""

    names = (OUR_MODEL,)

    def prepared(self, function: Any) -> Any:
        from cpmodels.experiments.functions import blamed

        return blamed(function)


def puzzle_options(command: Command) -> Command:
    """Add the options that `load` takes."""
    for option in reversed(_PUZZLE_OPTIONS):
        command = option(command)
    return command


def load(
    source: str,
    *,
    format: str | None,
    pieces: str | None,
    no_flip: bool,
    no_rotate: bool,
    **rules: bool,
) -> Puzzle:
    """The grid in a file, on standard input or of an example, under the command's rules."""
    if source == "-" and sys.stdin and sys.stdin.isatty():
        note("Type the grid, then Ctrl-D; or name a FILE.")
    example = named_example(source)
    grid = example.grid if example else grid_in(contents_of(source), name_of(source), format)
    return Puzzle(grid, pieces, flip=not no_flip, rotate=not no_rotate, **rules)
