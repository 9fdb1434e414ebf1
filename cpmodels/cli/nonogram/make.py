"""`cpmodels nonogram make`."""

from pathlib import Path

import click

from cpmodels.cli import exits
from cpmodels.cli.nonogram.outputs import check_puzzle_path, puzzle_option, save_puzzle
from cpmodels.cli.options import budget_options, example, json_option
from cpmodels.cli.output import is_terminal, save_first, say, show, show_json
from cpmodels.files import contents_of
from cpmodels.limits import MAX_COLOURS
from cpmodels.nonogram import display
from cpmodels.nonogram.grading import LEVELS, Level
from cpmodels.nonogram.making.creation import DEFAULT_SIZE, make, make_random
from cpmodels.nonogram.puzzle import Puzzle

EXIT_CODES = {"unique": exits.FOUND, "impossible": exits.NONE_EXISTS, "unknown": exits.UNDECIDED}


@click.command(
    "make",
    epilog=example(
        "cpmodels nonogram make --random --size 15x15 --grade lookahead --seed 7 -o daily.non",
        "cpmodels nonogram make cat.jpg --size 25x20 --colours 3 -o cat.xml",
    ),
)
@click.argument("image", required=False)
@click.option("--random", "is_random", is_flag=True, help="Invent a picture; give no IMAGE.")
@click.option(
    "--size",
    default=str(DEFAULT_SIZE),
    show_default=True,
    metavar="WxH",
    help="Width and height in cells, such as 25x20; or one number, for the longer side.",
)
@click.option(
    "--colours",
    "--colors",
    type=click.IntRange(1, MAX_COLOURS),
    default=1,
    metavar="N",
    help="Use up to N colours besides the background; 1, the default, is black and white.",
)
@click.option("--invert", is_flag=True, help="Fill the light parts of IMAGE instead of the dark.")
@click.option(
    "--grade",
    type=click.Choice(LEVELS),
    help="With --random, the reasoning that the puzzle must need; lines by default.",
)
@click.option("--title", default="", help="A title to save with the puzzle.")
@puzzle_option
@json_option
@budget_options
def command(
    image: str | None,
    is_random: bool,
    size: str,
    colours: int,
    invert: bool,
    grade: Level | None,
    title: str,
    output: Path | None,
    as_json: bool,
    time_limit: float | None,
    workers: int,
    seed: int,
) -> int:
    """Make a unique puzzle from an image, or at random.

    IMAGE is any photo or drawing, or - for standard input. Its puzzle needs no guessing.

    Exit code: 0 made, 1 no puzzle of that size has the grade, 2 bad input, 3 none found in time.
    """
    _check_usage(image, is_random, invert, grade)
    if output:
        check_puzzle_path(output, Puzzle.from_picture([[colours]]))
    if image is None:
        result = make_random(
            size,
            grade=grade or "lines",
            colours=colours,
            title=title,
            time_limit=time_limit,
            workers=workers,
            seed=seed,
        )
    else:
        result = make(
            contents_of(image) if image == "-" else image,
            size,
            colours=colours,
            invert=invert,
            title=title,
            time_limit=time_limit,
            workers=workers,
            seed=seed,
        )
    if output and result.status == "unique":
        save_first(save_puzzle, result.puzzle, output)
    if as_json:
        show_json(result.to_dict())
    else:
        if result.status == "unique":
            show(display.text(result, terminal=is_terminal()))
        say(str(result))
    return EXIT_CODES[result.status]


def _check_usage(image: str | None, is_random: bool, invert: bool, grade: Level | None) -> None:
    if is_random == (image is not None):
        raise click.UsageError("give either IMAGE or --random")
    if grade and not is_random:
        raise click.UsageError("--grade goes with --random; an image's puzzle never needs guessing")
    if invert and is_random:
        raise click.UsageError("--invert goes with IMAGE")
