"""What the commands read: PUZZLE (a file, `-`, `example:NAME`, a game ID or a URL) and progress."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

import click

from cpmodels.cli.options import Command
from cpmodels.cli.output import error_fields
from cpmodels.errors import InputError
from cpmodels.files import EXAMPLE, contents_of, name_of
from cpmodels.nonogram.examples import example
from cpmodels.nonogram.formats.catalogue import FORMATS
from cpmodels.nonogram.formats.reading import Entry, entries_in, pick
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.puzzle import Puzzle, fitting_picture
from cpmodels.text import decode

ARGUMENT = "<argument>"
SAVED_GAME_SUFFIXES = (".non", ".xml", ".json", ".gz")

# A game ID, a URL or two lists, where no file has that name.
_SPELLED_OUT = r"\s*(?:\d+(?:x\d+)?[:#]|https?://|[\[({]|\w+\s*=\s*\[)|.*\?nonogram"

format_option = click.option(
    "--format",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    metavar="NAME",
    help=f"Read it as this, instead of telling from the content: {', '.join(FORMATS)}.",
)
_index_option = click.option(
    "--index",
    type=int,
    metavar="N",
    help="Which puzzle of a file that holds several, counting from 1.",
)


def puzzle_argument(command: Command) -> Command:
    """Add PUZZLE, `--format` and `--index`, which are passed as `source`, `format` and `index`."""
    return click.argument("source", metavar="PUZZLE")(format_option(_index_option(command)))


def load(source: str, format: str | None, index: int | None) -> tuple[str, Puzzle]:
    """The name to call a puzzle by, and the puzzle. `index` counts from 1."""
    name = error_fields["name"] = name_of(source)
    if source.startswith(EXAMPLE):
        if index not in (None, 1):
            raise InputError(f"{source}: holds 1 puzzle; expected --index 1, not {index}")
        return name, example(source.removeprefix(EXAMPLE))
    return name, pick(_entries(source, format), index, "--index", base=1)


def load_all(source: str, format: str | None) -> list[Puzzle]:
    """Every puzzle that PUZZLE holds."""
    error_fields["name"] = name_of(source)
    if source.startswith(EXAMPLE):
        return [load(source, format, None)[1]]
    return [entry.load() for entry in _entries(source, format)]


def _entries(source: str, format: str | None) -> Iterator[Entry]:
    if re.match(_SPELLED_OUT, source) and not os.path.lexists(source):
        return entries_in(source, ARGUMENT, format)
    return entries_in(contents_of(source), name_of(source), format)


def load_progress(source: str, puzzle: Puzzle) -> Picture:
    """A player's progress on `puzzle`: a grid as text, or a puzzle with a saved game."""
    name, data = name_of(source), contents_of(source)
    try:
        return fitting_picture(puzzle, _rows(decode(data), puzzle.width), name)
    except InputError as not_a_grid:
        try:
            game = pick(entries_in(data, name), None)
        except InputError:
            if Path(name).suffix.lower() in SAVED_GAME_SUFFIXES:
                raise
            raise not_a_grid from None
        if game.saved is None and Path(name).suffix.lower() not in SAVED_GAME_SUFFIXES:
            raise  # a finished grid of the wrong size also reads as a puzzle
    if game.saved is None:
        raise InputError(f"{name}: expected a saved game, but this puzzle has none")
    if (game.rows, game.columns) != (puzzle.rows, puzzle.columns):
        raise InputError(f"{name}: the saved game is of a puzzle with other clues")
    return fitting_picture(puzzle, game.saved, name)


def _rows(text: str, width: int) -> list[str]:
    """A space within the grid is an empty cell, but one beyond it is only padding."""
    return [row[:width] + row[width:].rstrip() for row in text.strip("\n").split("\n")]
