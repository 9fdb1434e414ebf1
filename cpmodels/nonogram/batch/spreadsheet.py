"""A batch's results as a spreadsheet, in CSV.

A row has no room for a whole result, and people sort and save such files. So the results file
stands beside it, and a resumed batch writes the spreadsheet again from that.
"""

import csv
import io
import os
import warnings
from codecs import BOM_UTF8
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from cpmodels.files import PathLike
from cpmodels.nonogram.batch import records
from cpmodels.nonogram.batch.checked import Checked, fields_of
from cpmodels.nonogram.batch.growing_file import GrowingFile
from cpmodels.nonogram.batch.journal import Journal
from cpmodels.nonogram.batch.tasks import Outcome, Task
from cpmodels.text import spreadsheet_text

HEADINGS = b"name,title,size,verdict,grade,ambiguous_cells,goal_is_solution,proved,note"

_YES_OR_NO = {True: "yes", False: "no", None: ""}


class Spreadsheet:
    """Adds a row for each new result. An earlier file stays as it is until there is one."""

    def __init__(self, file: GrowingFile, journal: Journal) -> None:
        self._file = file
        self._journal = journal
        self._has_begun = False

    def write(self, task: Task, outcome: Outcome) -> None:
        """Add a result that the journal has taken."""
        if task.recorded:
            return
        if self._has_begun:
            self._file.append(_row(outcome.checked))
        else:
            self.finish()

    def finish(self) -> None:
        """Leave one row for each puzzle of the journal, in order."""
        rows = map(_row, self._journal.results())
        # Without the mark, Excel reads the file in the system's own encoding.
        self._file.replace(chain([BOM_UTF8 + HEADINGS + b"\r\n"], rows))
        self._has_begun = True


def is_named_as_spreadsheet(path: PathLike) -> bool:
    """Whether the name asks for CSV."""
    return os.fspath(path).lower().endswith(".csv")


def is_spreadsheet(path: PathLike) -> bool:
    """Whether a file is the spreadsheet of some batch."""
    with suppress(OSError), Path(path).open("rb") as stream:
        return _has_headings(stream)
    return False


def is_replaceable(stream: BinaryIO) -> bool:
    """Whether a file is our spreadsheet, or the JSON lines that older releases wrote instead."""
    if _has_headings(stream):
        return True
    stream.seek(0)
    return records.is_results(stream)


def recover(sheet: GrowingFile, results: GrowingFile) -> None:
    """Before resuming, move the JSON lines of an older release to the results file."""
    if not sheet.size:
        return
    if not is_spreadsheet(sheet.path):
        results.require_kind("results", records.is_results, may_reuse=True)
        with sheet.path.open("rb") as lines:
            results.replace(lines)
        note = f"{sheet.path} becomes a spreadsheet, and its JSON lines move to {results.path}"
        warnings.warn(note, stacklevel=1)
    elif not results.size:
        note = f"{results.path} is missing, so every puzzle of {sheet.path} is checked again"
        warnings.warn(note, stacklevel=1)


def _has_headings(stream: BinaryIO) -> bool:
    """Whether the columns are just ours. A column that someone has added would be lost."""
    return stream.readline(2 * len(HEADINGS)).removeprefix(BOM_UTF8).rstrip() == HEADINGS


def _row(checked: Checked) -> bytes:
    fields = fields_of(checked)
    details, ambiguous = fields.get("details", {}), fields.get("ambiguous")
    cells = [
        checked.name,
        details.get("title", ""),
        f"{details['width']}x{details['height']}" if details else "",
        checked.status,
        checked.grade or "",
        f"{'' if ambiguous['exact'] else 'at least '}{ambiguous['cells']}" if ambiguous else "",
        _YES_OR_NO[details.get("goal_is_solution")],
        _YES_OR_NO[checked.proved],
        checked.error or checked.reason or "",
    ]
    csv.writer(line := io.StringIO()).writerow(map(spreadsheet_text, cells))
    return line.getvalue().encode()
