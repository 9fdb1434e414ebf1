"""An image or a PDF as PUZZLE: a printed page is scanned, and any other image is a picture."""

import shlex
from collections.abc import Iterator

import click

from cpmodels.budget import Budget
from cpmodels.cli.output import note
from cpmodels.errors import InputError
from cpmodels.nonogram.formats.bitmaps import open_image
from cpmodels.nonogram.formats.detection import is_pdf
from cpmodels.nonogram.formats.reading import entries_in
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.scanning import scans
from cpmodels.nonogram.scanning.options import PageOptions
from cpmodels.nonogram.scanning.result import Scan

SMALLEST_PAGE = 48  # pixels a side: three cells and their clues, in the smallest legible digits


def scan_of(data: bytes, name: str, options: PageOptions) -> Scan | None:
    """The scan of an image or a PDF, or None if it is a picture with one pixel for each cell.

    An unconvincing reading is an error.
    """
    must_be_page = is_pdf(data) or options.page is not None
    if not (must_be_page or _may_be_page(data, name)):
        return None
    context = click.get_current_context()
    budget, is_hint = Budget(context.params.get("time_limit")), context.command.name == "hint"
    scan = scans.find_puzzle(data, name, options, budget, wanted=1, checks_marks=not is_hint)
    if scan is None:
        if must_be_page:
            raise scans.no_nonogram(name)
        return None
    for remark in (scan.summary(), *scan.remarks()):
        note(f"note: {name}: {remark}")
    if not scan.convincing:
        words = ["cpmodels", "nonogram", "scan", name, *_as_words(options), "-o", "read.json"]
        advice = f"To save what was read, run: {shlex.join(words)}"
        raise InputError(f"{name}: {scan.result.reason}. {advice}")
    return scan


def _as_words(options: PageOptions) -> Iterator[str]:
    """The options as they would be typed."""
    for option, value in options._asdict().items():
        if value not in (None, "saved"):
            yield f"--{option}"
            yield "{}x{}".format(*value) if option == "size" else str(value)


def as_picture(data: bytes, name: str) -> tuple[str, Puzzle]:
    """The format of an image that is no page, and its puzzle."""
    try:
        entry = next(entries_in(data, name))
        return entry.format, entry.load()
    except InputError as error:
        if not _may_be_page(data, name):
            raise
        cause = str(error).removeprefix(f"{name}: ")
        raise InputError(f"{name}: found no printed nonogram; as a picture, {cause}") from None


def _may_be_page(data: bytes, name: str) -> bool:
    return min(open_image(data, name).size) >= SMALLEST_PAGE and scans.is_installed()
