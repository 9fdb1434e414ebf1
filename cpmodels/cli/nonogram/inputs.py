"""What the commands read as PUZZLE: a file, `-`, `example:NAME`, a game ID, a URL or a page."""

import os
import re
from collections.abc import Iterator

import click

from cpmodels.cli.options import Command
from cpmodels.cli.output import error_fields
from cpmodels.errors import InputError
from cpmodels.files import EXAMPLE, contents_of, name_of
from cpmodels.nonogram.examples import example
from cpmodels.nonogram.formats.catalogue import FORMATS
from cpmodels.nonogram.formats.detection import is_image, is_pdf
from cpmodels.nonogram.formats.reading import Entry, ReadAs, entries_in, pick
from cpmodels.nonogram.puzzle import Puzzle

ARGUMENT = "<argument>"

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
        format, puzzle = "example", example(source.removeprefix(EXAMPLE))
    else:
        entry = pick(_entries(source, format), index, "--index", base=1)
        format, puzzle = entry.format, entry.load()
    click.get_current_context().meta[__name__] = ReadAs(format, puzzle.width, puzzle.height)
    return name, puzzle


def how_read() -> ReadAs:
    """How this command's puzzle was read."""
    read_as: ReadAs = click.get_current_context().meta[__name__]
    return read_as


def read_as_field(is_impossible: bool) -> dict[str, object]:
    """What the JSON of an impossible puzzle says of that."""
    return {"read_as": how_read()._asdict()} if is_impossible else {}


def load_all(source: str, format: str | None) -> list[Puzzle]:
    """Every puzzle that PUZZLE holds."""
    error_fields["name"] = name_of(source)
    if source.startswith(EXAMPLE):
        return [load(source, format, None)[1]]
    return [entry.load() for entry in _entries(source, format)]


def _entries(source: str, format: str | None) -> Iterator[Entry]:
    if re.match(_SPELLED_OUT, source) and not os.path.lexists(source):
        return entries_in(source, ARGUMENT, format)
    data, name = contents_of(source), name_of(source)
    if format is None and (is_pdf(data) or is_image(data)):
        from cpmodels.cli.nonogram.pages import entries_of_image  # loads Pillow

        return entries_of_image(data, name)
    return entries_in(data, name, format)
