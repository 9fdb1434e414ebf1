"""What the commands read as PUZZLE: a file, `-`, `example:NAME`, a game ID, a URL or a page."""

import os
import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import click

from cpmodels.cli.options import Command
from cpmodels.cli.output import error_fields, note
from cpmodels.errors import InputError
from cpmodels.files import EXAMPLE, contents_of, name_of
from cpmodels.nonogram.examples import example
from cpmodels.nonogram.formats.catalogue import FORMATS
from cpmodels.nonogram.formats.detection import is_image, is_pdf
from cpmodels.nonogram.formats.reading import Entry, ReadAs, entries_in, pick
from cpmodels.nonogram.puzzle import Puzzle

if TYPE_CHECKING:
    from cpmodels.nonogram.scanning.options import PageOptions
    from cpmodels.nonogram.scanning.result import Scan

ARGUMENT = "<argument>"
# Keys in click's context.
_PAGE_OPTIONS, _SCAN = f"{__name__}.page_options", f"{__name__}.scan"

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


def _keep(context: click.Context, option: click.Parameter, value: object) -> None:
    context.meta.setdefault(_PAGE_OPTIONS, {})[option.name] = value


def page_options(command: Command) -> Command:
    """Add the options that say how to read a page. `chosen_page_options` has their values."""
    option = partial(click.option, expose_value=False, callback=_keep)
    for add in (
        option(
            "--marks",
            type=click.Choice(["saved", "givens"]),
            default="saved",
            show_default=True,
            help="What the fills and crosses on a scanned page are: a player's saved game, or "
            "printed givens that every solution must have.",
        ),
        option(
            "--colours",
            "--colors",
            type=int,
            metavar="N",
            help="How many colours a scanned puzzle has, if that is misread; 1 is black and white.",
        ),
        option(
            "--size",
            metavar="WxH",
            help="A scanned grid's width and height, such as 25x20, if they are misread.",
        ),
        option(
            "--page",
            type=click.IntRange(min=1),
            metavar="N",
            help="Which page of a PDF or a TIFF to scan, counting from 1.",
        ),
    ):
        command = add(command)
    return command


def chosen_page_options() -> "PageOptions":
    """The values of this command's `page_options`."""
    from cpmodels.nonogram.scanning import options

    return options.page_options(**click.get_current_context().meta[_PAGE_OPTIONS])


def scanned() -> "Scan | None":
    """The scan that this command's puzzle came from, if PUZZLE was a page."""
    scan: Scan | None = click.get_current_context().meta.get(_SCAN)
    return scan


def puzzle_argument(command: Command) -> Command:
    """Add PUZZLE and the options for reading it. `source`, `format` and `index` are passed on."""
    command = format_option(_index_option(page_options(command)))
    return click.argument("source", metavar="PUZZLE")(command)


class _OnePuzzle(NamedTuple):
    """The puzzle of an example or an image, which cannot hold several."""

    format: str
    puzzle: Puzzle


def load(source: str, format: str | None, index: int | None) -> tuple[str, Puzzle]:
    """The name to call a puzzle by, and the puzzle. `index` counts from 1."""
    name = error_fields["name"] = name_of(source)
    found = _open(source, format)
    if isinstance(found, _OnePuzzle):
        if index not in (None, 1):
            raise InputError(f"{name}: holds 1 puzzle; expected --index 1, not {index}")
        format, puzzle = found
    else:
        entry = pick(found, index, "--index", base=1)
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
    found = _open(source, format)
    return [found.puzzle] if isinstance(found, _OnePuzzle) else [entry.load() for entry in found]


def _open(source: str, format: str | None) -> _OnePuzzle | Iterator[Entry]:
    found: _OnePuzzle | Iterator[Entry]
    if source.startswith(EXAMPLE):
        found = _OnePuzzle("example", example(source.removeprefix(EXAMPLE)))
    elif re.match(_SPELLED_OUT, source) and not os.path.lexists(source):
        found = entries_in(source, ARGUMENT, format)
    else:
        data, name = contents_of(source), name_of(source)
        if format is None and (is_pdf(data) or is_image(data)):
            from cpmodels.cli.nonogram.pages import as_picture, scan_of  # loads Pillow

            scan = click.get_current_context().meta[_SCAN] = scan_of(
                data, name, chosen_page_options()
            )
            if scan:
                return _OnePuzzle("page", scan.puzzle)
            found = _OnePuzzle(*as_picture(data, name))
        else:
            found = entries_in(data, name, format)
    _note_unused_page_options()
    return found


def _note_unused_page_options() -> None:
    context = click.get_current_context()
    for option, value in context.meta[_PAGE_OPTIONS].items():
        is_for_progress = option == "page" and context.params.get("progress")
        if value not in (None, "saved") and not is_for_progress:
            note(f"note: --{option} has no effect, since PUZZLE is not a scanned page")
