"""An image or a PDF as PUZZLE: a printed page is scanned, and any other image is a picture."""

import shlex

import click

from cpmodels.budget import Budget
from cpmodels.cli.output import note
from cpmodels.errors import InputError
from cpmodels.nonogram.formats.bitmaps import open_image
from cpmodels.nonogram.formats.detection import is_pdf
from cpmodels.nonogram.formats.reading import entries_in
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.scanning import scans

SMALLEST_PAGE = 48  # pixels a side: three cells and their clues, in the smallest legible digits


def read_image(data: bytes, name: str, marks: scans.Marks) -> tuple[str, Puzzle]:
    """How an image or a PDF was read, and its puzzle. An unconvincing reading is an error."""
    is_small = not is_pdf(data) and min(open_image(data, name).size) < SMALLEST_PAGE
    if is_small or not (is_pdf(data) or scans.is_installed()):
        return _as_picture(data, name)
    budget = Budget(click.get_current_context().params.get("time_limit"))
    scan = scans.find_puzzle(data, name, None, marks, budget, wanted=1)
    if scan is None:
        return _fall_back(data, name)
    for remark in (scan.summary(), *scan.remarks()):
        note(f"note: {name}: {remark}")
    if not scan.convincing:
        options = ["--marks", marks] if marks == "givens" else []
        command = shlex.join(["cpmodels", "nonogram", "scan", name, *options, "-o", "read.json"])
        raise InputError(f"{name}: {scan.result.reason}. To save what was read, run: {command}")
    return "page", scan.puzzle


def _fall_back(data: bytes, name: str) -> tuple[str, Puzzle]:
    """An image in which scanning found no puzzle, as a picture if it can be one."""
    if is_pdf(data):
        raise scans.no_nonogram(name)
    try:
        return _as_picture(data, name)
    except InputError as error:
        cause = str(error).removeprefix(f"{name}: ")
        raise InputError(f"{name}: found no printed nonogram; as a picture, {cause}") from None


def _as_picture(data: bytes, name: str) -> tuple[str, Puzzle]:
    """The image with one pixel for each cell."""
    entry = next(entries_in(data, name))
    return entry.format, entry.load()
