"""An image or a PDF as PUZZLE: a printed page is scanned, and anything else read as it stands."""

import shlex
from collections.abc import Iterator

import click

from cpmodels.budget import Budget
from cpmodels.cli.output import note
from cpmodels.errors import InputError
from cpmodels.nonogram.formats.bitmaps import open_image
from cpmodels.nonogram.formats.detection import is_pdf
from cpmodels.nonogram.formats.printed import SMALLEST_PAGE
from cpmodels.nonogram.formats.reading import Entry, entries_in
from cpmodels.nonogram.formats.writing import serialise
from cpmodels.nonogram.scanning import scans


def entries_of_image(data: bytes, name: str) -> Iterator[Entry]:
    """The one puzzle of an image or a PDF. A reading that does not convince is an error."""
    is_small = not is_pdf(data) and min(open_image(data, name).size) < SMALLEST_PAGE
    if is_small or not (is_pdf(data) or scans.is_installed()):
        return entries_in(data, name)
    budget = Budget(click.get_current_context().params.get("time_limit"))
    scan = scans.find_puzzle(data, name, None, budget, wanted=1)
    if scan is None:
        return _as_bitmap(data, name)
    for remark in (scan.summary(), *scan.remarks()):
        note(f"note: {name}: {remark}")
    if not scan.convincing:
        command = shlex.join(["cpmodels", "nonogram", "scan", name, "-o", "read.json"])
        raise InputError(f"{name}: {scan.result.reason}. To save what was read, run: {command}")
    return entries_in(serialise([scan.puzzle], "json", name), name)


def _as_bitmap(data: bytes, name: str) -> Iterator[Entry]:
    if is_pdf(data):
        raise scans.no_nonogram(name)
    entry = next(entries_in(data, name))
    try:
        entry.load()
    except InputError as error:
        cause = str(error).removeprefix(f"{name}: ")
        raise InputError(f"{name}: found no printed nonogram; as a picture, {cause}") from None
    return iter([entry])
